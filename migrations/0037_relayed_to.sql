-- Everyone to whom this person has caused a text. It outlasts their being contacts, so that an
-- erasure finds all whose stored model requests may quote them.
alter table people add relayed_to bigint[] not null default '{}';
