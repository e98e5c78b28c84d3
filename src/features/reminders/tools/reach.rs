//! Warns, when a reminder is set or moved, that WhatsApp may not let it through.

use crate::{
    base::Text,
    engine::{
        outbox,
        reply::PartKind,
        run::Work,
        tool::{ActionResult, Outcome, Scope},
    },
    features::reminders::store::{self, ReminderId, ReminderState},
};

/// `outcome`, with the warning if the reminder needs it.
pub async fn warned(
    work: &Work,
    scope: &mut Scope<'_>,
    id: ReminderId,
    outcome: Outcome,
) -> ActionResult<Outcome> {
    // Whoever writes on another channel can be reached on it.
    if work.run.address.channel().capabilities().reply_window.is_none() {
        return Ok(outcome);
    }
    let (person, channels) = (scope.person.id, &work.services.channels);
    let found = store::find(scope.conn, person, id).await?;
    let Some(reminder) = found.filter(|it| it.state == ReminderState::Live) else {
        return Ok(outcome);
    };
    let ahead = (!reminder.schedule.repeats()).then(|| reminder.next_at - scope.said_at);
    let warning = outbox::window_warning(scope.conn, channels, person, &reminder.address, ahead);
    Ok(outcome.showing(PartKind::Notice, Text::trusted(warning.await?.unwrap_or_default())))
}
