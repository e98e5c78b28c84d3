-- What keeps the email-to-reminders workflow from reminding twice. Neither holds a mail's words.

-- Mail that a run has taken up. If that run fails, another may take it up again.
create table followed_up_mails (
    person_id bigint not null references people on delete cascade,
    fingerprint text not null,
    run_id uuid references runs on delete set null,
    seen_at timestamptz not null,
    primary key (person_id, fingerprint)
);
create index on followed_up_mails (run_id);

-- Mail that a reminder was set from, by the workflow or on request.
create table reminded_mails (
    person_id bigint not null references people on delete cascade,
    -- The mailbox's own id.
    mail_id text not null,
    seen_at timestamptz not null,
    primary key (person_id, mail_id)
);
