-- The answers that a person gave by text. An answer in a CalDAV event proves nothing, as its sender
-- can write one.
create table invitation_answers (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    calendar text not null,
    item text not null,
    -- Of the occurrence that they were shown.
    starts_at timestamptz not null,
    is_series boolean not null,
    is_coming boolean not null
);
create index on invitation_answers (person_id);

-- Null if the service only asked to be left alone.
alter table account_pauses add reason text, add failed_at timestamptz;

create index on model_calls (id) where agent = 'web-search';

-- What the admin API calls a person.
create function person_label(person bigint) returns text language sql stable as $$
    select coalesce(name, (select min(address) from addresses where person_id = person))
    from people where id = person
$$;
