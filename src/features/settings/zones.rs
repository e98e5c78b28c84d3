//! Sets where a person is, for good or for a trip.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use crate::{
    base::{Text, Trip, Words},
    engine::tool::{ActionError, ActionResult, Reversal, Scope, Undone},
    features::reminders::{Whereabouts, list_moved, relocate},
    when,
};

/// Sets the zone for good, which also ends a trip.
pub async fn set(scope: &mut Scope<'_>, zone: Tz) -> ActionResult<Text> {
    let there = when::show(scope.now, zone);
    let receipt = phrase!(settings_zone_set, clock = when::zone_name(zone), time = there);
    go(scope, Whereabouts { zone, stated: true, trip: None }, receipt).await
}

/// Sets the zone until `until`, when [`come_home`] sets it back.
pub async fn travel(scope: &mut Scope<'_>, zone: Tz, until: DateTime<Utc>) -> ActionResult<Text> {
    if until <= scope.now {
        return Err(ActionError::refused(phrase!(settings_trip_over)));
    }
    let home = scope.person.trip.map_or(scope.person.zone, |trip| trip.home);
    if zone == home {
        return set(scope, zone).await;
    }
    let receipt = phrase!(
        settings_trip_set,
        clock = when::zone_name(zone),
        end = when::show_end(until, zone),
        home = when::zone_name(home),
    );
    let trip = Some(Trip { home, until });
    go(scope, Whereabouts { zone, stated: scope.person.zone_stated, trip }, receipt).await
}

async fn go(scope: &mut Scope<'_>, to: Whereabouts, receipt: Words) -> ActionResult<Text> {
    let before = ZoneBefore(Whereabouts::of(scope.person));
    let is_coming_home = before.0.trip.is_some_and(|trip| trip.home == to.zone);
    let left = (!is_coming_home).then_some(before.0.zone);
    let moved = relocate(scope.conn, scope.person, to, scope.now).await?;
    let receipt = scope.record(Text::trusted(receipt), before).await?;
    Ok(Text::join([receipt, list_moved(scope, moved, left).await?], "\n"))
}

#[derive(Serialize, Deserialize)]
pub struct ZoneBefore(Whereabouts);

impl Reversal for ZoneBefore {
    fn tag() -> &'static str {
        "zone"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        let moved = relocate(scope.conn, scope.person, self.0, scope.now).await?;
        let here = Text::trusted(phrase!(settings_zone_back, clock = when::zone_name(self.0.zone)));
        Ok(Undone::Now(Text::join([here, list_moved(scope, moved, None).await?], "\n")))
    }
}
