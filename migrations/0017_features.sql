-- Columns for what SQL used to read out of journal paths, stored JSON and the queue's own table.

alter table journal add by_shortcut boolean not null default false;
update journal set by_shortcut = true where path like 'shortcut%';

-- The receipt of a private change is never shown to a model.
alter table changes add is_private boolean not null default false;
update changes set is_private = true where reversal ? 'facts';
update changes
set reversal = jsonb_build_object('agreement', jsonb_build_object(
    'name', reversal #> '{contact,0}', 'before', reversal #> '{contact,1}', 'ended', '[]'::jsonb))
where reversal ? 'contact';

-- Whether the rate limit delayed the run's job.
alter table runs add was_delayed boolean not null default false;
update runs set was_delayed = true
where state = 'open' and job_id in (select msg_id from pgmq.q_jobs where last_read_at is null);

-- How many readings of the part's job ended in a wait for the provider, and so were no failure.
alter table outbox add postponements integer not null default 0;
update outbox set postponements = coalesce((headers -> 'x-counted-from')::integer, 0)
from pgmq.q_jobs where (message ->> 'part')::bigint = outbox.id;
-- Any other job's attempts are now the number of times that it was read.
update pgmq.q_jobs set read_ct = read_ct - (headers -> 'x-counted-from')::integer
where headers ? 'x-counted-from' and not message ? 'part';

-- Until when a command that has asked a question takes the thread's texts as its answers.
alter table threads add dialogue_until timestamptz;
update threads set dialogue_until = expires_at from skill_drafts where thread_id = threads.id;

-- Every link that opens with nothing but its token. A feature with such links adds them here.
create view private_links as
select 'p' as route, token, person_id from pages
union all select 'connect', token, person_id from connect_links
union all select 'export', token, person_id from exports;

delete from reminders where sender_id not in (select id from people);
alter table reminders add foreign key (sender_id) references people on delete cascade;

-- Each feature now declares its own tables for the export.
drop function personal_rows;
drop view personal_tables;
comment on column media.bytes is null;
