-- Mail and calendar accounts, the links that connect them, and the searches that are watched.

create table accounts (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    kind text not null check (kind in ('google', 'password')),
    -- The mail address by which the person knows it.
    address text not null,
    -- Hosts, ports and the user name. Never a secret.
    servers jsonb not null,
    -- The refresh token or app password, sealed with SECRET_KEY for this person.
    secret bytea not null,
    reads_mail boolean not null,
    sends_mail boolean not null,
    has_calendar boolean not null,
    -- The secret was turned down, and is not tried again.
    needs_reconnect boolean not null default false,
    connected_at timestamptz not null,
    unique (person_id, address, kind)
);

-- Connecting an account deletes all of the person's links.
create table connect_links (
    token text primary key,
    person_id bigint not null references people on delete cascade,
    -- Where the receipt goes.
    thread_id bigint not null references threads on delete cascade,
    address text not null,
    expires_at timestamptz not null,
    -- How many passwords have been checked through it.
    tries integer not null default 0,
    -- Set while the person is at Google's consent screen. The verifier is sealed.
    state_token text unique,
    oauth_verifier bytea
);
create index on connect_links (person_id);
create index on connect_links (thread_id);

-- A thread's latest request that lacked an account, for each purpose.
create table waiting_requests (
    thread_id bigint not null references threads on delete cascade,
    purpose text not null check (purpose in ('read_mail', 'send_mail', 'calendar')),
    run_id uuid not null references runs on delete cascade,
    primary key (thread_id, purpose)
);
create index on waiting_requests (run_id);

create table watches (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    thread_id bigint not null references threads on delete cascade,
    address text not null,
    query text not null,
    untrusted boolean not null,
    -- The row stays so that stopping can be undone.
    stopped boolean not null default false,
    -- Mail that arrived before this is not news.
    since timestamptz not null,
    next_at timestamptz not null,
    checked_at timestamptz
);
create index on watches (next_at) where not stopped;
create index on watches (person_id);
create index on watches (thread_id);

-- Recent mail that a watch has matched, so that none is announced twice. It holds no mail's words.
create table watched_mails (
    person_id bigint not null references people on delete cascade,
    mail_id text not null,
    -- The same for a mail that has moved to another folder, or that two accounts got.
    fingerprint text not null,
    announced boolean not null,
    seen_at timestamptz not null,
    primary key (person_id, mail_id)
);
