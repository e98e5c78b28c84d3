-- Only an exact repeat is the same fact, and no fact replaces another unless it is told to.
alter table facts drop column gist, drop column subject;
create index on facts using hash (text);

-- A day later the fact is deleted, with all that quotes it.
alter table facts add column forgotten_at timestamptz;
update facts set forgotten_at = now() where forgotten;
alter table facts add check (forgotten = (forgotten_at is not null));
create index on facts (forgotten_at) where forgotten_at is not null;

create function shared_stems(one tsvector, other tsvector) returns text[]
language sql immutable as $$
    select array(select unnest(tsvector_to_array(one))
                 intersect select unnest(tsvector_to_array(other)))
$$;

-- Summaries that forgetting threw away are written again.
update threads set summarised_through = cleared_through
where summary is null and summarised_through > cleared_through;

-- Whether the name came from outsiders' text.
alter table people add column name_untrusted boolean not null default false;
update people set name_untrusted = true
where name is not null
  and (select untrusted from changes where person_id = people.id and not undone
       and jsonb_typeof(reversal) = 'object' and reversal ? 'name' order by id desc limit 1);

-- One address may have a sign-in for its mail and another for its calendar.
alter table accounts drop constraint accounts_person_id_address_kind_key;
create index on accounts (person_id);
