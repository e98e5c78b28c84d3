-- Queries pick watches by their kind, so it is a column.
alter table watches add column kind text;
update watches set kind = rule ->> 'kind';
alter table watches alter column kind set not null;
