//! The texts that a watch sends. Outsiders decide how much mail there is, so beyond a daily
//! limit mails are summed up instead of getting a text each.

use chrono::{DateTime, TimeDelta, Utc};

use crate::{
    base::{PersonId, Text, Words, clip, html, one_line},
    connectors::{
        Account,
        mail::{Email, MailId},
    },
    db::Conn,
    engine::{Services, tool::quote},
    features::alerts::{
        polling::texts::{begin, post},
        store,
        watch::Watch,
    },
};

pub const SUMMARY_EVERY: TimeDelta = TimeDelta::hours(3);
const MOST_A_DAY: i64 = 50;
/// How many polls pass over a mail that a busy service does not give, before it is named unread.
const PATIENT_POLLS: usize = 3;
/// These three in characters.
const LONGEST_HEADER: usize = 100;
const LONGEST_IN_SUMMARY: usize = 40;
const PREVIEW: usize = 140;

/// How many more mails may get a text of their own now.
pub async fn room(conn: &mut Conn, person: PersonId, now: DateTime<Utc>) -> sqlx::Result<usize> {
    let sent = store::announced_since(conn, person, now - TimeDelta::days(1)).await?;
    Ok(usize::try_from(MOST_A_DAY - sent).unwrap_or(0))
}

/// Texts about each mail while there is room. The others stay unseen.
pub async fn mails(
    services: &Services,
    watch: &Watch,
    account: &Account,
    emails: &[Email],
) -> anyhow::Result<()> {
    let Some(mut tx) = begin(services, watch).await? else { return Ok(()) };
    let now = services.clock.now();
    let mut room = room(&mut tx, watch.person, now).await?;
    for email in emails {
        let id = MailId::new(account.id, &email.stored.id).to_string();
        if email.is_delayed && note_miss(&mut tx, watch.person, &id, now).await? {
            continue;
        }
        if room > 0
            && store::note(&mut tx, watch.person, &id, &email.fingerprint(), true, now).await?
        {
            room -= 1;
            post(&mut tx, services, watch, &services.harmless(Text::marked(news(email), true)))
                .await?;
        }
    }
    Ok(tx.commit().await?)
}

/// Counts a failure to fetch or to judge this mail, each under a name of its own. False once patience is over.
pub async fn note_miss(
    conn: &mut Conn,
    person: PersonId,
    id: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<bool> {
    for number in 1..=PATIENT_POLLS {
        let miss = format!("miss {number} of {id}");
        if store::note(conn, person, &miss, &miss, false, now).await? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Why mail is summed up once a day's texts are used up.
pub fn at_the_limit() -> Words {
    phrase!(alert_mail_limit, most = MOST_A_DAY, hours = SUMMARY_EVERY.num_hours())
}

/// Why mail from between a backup and its restore is summed up.
pub fn restored() -> Words {
    phrase!(alert_mail_before_restore)
}

/// One text for all of `ids`, which names the `newest` of them. `is_all` is false if the search
/// may have left out still older ones.
pub async fn summary(
    services: &Services,
    watch: &Watch,
    account: &Account,
    (ids, is_all): (&[String], bool),
    newest: &[Email],
    why: Words,
) -> anyhow::Result<()> {
    let Some(mut tx) = begin(services, watch).await? else { return Ok(()) };
    let now = services.clock.now();
    let (mut count, mut lines) = (0_usize, Vec::new());
    for own_id in ids {
        let id = MailId::new(account.id, own_id).to_string();
        let email = newest.iter().find(|email| email.stored.id == *own_id);
        let fingerprint = email.map_or_else(|| id.clone(), Email::fingerprint);
        if store::note(&mut tx, watch.person, &id, &fingerprint, false, now).await? {
            count += 1;
            lines.extend(email.map(|email| Words::from("- ") + heading(email, LONGEST_IN_SUMMARY)));
        }
    }
    if count > 0 {
        let more = match is_all {
            true => phrase!(alert_more_mail, count),
            false => phrase!(alert_at_least_more_mail, count),
        };
        lines.insert(0, why + " " + more);
        lines.push(phrase!(alert_ask_for_mail));
        let words = Words::join(lines, "\n");
        store::set_summarised(&mut tx, watch.id, now).await?;
        post(&mut tx, services, watch, &services.harmless(Text::marked(words, true))).await?;
    }
    Ok(tx.commit().await?)
}

fn news(email: &Email) -> Words {
    let opening = clip(&one_line(&html::without_addresses(&email.text, 0)), PREVIEW);
    let news = phrase!(alert_new_mail, heading = heading(email, LONGEST_HEADER));
    Words::join([news, quote(&opening).into()], "\n")
}

fn heading(email: &Email, longest: usize) -> Words {
    let shown = |header: &str| Words::from(quote(&clip(header, longest)));
    let subject =
        if email.subject.is_empty() { phrase!(alert_no_subject) } else { shown(&email.subject) };
    shown(&email.from.to_string()) + ": " + subject
}
