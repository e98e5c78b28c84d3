-- What keeps a text from going unanswered, and a loop from going on for ever.

alter table people
    -- Like `rate_refilled_at`, for commands and approval codes.
    add commands_refilled_at timestamptz,
    -- How many of their latest texts were the same, and how many came right after a message of ours.
    add repeats integer not null default 0,
    add quick_turns integer not null default 0,
    -- When we last told them that their texts look automatic.
    add loop_stopped_at timestamptz,
    -- How many texts were refused at a daily cap since `cap_refusals_since`, and the last one's run.
    add cap_refusals integer not null default 0,
    add cap_refusals_since timestamptz,
    add cap_refused_run uuid;

-- Texts from before this may have been answered after the backup that this database came from.
alter table catch_up_marks add restored_at timestamptz;

-- The row names the transaction that wrote it. Loading a dump writes it in another one, which is
-- how the service knows that its database was restored.
create table restore_detector (
    only_row boolean primary key default true check (only_row),
    written_by xid8 not null
);
insert into restore_detector (written_by) values (pg_current_xact_id());

-- An earlier dump has no such row. It has just been loaded if one transaction wrote the records of
-- all its migrations, and its marks were written along with them.
do $$ begin
    if exists(select from catch_up_marks) then
        update restore_detector set written_by = '0'
        where (select count(distinct xmin::text) = 1
                      and abs(min(age(xmin)) - (select min(age(xmin)) from catch_up_marks)) < 100
               from _sqlx_migrations where version <= 11);
    end if;
end $$;

-- Attempts at a job are counted from here on. Until now a delivery's retries raised `read_ct` too.
update pgmq.q_jobs set headers = headers || jsonb_build_object('x-counted-from', read_ct);
