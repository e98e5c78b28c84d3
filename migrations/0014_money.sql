-- The rules of spending move to `src/budget`. What is left here only stores amounts.

drop trigger price on outbox;
drop trigger charge on outbox;
drop function price_sms, charge_for_sms, hold_budget, hold_budgets, add_to_total;

-- The sum of all holds ever taken. A copy compares it with what it read, to learn how much other
-- copies have held since.
create table holds_taken (
    only_row boolean primary key default true check (only_row),
    amount bigint not null
);
insert into holds_taken (amount) values (0);

-- What people who have been erased had spent beyond their own caps.
alter table day_totals add overspent bigint not null default 0;

alter table sms_price add each_whatsapp_message bigint not null default 0;

alter table outbox
    -- Whether `segments` and `cost` are in `usage` yet. Those of every earlier part are.
    add charged boolean not null default true,
    -- Who pays, if not the recipient. Not a foreign key, since the part may outlast them.
    add payer_id bigint,
    -- Set while the part would have to say that it is late, and does not say so yet.
    add due_at timestamptz;

-- Blocked, or no longer allowed to text. It is set at start-up and whenever access changes.
alter table people add held boolean not null default false;

alter table reminders
    drop constraint reminders_state_check,
    add check (state in ('live', 'held', 'paused', 'done', 'deleted')),
    -- The contact who set it. Not a foreign key, which would put the row in the sender's export.
    add sender_id bigint,
    -- The recipient has changed or snoozed it, and so pays for it in place of the sender.
    add adopted boolean not null default false,
    -- The cap at which its person was told that frequent reminders are paused.
    add pause_told text,
    -- The mail that it was set from, or each that it may be from, and the run that set it.
    add mail_ids text[],
    add run_id uuid;
create index on reminders (sender_id) where sender_id is not null;

alter table followed_up_mails add mail_id text;

-- The sender of an earlier reminder is whoever can undo it.
update reminders set sender_id = change.person_id, adopted = self_timed
from changes change
where change.reversal ? 'sent_reminder'
  and reminders.id = (change.reversal -> 'sent_reminder' ->> 1)::bigint;

-- If that record has expired, it is the contact whose name the text is signed with.
update reminders set sender_id = sender.person_id
from contacts contact
join addresses sender
  on replace(sender.address, 'whatsapp:', '') = replace(contact.address, 'whatsapp:', '')
where reminders.sender_id is null and contact.person_id = reminders.person_id
  and reminders.untrusted and not self_timed and follows is null
  and right(text, length(contact.name) + 8) = ' (from ' || contact.name || ')'
  and not exists(select from changes
                 where person_id = reminders.person_id and created_at = reminders.created_at);

-- As before, except that a message of which the provider took no part does not count as sent.
create or replace function activity_between(after bigint, through bigint) returns setof activity
language sql stable as $$
    select date_trunc('hour', sent_at, 'UTC'), measure, band, count(*)
    from messages message
    left join lateral (
        select state, kind, extract(epoch from finished_at - created_at)::float8 * 1000 as took
        from runs where id = message.run_id and message.kind = 'answer' limit 1) run on true,
    lateral (select bool_and(state = 'failed' and provider_id is null) as never_left
             from outbox where message_id = message.id and message.kind <> 'text') parts,
    lateral (values
        (case when message.kind = 'text' then 'received' when never_left is not true then 'sent' end,
         0),
        (case when run.state = 'failed' then 'failed' end, 0),
        (case when run.took is not null and run.kind <> 'scheduled' then 'answered' end,
         round(4 * ln(greatest(run.took, 1)) / ln(2))::integer)) counted (measure, band)
    where message.id > after and message.id <= through and measure is not null
    group by 1, 2, 3
$$;
