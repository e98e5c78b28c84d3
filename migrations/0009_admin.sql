-- The operator's side: sessions, the audit log, and what keeps the lists and the overview quick.

create table console_sessions (
    -- Of the cookie and the admin token together, so a new token ends every session.
    digest bytea primary key,
    expires_at timestamptz not null
);

-- Written in the transaction of the change that it tells of.
create table audit (
    id bigint generated always as identity primary key,
    person_id bigint references people on delete cascade,
    action text not null,
    summary text not null,
    via text not null check (via in ('token', 'console')),
    client text not null,
    request_id text,
    created_at timestamptz not null
);
create index on audit (person_id, id);
create index on audit (action, id);

create table idempotency_keys (
    person_id bigint not null references people on delete cascade,
    key text not null,
    -- Of the request, to tell a repeat from a mistake.
    digest bytea not null,
    response jsonb not null,
    created_at timestamptz not null,
    primary key (person_id, key)
);
create index on idempotency_keys (created_at);

-- The run that the operator started in its place.
alter table runs add column retried_as uuid;

-- Filters for what is rare, which would otherwise read a whole table to find nothing. A text that
-- is answered at once writes to none of these indexes.
create index on messages (kind, id) where kind not in ('text', 'answer');
create index on runs (kind, id) where kind <> 'text';
create index on runs (state, id) where state not in ('open', 'done');
create index on runs (created_at) where state = 'failed' and retried_as is null;
create index on outbox (message_id) where state = 'failed';
create index on outbox (created_at) include (id) where state = 'failed';
create index on outbox (replaces) where replaces is not null;
create index on outbox (message_id) where state in ('waiting', 'sending');
create index on reminders (state, next_at, id) where state <> 'live';

-- The parts that no later try stands in for. One of these that has failed is really lost.
create view final_parts as
select id, message_id, address, body, state, attempts, error, created_at from outbox part
where not exists(select from outbox where replaces = part.id);

-- Hourly counts for the overview. They are added in batches, after the texts have been answered,
-- and hold nothing of any person, so they outlast erasure and retention.
create table activity (
    hour timestamptz not null,
    measure text not null check (measure in ('received', 'sent', 'failed', 'answered')),
    -- For `answered`: those that took about 2 ^ (band / 4) milliseconds.
    band integer not null,
    count bigint not null,
    primary key (hour, measure, band)
);

-- Messages up to this id are counted in `activity`.
create table activity_mark (through bigint not null);
insert into activity_mark values (0);

-- A run is counted by its answer, which is stored as it ends.
create function activity_between(after bigint, through bigint) returns setof activity
language sql stable as $$
    select date_trunc('hour', sent_at, 'UTC'), measure, band, count(*)
    from messages message
    left join lateral (
        select state, kind, extract(epoch from finished_at - created_at)::float8 * 1000 as took
        from runs where id = message.run_id and message.kind = 'answer' limit 1) run on true,
    lateral (values
        (case message.kind when 'text' then 'received' else 'sent' end, 0),
        (case when run.state = 'failed' then 'failed' end, 0),
        (case when run.took is not null and run.kind <> 'scheduled' then 'answered' end,
         round(4 * ln(greatest(run.took, 1)) / ln(2))::integer)) counted (measure, band)
    where message.id > after and message.id <= through and measure is not null
    group by 1, 2, 3
$$;

-- Without the invisible marks that keep a person's own words from being read as Markdown.
create function unquoted(words text) returns text
language sql immutable as $$ select translate(words, U&'\2068\2069', '') $$;
