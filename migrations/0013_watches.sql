-- When the mail beyond the day's limit of texts was last summed up.
alter table watches add column summarised_at timestamptz;

-- `since` now moves on as a watch catches up, and alone says where its search starts. Before, a
-- search covered three days, and older matches were forgotten.
update watches set since = greatest(since, checked_at - interval '3 days');
