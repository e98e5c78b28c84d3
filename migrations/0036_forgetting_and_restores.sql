-- Whether a run's requests may be stored. Forgetting holds this lock from before it deletes them
-- until it commits. It is a function so that the mark is read with a snapshot taken after the lock.
create function keeps_attempts(person bigint, run uuid) returns boolean
language plpgsql volatile as $$
begin
    if not pg_try_advisory_xact_lock_shared(hashtextextended('model_attempts', person)) then
        return false;
    end if;
    return coalesce(run > (select attempts_dropped_through from people where id = person), true);
end $$;

-- The `next_at` to which quiet hours moved a reminder that came due between a backup and its restore.
alter table reminders add in_doubt_at timestamptz;
