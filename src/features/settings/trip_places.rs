//! The town of a trip. A zone alone would put a visitor to Boston in New York.

use chrono::{DateTime, Utc};

use crate::{
    base::{Person, clip, one_line},
    db::Conn,
};

const LONGEST_TOWN: usize = 100;

/// Does nothing unless the person is on a trip.
pub(super) async fn set(
    conn: &mut Conn,
    person: &Person,
    town: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    let Some(trip) = person.trip else { return Ok(()) };
    sqlx::query!(
        "with past as (delete from trip_places where person_id = $1 and until < $5)
         insert into trip_places values ($1, $2, $3, $4)
         on conflict (person_id, zone, until) do update set town = excluded.town",
        person.id.0,
        person.zone.name(),
        trip.until,
        clip(&one_line(town), LONGEST_TOWN),
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The town of the trip that the person is on, if they named one.
pub async fn current(conn: &mut Conn, person: &Person) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar!(
        "select town from trip_places where person_id = $1 and zone = $2 and until = $3",
        person.id.0,
        person.zone.name(),
        person.trip.map(|trip| trip.until),
    )
    .fetch_optional(conn)
    .await
}
