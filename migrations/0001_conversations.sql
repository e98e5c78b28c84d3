-- People, what they say, and the durable work that it starts.
-- PGMQ's own SQL is installed before any migration runs.

select pgmq.create('jobs');
create index jobs_by_group on pgmq.q_jobs ((headers ->> 'x-pgmq-group'), msg_id);

-- Every transaction that writes a person's data locks this row first. That keeps their jobs in
-- order and leaves no room for a deadlock.
create table people (
    id bigint generated always as identity primary key,
    name text,
    zone text not null,
    zone_stated boolean not null default false,
    blocked boolean not null default false,
    -- Overrides RATE_LIMIT_PER_MINUTE.
    rate_limit integer check (rate_limit > 0),
    -- When their allowance of texts is whole again, and whether they were told that it ran out.
    rate_refilled_at timestamptz,
    rate_warned boolean not null default false,
    created_at timestamptz not null
);

create table addresses (
    address text primary key,
    person_id bigint not null references people on delete cascade,
    -- May text without being in ALLOWED_SENDERS.
    invited boolean not null default false,
    -- Our address that they last texted, which is where our texts then come from.
    our_address text,
    last_heard_at timestamptz
);
create index on addresses (person_id);

create table threads (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    -- The N of @agentN.
    number integer not null,
    agent text not null default 'general',
    safe boolean not null default false,
    closed boolean not null default false,
    -- The reminders last listed, in the order shown.
    last_list bigint[] not null default '{}',
    -- Messages up to `summarised_through` reach a prompt only through `summary`.
    summary text,
    summarised_through bigint not null default 0,
    -- Raised when the summary is thrown away, so that one being written meanwhile is dropped.
    summary_epoch integer not null default 0,
    created_at timestamptz not null,
    unique (person_id, number)
);

create table runs (
    id uuid primary key,
    person_id bigint not null references people on delete cascade,
    thread_id bigint not null references threads on delete cascade,
    -- Where the answer goes.
    address text not null,
    kind text not null check (kind in ('text', 'command', 'approval', 'scheduled')),
    request text not null,
    untrusted boolean not null,
    state text not null default 'open'
        check (state in ('open', 'done', 'failed', 'cancelled', 'merged')),
    job_id bigint not null,
    -- How often a worker has taken it up.
    attempts integer not null default 0,
    -- Time phrases in the request count from here.
    said_at timestamptz not null,
    created_at timestamptz not null default clock_timestamp(),
    finished_at timestamptz
);
create index on runs (person_id, id);
create index on runs (thread_id, job_id) where state = 'open';

create table steps (
    run_id uuid not null references runs on delete cascade,
    position integer not null,
    agent text not null,
    task text not null,
    depends_on integer[] not null,
    state text not null default 'waiting'
        check (state in ('waiting', 'running', 'done', 'failed', 'skipped')),
    result text,
    untrusted boolean not null default false,
    started_at timestamptz,
    finished_at timestamptz,
    primary key (run_id, position)
);

-- What a run has learnt and done, which a resumed run replays. `json` rather than `jsonb`, since
-- a model's reply must go back to it exactly as it came.
create table journal (
    run_id uuid not null references runs on delete cascade,
    path text not null,
    position bigint generated always as identity,
    value json not null,
    -- Set on the entries of tool calls.
    tool text,
    effect text,
    untrusted boolean not null default false,
    created_at timestamptz not null default clock_timestamp(),
    primary key (run_id, path)
);

create table messages (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    thread_id bigint not null references threads on delete cascade,
    run_id uuid references runs on delete set null,
    -- `text` is what the person sent; the others are ours.
    kind text not null check (kind in ('text', 'acknowledgement', 'answer', 'reminder', 'notice')),
    address text not null,
    -- The channel's id for a text, which makes a redelivery harmless.
    provider_id text unique,
    body text not null,
    untrusted boolean not null,
    sent_at timestamptz not null,
    words tsvector not null generated always as (to_tsvector('english', body)) stored
);
create index on messages (thread_id, id);
create index on messages (person_id, id);
create index on messages (run_id);
create index on messages using gin (words) with (gin_pending_list_limit = 256);

-- One row for each part of a message of ours.
create table outbox (
    id bigint generated always as identity primary key,
    message_id bigint not null references messages on delete cascade,
    address text not null,
    body text not null,
    -- `inline`: returned in the webhook's own response. `sending`: the outcome is not yet known.
    state text not null
        check (state in ('inline', 'waiting', 'sending', 'sent', 'delivered', 'failed')),
    attempts integer not null default 0,
    first_tried_at timestamptz,
    provider_id text,
    error_code integer,
    error text,
    created_at timestamptz not null default clock_timestamp()
);
create index on outbox (message_id);
create index on outbox (provider_id) where provider_id is not null;
create index on outbox (address, id) where address like 'local:%' and state <> 'delivered';

create table model_calls (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    run_id uuid references runs on delete set null,
    path text not null,
    agent text not null,
    model text not null,
    failed boolean not null,
    input_tokens integer not null,
    output_tokens integer not null,
    cache_read_tokens integer not null,
    cache_write_tokens integer not null,
    milliseconds integer not null,
    created_at timestamptz not null
);
create index on model_calls (run_id);
create index on model_calls (person_id, created_at);

-- Each committed change with its receipt, and how to take it back.
create table changes (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    thread_id bigint not null references threads on delete cascade,
    run_id uuid references runs on delete set null,
    receipt text not null,
    untrusted boolean not null,
    reversal jsonb not null,
    undone boolean not null default false,
    created_at timestamptz not null
);
create index on changes (thread_id, id);
create index on changes (person_id);
create index on changes (run_id);

-- Tool calls that wait for the person's word.
create table approvals (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    thread_id bigint not null references threads on delete cascade,
    code text not null,
    tool text not null,
    arguments jsonb not null,
    summary text not null,
    untrusted boolean not null,
    said_at timestamptz not null,
    expires_at timestamptz not null,
    state text not null default 'waiting' check (state in ('waiting', 'approved', 'declined')),
    -- The run of the text that answered, so that it can resume.
    answered_by uuid references runs on delete set null
);
create index on approvals (person_id, code);
create index on approvals (answered_by) where answered_by is not null;
