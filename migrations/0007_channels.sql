-- Delivery, catch-up, attachments, Telegram, and who may reach whom.

alter table addresses
    -- Set by STOP, or by blocking the Telegram bot. Nothing is sent here while it is.
    add column opted_out_at timestamptz,
    -- When they last opted in or out, so that a keyword which arrives late cannot undo a newer one.
    add column consent_changed_at timestamptz,
    -- Joined to its person by /link, and so allowed for as long as another of their addresses is.
    add column linked boolean not null default false;

-- The message that the run's text replies to.
alter table runs add column quotes bigint;

-- A failed part stays failed. Any further try, by whatever way, is a new part that replaces it.
alter table outbox
    add column replaces bigint,
    -- Sent as the value of the WhatsApp template.
    add column template boolean not null default false,
    -- When to look at it again: in the provider's log, or to retry it if it has failed.
    add column review_at timestamptz;
create index on outbox (review_at) where review_at is not null;
create index on outbox (address) where state in ('waiting', 'sending');

-- For each of our Twilio addresses, how far its log of incoming texts has been read.
create table catch_up_marks (
    our_address text primary key,
    -- Whatever came before this is the number's past, and is never read.
    began_at timestamptz not null,
    read_through timestamptz not null
);

-- Texts that catch-up must not take for missed although no message holds them. Only Twilio's id
-- is kept, and only until the marks have moved past it.
create table passed_over (
    provider_id text primary key,
    sent_at timestamptz not null
);
create index on passed_over (sent_at);

-- A trigger, so that this holds however a message goes: erased, expired or deleted by hand.
create function pass_over_deleted() returns trigger language plpgsql as $$
begin
    insert into passed_over (provider_id, sent_at)
    select provider_id, sent_at from deleted
    where provider_id is not null and (address like '+%' or address like 'whatsapp:%')
      and sent_at > (select min(read_through) from catch_up_marks) - interval '1 hour'
    on conflict do nothing;
    return null;
end $$;
create trigger pass_over_deleted after delete on messages referencing old table as deleted
    for each statement execute function pass_over_deleted();

-- Photos and PDFs. A voice note is here only until it has been transcribed.
create table media (
    id bigint generated always as identity primary key,
    message_id bigint not null references messages on delete cascade,
    -- Twilio's URL or Telegram's file id.
    location text not null,
    content_type text not null,
    -- Null until the run has fetched them.
    bytes bytea,
    created_at timestamptz not null
);
alter table media alter column bytes set storage external;
comment on column media.bytes is 'exported';
create index on media (message_id);
create index on media (created_at);

-- Telegram allows one poller, which is whichever copy holds this row.
create table telegram_poller (
    one boolean primary key default true check (one),
    holder uuid not null,
    held_until timestamptz not null
);

-- The code that joins another address to a person. Each has at most one.
create table link_codes (
    person_id bigint primary key references people on delete cascade,
    code text not null unique,
    -- The address that asked for it, which is told when it is used.
    asked_from text not null,
    expires_at timestamptz not null,
    used_by text
);

-- Two people may set reminders for each other once each has a row for an address of the other's.
create table contacts (
    person_id bigint not null references people on delete cascade,
    name text not null,
    address text not null,
    primary key (person_id, name)
);
