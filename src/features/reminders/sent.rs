//! What the sender of a reminder for a contact may know of it: their own words, and whether it was
//! marked done. How the contact has reworded or moved it stays private.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::store::{Reminder, ReminderId};
use crate::{
    base::{Person, PersonId, Text, Words},
    db::Conn,
    engine::{
        people::Locked,
        relay::{self, Payer},
        run::attempts,
        tool::{ActionResult, Reversal, Scope, Undone, quote},
    },
    features::address_book,
    when,
};

/// For this long after its last text, the sender still sees a reminder.
const SHOWN_FOR: TimeDelta = TimeDelta::days(7);
const MOST_SHOWN: i64 = 10;

/// Before an erasure: the model requests of those whom `sender` has reminded may quote them.
pub async fn drop_quotes(conn: &mut Locked, sender: PersonId) -> sqlx::Result<()> {
    let reminded = sqlx::query_scalar!(
        r#"select distinct person_id as "id!: PersonId" from reminders where sender_id = $1"#,
        sender.0
    )
    .fetch_all(&mut **conn)
    .await?;
    attempts::queue_drop(conn, &reminded).await
}

/// Notes that the scope's person has set reminder `id` for a contact.
pub async fn note_sent(scope: &mut Scope<'_>, id: ReminderId, text: &str) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into sent_reminders (reminder_id, person_id, text, untrusted) values ($1, $2, $3, $4)",
        id.0,
        scope.person.id.0,
        crate::base::without_nul(text),
        scope.untrusted,
    )
    .execute(&mut **scope.conn)
    .await
    .map(drop)
}

/// Tells the sender that `fired` is done, once for each time that it went out.
pub async fn report_done(scope: &mut Scope<'_>, fired: &Reminder) -> sqlx::Result<Text> {
    let (person, id) = (scope.person.id, fired.origin());
    let Some(sender) = fired.sender else { return Ok(Text::default()) };
    if !address_book::agree(scope.conn, sender, person).await? {
        return Ok(Text::default());
    }
    let marked = sqlx::query_scalar!(
        "update sent_reminders set done_at = $2
         where reminder_id = $1
           and (done_at is null or done_at < (select fired_at from reminders where id = $1))
         returning text",
        id.0,
        scope.now,
    );
    let Some(text) = marked.fetch_optional(&mut **scope.conn).await? else {
        return Ok(Text::default());
    };
    let who = address_book::quoted_name_of(scope.conn, sender, person).await?;
    let news = phrase!(reminder_done_by_contact, name = who, text = quote(&text));
    // The recipient of this text set the reminder, and so pays for it.
    relay::send(scope, sender, news, Payer::Recipient).await?;
    let name = address_book::quoted_name_of(scope.conn, person, sender).await?;
    let told = phrase!(reminder_sender_told, name);
    scope.record(Text::trusted(told), Reported(id)).await
}

/// A line for each reminder that the person has lately set for a contact: its status, and its text.
pub async fn statuses(
    conn: &mut Conn,
    person: &Person,
    now: DateTime<Utc>,
) -> sqlx::Result<Vec<(Words, Text)>> {
    let rows = sqlx::query!(
        r#"select names.name as "name!", sent.text, sent.untrusted, fired_at is not null as "is_sent!",
                  case when done_at >= fired_at then done_at end as done_at
           from sent_reminders sent join reminders on reminders.id = reminder_id
           join contact_names names on names.person_id = $1 and other_id = reminders.person_id
           where sent.person_id = $1 and (state in ('live', 'held', 'paused') or fired_at > $2)
           order by reminder_id desc limit $3"#,
        person.id.0,
        now - SHOWN_FOR,
        MOST_SHOWN,
    );
    let lines = rows.fetch_all(conn).await?.into_iter().map(|row| {
        let name = quote(&row.name);
        let status = match row.done_at {
            Some(at) => {
                phrase!(reminder_for_contact_done, name, time = when::show(at, person.zone))
            }
            None if row.is_sent => phrase!(reminder_for_contact_sent, name),
            None => phrase!(reminder_for_contact_unsent, name),
        };
        (status, Text::marked(row.text, row.untrusted))
    });
    Ok(lines.collect())
}

#[derive(Serialize, Deserialize)]
pub struct Reported(ReminderId);

impl Reversal for Reported {
    fn tag() -> &'static str {
        "reported_done"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        sqlx::query!("update sent_reminders set done_at = null where reminder_id = $1", self.0.0)
            .execute(&mut **scope.conn)
            .await?;
        Ok(Undone::Now(Text::trusted(phrase!(reminder_report_undone))))
    }
}
