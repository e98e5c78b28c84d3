-- A million messages in the last 30 days: 500,000 texts from 2,000 people, each with its run, its
-- model call, and its answer in the outbox. One run in 10 has a step, one in 200 failed, and one
-- answer in 100 was lost.

-- The rows agree with each other by construction, and indexes are quicker built afterwards.
set session_replication_role = replica;
set maintenance_work_mem = '256MB';
create temporary table dropped as
select indexrelid::regclass::text as name, pg_get_indexdef(indexrelid) as definition from pg_index
where indrelid::regclass::text in ('messages', 'runs', 'outbox', 'model_calls') and not indisunique;
do $$ begin execute (select 'drop index ' || string_agg(name, ', ') from dropped); end $$;

insert into people (name, zone, created_at)
select 'Person ' || n, 'America/New_York', now() from generate_series(1, 2000) n;
insert into addresses (address, person_id, last_heard_at)
select '+1212555' || lpad(id::text, 4, '0'), id, now() from people;
insert into threads (person_id, number, created_at) select id, 0, now() from people order by id;

-- Person 1 wrote a fifth of it all, and person 2000 only at the very start.
create temporary view texts as
select n, person, '+1212555' || lpad(person::text, 4, '0') as address,
       lpad(to_hex(n), 32, '0')::uuid as run,
       now() - (500000 - n) * interval '5 seconds' as at,
       (array['dentist', 'piano', 'school', 'holiday', 'garden'])[n % 5 + 1]
           || case when n % 150 = 0 then ' invoice' when n = 42 then ' zeppelin' else '' end as words
from generate_series(1, 500000) n,
lateral (select case when n < 50 then 2000 when n % 5 = 1 then 1 else n % 1999 + 1 end as person) it;

insert into runs (id, person_id, thread_id, address, kind, request, untrusted, state, job_id,
                  said_at, created_at, finished_at)
select run, person, person, address, 'text', words, false,
       case when n % 200 = 0 then 'failed' else 'done' end, n, at, at,
       at + (300 + power(n * 7919::bigint % 1000 / 100.0, 4))::int * interval '1 millisecond'
from texts;

insert into steps (run_id, position, agent, task, depends_on, state, started_at, finished_at)
select run, 0, 'memory-agent', words, '{}', 'done', at, at from texts where n % 10 = 0;

insert into messages (id, person_id, thread_id, run_id, kind, address, body, untrusted, sent_at)
overriding system value
select 2 * n - 1 + reply, person, person, run, (array['text', 'answer'])[reply + 1], address, words, false, at
from texts, generate_series(0, 1) reply order by n, reply;

insert into outbox (message_id, address, body, state, segments, cost, created_at)
select 2 * n, address, words, case when n % 100 = 3 then 'failed' else 'delivered' end, 1, 8300, at
from texts;

insert into model_calls (person_id, run_id, path, agent, model, failed, input_tokens, output_tokens,
                         cache_read_tokens, cache_write_tokens, milliseconds, cost, created_at)
select person, run, 'classify', 'classifier', 'fast', false, 900, 40, 0, 0, 300, 1100, at from texts;

insert into usage (person_id, day, agent, model, calls, input_tokens, output_tokens, segments, cost)
select id, current_date - days, agent, model, 8, 7200, 320, 8, 9000
from people, generate_series(0, 29) days, (values ('classifier', 'fast'), ('', '')) it (agent, model);
insert into day_totals (day, cost, held) select day, sum(cost), 0 from usage group by day;

insert into reminders (person_id, thread_id, address, kind, text, schedule, state, next_at,
                       untrusted, created_at)
select person, person, address, 'say', words, :schedule,
       case when n % 4 = 0 then 'live' else 'done' end, at + interval '1 year', false, at
from texts where n <= 80000;

insert into facts (person_id, text, untrusted, created_at)
select person, words, false, at from texts where n <= 50000;
insert into lists (id, person_id) overriding system value select distinct person, person from texts;
insert into list_members select id, person_id, 'groceries', false from lists;
insert into list_items (list_id, person_id, changed_by, text, untrusted, created_at)
select person, person, person, words, false, at from texts where n <= 50000;
insert into audit (person_id, action, summary, via, client, created_at)
select person, 'message.send', words, 'token', '127.0.0.1', at from texts where n <= 50000;

do $$ begin execute (select string_agg(definition, '; ') from dropped); end $$;
reset session_replication_role;
