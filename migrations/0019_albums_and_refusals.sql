-- What the provider itself said when it refused a part, for the operator. It may quote the part, and
-- is deleted with it.
alter table outbox add provider_message text;

-- The album that a file came in, for as long as its run takes in further items.
alter table media add album text;
create index on media (album) where album is not null;
