alter table people
    -- Whether their first answer, which carries the welcome, has gone.
    add welcomed boolean not null default false,
    -- On a trip: the zone to go back to, and when.
    add home_zone text,
    add home_at timestamptz,
    -- On their own clock. Null: no quiet hours.
    add quiet_from time default '22:00',
    add quiet_until time default '07:00',
    add check ((home_zone is null) = (home_at is null)),
    add check ((quiet_from is null) = (quiet_until is null));
create index on people (home_at) where home_at is not null;

-- The run that showed `last_list`. Not a foreign key, since only its place in time matters.
alter table threads add listed_by uuid;

-- Reminders stay out of the queue until they are due, since a queue read slows with its backlog.
create table reminders (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    thread_id bigint not null references threads on delete cascade,
    address text not null,
    kind text not null check (kind in ('say', 'prompt')),
    text text not null,
    schedule jsonb not null,
    -- The words that the schedule was read from, and when they were said. They are read again if
    -- the zone turns out to have been guessed wrongly.
    phrase text not null default '',
    said_at timestamptz not null default now(),
    state text not null check (state in ('live', 'paused', 'done', 'deleted')),
    next_at timestamptz not null,
    fired_at timestamptz,
    -- A snooze, a nag or an extra run is a one-off that follows another reminder.
    follows bigint references reminders on delete cascade,
    -- Null unless it repeats until done: then, how many texts have gone before this one.
    nags smallint,
    -- False if someone else chose the time, which then gives way to quiet hours.
    self_timed boolean not null default true,
    untrusted boolean not null,
    -- Raised by every change, so that a stale form cannot overwrite a newer one.
    version integer not null default 1,
    created_at timestamptz not null
);
create index on reminders (next_at) where state = 'live';
create index on reminders (person_id, state, next_at);
create index on reminders (thread_id, fired_at);
create index on reminders (follows) where follows is not null;
