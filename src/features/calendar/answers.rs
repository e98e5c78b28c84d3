//! The answers that a person gave to invitations by text, which no sender can forge.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use crate::{
    base::{Person, PersonId},
    connectors::calendar::{AgendaEntry, Event, Extent, Rsvp, Span},
    db::Conn,
};

struct Given {
    calendar: String,
    item: String,
    starts_at: DateTime<Utc>,
    is_series: bool,
    is_coming: bool,
}

impl Given {
    /// It holds only for the time that was agreed to, since the sender can move the event.
    fn covers(&self, event: &Event, zone: Tz) -> bool {
        let Span::Timed { start, .. } = event.span else { return false };
        let hour = |time: DateTime<Utc>| time.with_timezone(&zone).time();
        (&self.calendar, &self.item) == (&event.key.calendar, &event.key.item)
            && (start == self.starts_at || (self.is_series && hour(start) == hour(self.starts_at)))
    }
}

/// Also drops the answers to single events that are over.
pub async fn note(
    conn: &mut Conn,
    person: PersonId,
    (event, extent): (&Event, Extent),
    answer: Rsvp,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    let Span::Timed { start, .. } = event.span else { return Ok(()) };
    sqlx::query!(
        "with past as (delete from invitation_answers where person_id = $1 and not is_series
                         and starts_at < $7::timestamptz - interval '1 day')
         insert into invitation_answers (person_id, calendar, item, starts_at, is_series, is_coming)
         values ($1, $2, $3, $4, $5, $6)",
        person.0,
        event.key.calendar,
        event.key.item,
        start,
        extent == Extent::Series && event.repeats(),
        answer != Rsvp::Decline,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Marks as chosen the events to which the person's last answer was yes or maybe.
pub async fn mark_accepted(
    conn: &mut Conn,
    person: &Person,
    entries: &mut [AgendaEntry],
) -> sqlx::Result<()> {
    let answers = sqlx::query_as!(
        Given,
        "select calendar, item, starts_at, is_series, is_coming from invitation_answers
         where person_id = $1 order by id desc",
        person.id.0
    )
    .fetch_all(conn)
    .await?;
    for AgendaEntry { event, .. } in entries {
        let last = answers.iter().find(|it| it.covers(event, person.zone));
        event.chosen |= last.is_some_and(|it| it.is_coming);
    }
    Ok(())
}
