//! Everyone's reminders, soonest first.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use utoipa::{IntoParams, ToSchema};

use crate::{
    db::Conn,
    http::admin::{Window, rows::choices},
    when::Schedule,
};

#[derive(Serialize, ToSchema)]
pub struct Reminder {
    pub id: i64,
    pub person_id: i64,
    pub person_name: Option<String>,
    pub thread_id: i64,
    pub address: String,
    /// Whether that address has opted out, so that nothing will arrive.
    pub opted_out: bool,
    /// `say` sends the text, and `prompt` runs it as a request.
    pub kind: String,
    pub text: String,
    /// In words, on the person's clock.
    pub schedule: String,
    pub repeats: bool,
    /// The person's.
    pub zone: String,
    /// `live`, `held`, `paused`, `done` or `deleted`. It is held while its person, or the contact
    /// who set it, is blocked or not allowed to text.
    pub state: String,
    /// It fires then only if it is `live`.
    pub next_at: DateTime<Utc>,
    pub untrusted: bool,
    /// The contact who set it.
    pub sender_id: Option<i64>,
    /// Raised by every change.
    pub version: i32,
    pub created_at: DateTime<Utc>,
}

choices!(State: Live, Held, Paused, Done, Deleted);

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReminderFilter {
    #[serde(skip)]
    id: Option<i64>,
    pub person: Option<i64>,
    /// Left out: `live` and `held`.
    #[param(inline)]
    pub state: Option<State>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &ReminderFilter,
    window: Window<(DateTime<Utc>, i64)>,
) -> sqlx::Result<Vec<Reminder>> {
    if let Some(state) = filter.state {
        return in_state(conn, filter, state, &window).await;
    }
    // Apart, because each state has its own index.
    let mut rows = in_state(conn, filter, State::Live, &window).await?;
    rows.extend(in_state(conn, filter, State::Held, &window).await?);
    rows.sort_by_key(|row| (row.next_at, row.id));
    rows.truncate(window.limit.try_into().unwrap_or_default());
    Ok(rows)
}

async fn in_state(
    conn: &mut Conn,
    filter: &ReminderFilter,
    state: State,
    window: &Window<(DateTime<Utc>, i64)>,
) -> sqlx::Result<Vec<Reminder>> {
    let (after_time, after_id) = window.after.unzip();
    sqlx::query!(
        r#"select it.id, person_id, name, thread_id, address, kind, text, zone, state, next_at,
                  schedule as "schedule: Json<Schedule>", untrusted, sender_id, version,
                  it.created_at,
                  exists(select from addresses known where known.address = it.address
                         and opted_out_at is not null) as "opted_out!"
           from reminders it join people on people.id = person_id
           where (it.id = $1 or $1 is null and state = $3) and ($2::bigint is null or person_id = $2)
             and ($4::timestamptz is null or (next_at, it.id) > ($4, $5))
           order by next_at, it.id limit $6"#,
        filter.id,
        filter.person,
        state as State,
        after_time,
        after_id,
        window.limit,
    )
    .map(|row| Reminder {
        id: row.id,
        person_id: row.person_id,
        person_name: row.name,
        thread_id: row.thread_id,
        address: row.address,
        opted_out: row.opted_out,
        kind: row.kind,
        text: row.text,
        schedule: row.schedule.describe(row.zone.parse().unwrap_or_default()),
        repeats: row.schedule.repeats(),
        zone: row.zone,
        state: row.state,
        next_at: row.next_at,
        untrusted: row.untrusted,
        sender_id: row.sender_id,
        version: row.version,
        created_at: row.created_at,
    })
    .fetch_all(conn)
    .await
}

/// A reminder in any state.
pub async fn get(conn: &mut Conn, id: i64) -> sqlx::Result<Reminder> {
    let filter = ReminderFilter { id: Some(id), ..ReminderFilter::default() };
    in_state(conn, &filter, State::Live, &Window::ONE).await?.pop().ok_or(sqlx::Error::RowNotFound)
}
