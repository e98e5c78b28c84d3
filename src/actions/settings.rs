//! A person's name and zone.

use chrono_tz::Tz;

use super::{ActionResult, Scope, bounded, quote, undo::Reversal};
use crate::{
    domain::Text,
    store::{people, reminders},
    when,
};

const LONGEST_NAME: usize = 80;

pub async fn set_name(scope: &mut Scope<'_>, name: &str) -> ActionResult<Text> {
    let name = bounded("name", name, LONGEST_NAME)?;
    people::set_name(scope.conn, scope.person.id, Some(&name)).await?;
    let receipt = Text::trusted(format!("Name set to {}.", quote(&name)));
    let before = scope.person.name.replace(name);
    Ok(scope.record(receipt, Reversal::Name(before)).await?)
}

pub async fn set_zone(scope: &mut Scope<'_>, zone: Tz) -> ActionResult<Text> {
    let before = Reversal::Zone { zone: scope.person.zone, stated: scope.person.zone_stated };
    move_to(scope, zone, true).await?;
    let there = when::show(scope.now, zone);
    let receipt = Text::trusted(format!("Time zone set to {zone}, where it is {there}."));
    Ok(scope.record(receipt, before).await?)
}

/// Changes the zone, and with it the reminders that follow the person.
pub(super) async fn move_to(scope: &mut Scope<'_>, zone: Tz, stated: bool) -> sqlx::Result<()> {
    people::set_zone(scope.conn, scope.person.id, zone, stated).await?;
    (scope.person.zone, scope.person.zone_stated) = (zone, stated);
    for mut reminder in reminders::current(scope.conn, scope.person.id).await? {
        if reminder.schedule.follows_person()
            && let Some(next_at) = reminder.schedule.next_after(scope.now, zone)
        {
            reminder.next_at = next_at;
            reminders::save(scope.conn, &reminder).await?;
        }
    }
    Ok(())
}
