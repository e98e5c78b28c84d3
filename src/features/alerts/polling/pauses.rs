//! Which accounts polling leaves alone, and until when. It is stored, so it binds every copy.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

use crate::{
    base::{AccountId, PersonId},
    db::Conn,
};

/// The pause starts at a minute and doubles this often, up to 32 minutes.
const MOST_DOUBLINGS: i32 = 5;
/// A longer pause would skip a turn, and a change to the calendar would be seen late.
const MOST_CALENDAR_DOUBLINGS: i32 = 1;
/// A wrong header must not end someone's alerts for good.
const LONGEST_ASKED: Duration = Duration::from_secs(24 * 3600);

pub struct Pause {
    pub account: AccountId,
    pub failures: i32,
    pub until: DateTime<Utc>,
}

impl Pause {
    /// `asked` is the service's own `Retry-After`.
    pub fn after(
        account: AccountId,
        is_calendar: bool,
        failures: i32,
        asked: Option<Duration>,
        now: DateTime<Utc>,
    ) -> Self {
        let most = if is_calendar { MOST_CALENDAR_DOUBLINGS } else { MOST_DOUBLINGS };
        let backoff = TimeDelta::minutes(1 << (failures - 1).clamp(0, most));
        let asked = TimeDelta::from_std(asked.unwrap_or_default().min(LONGEST_ASKED));
        Self { account, failures, until: now + backoff.max(asked.unwrap_or_default()) }
    }
}

pub async fn of_person(
    conn: &mut Conn,
    person: PersonId,
    is_calendar: bool,
) -> sqlx::Result<Vec<Pause>> {
    sqlx::query_as!(
        Pause,
        r#"select account_id as "account: _", failures, until from account_pauses
           where person_id = $1 and is_calendar = $2"#,
        person.0,
        is_calendar,
    )
    .fetch_all(conn)
    .await
}

/// `failure` is the reason and its time, for the operator.
pub async fn save(
    conn: &mut Conn,
    pause: &Pause,
    is_calendar: bool,
    failure: Option<(String, DateTime<Utc>)>,
) -> sqlx::Result<()> {
    let (reason, failed_at) = failure.unzip();
    sqlx::query!(
        "insert into account_pauses (account_id, is_calendar, person_id, failures, until, reason,
                                     failed_at)
         select id, $2, person_id, $3, $4, $5, $6 from accounts where id = $1
         on conflict (account_id, is_calendar) do update
         set failures = $3, until = $4, reason = $5, failed_at = $6",
        pause.account.0,
        is_calendar,
        pause.failures,
        pause.until,
        reason,
        failed_at,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn end(conn: &mut Conn, account: AccountId, is_calendar: bool) -> sqlx::Result<()> {
    sqlx::query!(
        "delete from account_pauses where account_id = $1 and is_calendar = $2",
        account.0,
        is_calendar,
    )
    .execute(conn)
    .await
    .map(drop)
}
