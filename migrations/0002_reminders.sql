-- Reminders stay out of the queue until they are due, since a queue read slows with its backlog.
create table reminders (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    thread_id bigint not null references threads on delete cascade,
    address text not null,
    kind text not null check (kind in ('say', 'prompt')),
    text text not null,
    schedule jsonb not null,
    state text not null check (state in ('live', 'paused', 'done', 'deleted')),
    next_at timestamptz not null,
    untrusted boolean not null,
    -- Raised by every change, so that a stale form cannot overwrite a newer one.
    version integer not null default 1,
    created_at timestamptz not null
);
create index on reminders (next_at) where state = 'live';
create index on reminders (person_id, next_at);
