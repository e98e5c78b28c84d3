-- A run can fail without a word to its person, so the overview counts failures in `runs` and no
-- longer by their answers. `activity` keeps only those whose rows have been deleted.
update activity set count = greatest(activity.count - kept.count, 0)
from (select date_trunc('hour', sent_at, 'UTC') as hour, count(*)
      from runs join messages answer on answer.run_id = runs.id and answer.kind = 'answer'
      where state = 'failed' and answer.id <= (select through from activity_mark)
      group by 1) kept
where activity.hour = kept.hour and measure = 'failed';

create function count_deleted_failures() returns trigger language plpgsql as $$
begin
    insert into activity
    select date_trunc('hour', coalesce(finished_at, created_at), 'UTC'), 'failed', 0, count(*)
    from deleted where state = 'failed' group by 1 order by 1
    on conflict (hour, measure, band) do update set count = activity.count + excluded.count;
    return null;
end $$;

create trigger count_deleted_failures after delete on runs
referencing old table as deleted for each statement execute function count_deleted_failures();

create or replace function activity_between(after bigint, through bigint) returns setof activity
language sql stable as $$
    select date_trunc('hour', sent_at, 'UTC'), measure, band, count(*)
    from messages message
    left join lateral (
        select kind, extract(epoch from finished_at - created_at)::float8 * 1000 as took
        from runs where id = message.run_id and message.kind = 'answer' limit 1) run on true,
    lateral (select bool_and(state = 'failed' and provider_id is null) as never_left
             from outbox where message_id = message.id and message.kind <> 'text') parts,
    lateral (values
        (case when message.kind = 'text' then 'received' when never_left is not true then 'sent' end,
         0),
        (case when run.took is not null and run.kind <> 'scheduled' then 'answered' end,
         round(4 * ln(greatest(run.took, 1)) / ln(2))::integer)) counted (measure, band)
    where message.id > after and message.id <= through and measure is not null
    group by 1, 2, 3
$$;
