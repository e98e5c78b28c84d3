-- A list may have several members. It belongs to one of them, who hands it on before going.
create table lists (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    -- False: it is shown only while it has items.
    is_kept boolean not null default false,
    old_name text
);
create index on lists (person_id);

create table list_members (
    list_id bigint not null references lists on delete cascade,
    person_id bigint not null references people on delete cascade,
    -- What this member calls the list, and whether someone else chose those words.
    name text not null,
    untrusted boolean not null,
    -- False after leaving or deleting. The row stays for undo.
    is_current boolean not null default true,
    primary key (list_id, person_id)
);
create index on list_members (person_id);

insert into lists (person_id, old_name)
select person_id, list from list_items group by person_id, list order by min(id);

-- An item's person is now whoever added it. `changed_by` keeps undo off another member's change.
alter table list_items
    add list_id bigint references lists on delete cascade,
    add changed_by bigint,
    alter person_id drop not null,
    drop constraint list_items_person_id_fkey,
    add foreign key (person_id) references people on delete set null;
update list_items set list_id = lists.id, changed_by = lists.person_id
from lists where lists.person_id = list_items.person_id and old_name = list;
insert into list_members (list_id, person_id, name, untrusted)
select distinct on (list_id) list_id, person_id, list, untrusted from list_items order by list_id, id;

alter table lists drop old_name;
alter table list_items drop list, alter list_id set not null, alter changed_by set not null;
create index on list_items (list_id, id);
create index on list_items (person_id);

-- A second word for a contact, such as "partner".
alter table contacts add relation text;

-- What each person calls the people among their contacts.
create view contact_names as
select contact.person_id, named.person_id as other_id, min(contact.name) as name
from contacts contact join addresses named on named.address = any(array[
    contact.address, 'whatsapp:' || contact.address, replace(contact.address, 'whatsapp:', '')])
group by contact.person_id, named.person_id;

-- A row stays after its answer, so that nobody can invite the same person over and over.
create table invitations (
    person_id bigint not null references people on delete cascade,
    inviter_id bigint not null references people on delete cascade,
    -- The inviter's address and name, as the invitation gave them.
    address text not null,
    name text not null,
    -- The invited person's newest message before the invitation.
    after_message bigint not null,
    is_open boolean not null default true,
    created_at timestamptz not null,
    primary key (person_id, inviter_id)
);
create index on invitations (inviter_id);

-- A text that one person has caused for another, until a job has locked the other and posted it.
create table relays (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    sender_id bigint not null references people on delete cascade,
    sender_pays boolean not null,
    body text not null
);

-- The sender's record of a reminder for a contact. The reminder itself is the contact's to reword.
create table sent_reminders (
    reminder_id bigint primary key references reminders on delete cascade,
    person_id bigint not null references people on delete cascade,
    text text not null,
    untrusted boolean not null,
    done_at timestamptz
);
create index on sent_reminders (person_id);
insert into sent_reminders (reminder_id, person_id, text, untrusted)
select id, sender_id, regexp_replace(text, ' \(from [^()]*\)$', ''), true from reminders
where sender_id is not null and follows is null and not adopted
  and state in ('live', 'held', 'paused');

-- The ids of the changes that browsers have sent, so that one that is sent again is applied once.
create table page_changes (
    page_id bigint not null references pages on delete cascade,
    id uuid not null,
    created_at timestamptz not null,
    primary key (page_id, id)
);
create index on page_changes (created_at);
