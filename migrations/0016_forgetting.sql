-- A day after `hidden_at` the fact is deleted, with all that quoted it up to `forgotten_at`. The two
-- differ only for a fact that was forgotten before this migration, which the next start hides.
alter table facts add column forgotten_at timestamptz, add column hidden_at timestamptz;

-- A fact that gave way to a later one on its `subject` may have done so by a wrong guess. It gets no
-- `forgotten_at`, so it is never deleted, unless a change shows that the person dropped it.
update facts fact
set forgotten_at = greatest(
    created_at,
    (select max(created_at) from changes where person_id = fact.person_id and not undone
     and reversal #> '{facts,forgotten}' @> to_jsonb(fact.id)),
    (select max(said_at) from hidden_runs join runs on runs.id = hidden_runs.run_id
     where fact_id = fact.id))
where forgotten
  and (not exists(select from facts later where later.person_id = fact.person_id
                  and later.id > fact.id and later.subject = fact.subject)
       or exists(select from changes where person_id = fact.person_id
                 and case when undone then reversal #> '{facts,added}' = to_jsonb(fact.id)
                          else reversal #> '{facts,added}' = 'null'
                               and reversal #> '{facts,forgotten}' @> to_jsonb(fact.id) end));
alter table facts add check (forgotten or forgotten_at is null);
create index on facts (forgotten_at) where forgotten_at is not null;

-- Only an exact repeat is the same fact, and no fact replaces another unless it is told to.
alter table facts drop column gist, drop column subject;
create index on facts using hash (text);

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
