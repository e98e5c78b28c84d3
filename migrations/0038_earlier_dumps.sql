-- Migration 15 knows a dump of schema 11 by its catch-up marks, which only Twilio leaves. Every
-- channel writes to the outbox. So the dump has just been loaded if this start began the upgrade,
-- one transaction wrote the records of all its migrations, and nothing was sent much later.
update restore_detector set written_by = '0'
from _sqlx_migrations upgrade
where upgrade.version = 12 and upgrade.installed_on > now() - interval '1 hour'
  and (select count(distinct xmin::text) = 1
              and abs(min(age(xmin)) - (select min(age(xmin)) from outbox
                                        where age(xmin) > age(upgrade.xmin))) < 100
       from _sqlx_migrations where version <= 11);
