alter table threads
    -- Whether `general` may hand work to other primary agents. Null follows DELEGATION_DEFAULT.
    add column delegation boolean,
    -- The last message and the last change before /new. No model sees these or earlier ones.
    add column cleared_through bigint not null default 0,
    add column changes_cleared_through bigint not null default 0;

-- A primary agent that was chosen for this run alone.
alter table runs add column agent text;

-- A person's own skills. The operator's are files.
create table skills (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    name text not null,
    description text not null,
    triggers text[] not null,
    instructions text not null,
    -- One more than that of the skill that it replaced.
    version integer not null,
    -- The row stays so that deleting can be undone.
    deleted boolean not null default false,
    created_at timestamptz not null
);
create index on skills (person_id);
create unique index on skills (person_id, name) where not deleted;

-- The answers so far to /new skill. The first null is the question that is open.
create table skill_drafts (
    thread_id bigint primary key references threads on delete cascade,
    name text,
    description text,
    triggers text[],
    expires_at timestamptz not null
);
