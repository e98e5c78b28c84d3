//! Tells a person which time zone is assumed, at most once a day.

use chrono::{DateTime, TimeDelta, Utc};

use super::store;
use crate::{
    base::{Person, Text},
    db::Conn,
    engine::tool::Scope,
    when,
};

const GUESS_GAP: TimeDelta = TimeDelta::days(1);

/// Says which zone is assumed. Empty if the person has said where they are.
pub async fn guess(conn: &mut Conn, person: &Person, now: DateTime<Utc>) -> sqlx::Result<Text> {
    guess_unless_since(conn, person, now, now).await
}

/// The same, for someone who has been told before. Empty unless that was a day ago.
pub async fn guess_again(scope: &mut Scope<'_>) -> sqlx::Result<Text> {
    if !scope.person.welcomed {
        return Ok(Text::default());
    }
    guess_unless_since(scope.conn, scope.person, scope.now - GUESS_GAP, scope.now).await
}

async fn guess_unless_since(
    conn: &mut Conn,
    person: &Person,
    since: DateTime<Utc>,
    now: DateTime<Utc>,
) -> sqlx::Result<Text> {
    let is_a_guess = !person.zone_stated && person.trip.is_none();
    if !is_a_guess || !store::note_zone_guess(conn, person.id, since, now).await? {
        return Ok(Text::default());
    }
    let assumed = when::zone_name(person.zone);
    Ok(Text::trusted(format!("I guess you are on {assumed}. Text your city to change it.")))
}
