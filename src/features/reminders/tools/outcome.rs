//! What the scheduler's tools share.

use crate::{
    base::{Text, clip},
    engine::tool::{ActionError, ActionResult, Fate, Mention, Outcome, Scope},
    features::reminders::{
        store::{self, ReminderId},
        wording,
    },
};

/// Of a reminder's text where the next prompt names it, in characters.
const LONGEST_TITLE: usize = 80;

/// A prompt such as "Each Monday, review…" would otherwise multiply every time that it ran.
pub(super) fn already_scheduled() -> ActionError {
    ActionError::refused("This task is already scheduled and cannot schedule more. Do it now.")
}

pub(super) fn key(id: ReminderId) -> String {
    format!("reminder {id}")
}

/// The outcome of setting or changing a reminder, which keeps its id for the next text.
pub(super) async fn outcome(
    scope: &mut Scope<'_>,
    id: ReminderId,
    receipt: Text,
    fate: Fate,
) -> ActionResult<Outcome> {
    let found = store::find(scope.conn, scope.person.id, id).await?;
    let mention = found.map(|it| Mention {
        handle: format!("reminder id {id}, {}", wording::timing(&it, scope.person.zone)),
        title: Text::marked(clip(&it.text, LONGEST_TITLE), it.untrusted),
    });
    let mentions = Vec::from_iter(mention);
    Ok(Outcome { mentions, ..Outcome::receipt(receipt).about(key(id), fate) })
}
