-- Everything that opens from a /p/ link. A live page has no content here: it shows other tables.
create table pages (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    thread_id bigint not null references threads on delete cascade,
    -- Where its link was last sent, and so where reminders added on it go.
    address text not null,
    kind text not null
        check (kind in ('generated', 'answer', 'reminders', 'lists', 'memory', 'agenda')),
    -- Kept as it is, so that the same link can be sent again.
    token text not null unique,
    expires_at timestamptz not null,
    revoked boolean not null default false,
    title text not null,
    -- HTML for a generated page, Markdown for an answer.
    body text not null,
    css text not null,
    js text not null,
    untrusted boolean not null,
    -- The JSON that the page last saved, and a count of saves that keeps a stale one out.
    state text not null default 'null',
    revision integer not null default 0,
    updated_at timestamptz not null
);
create index on pages (person_id, updated_at);
create index on pages (thread_id);
create unique index on pages (thread_id, kind) where kind not in ('generated', 'answer');
