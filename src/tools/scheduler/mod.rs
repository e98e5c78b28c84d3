//! The scheduler agent's tools. A model passes on the person's words, and code finds the time.

mod change;
mod create;
mod follow_up;
mod from_mail;
mod list;
mod reach;

use std::sync::Arc;

use crate::{
    actions,
    base::{ReminderId, Text, clip},
    engine::tool::{ActionError, ActionResult, AnyTool, Fate, Mention, Outcome, Scope},
    store::reminders,
};

pub use change::{Delete, Update};
pub use create::Create;
pub use follow_up::{Finish, Snooze};
pub use list::{List, for_model};

/// Of a reminder's text where the next prompt names it, in characters.
const LONGEST_TITLE: usize = 80;

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![
        Arc::new(Create),
        Arc::new(List),
        Arc::new(Update),
        Arc::new(Delete),
        Arc::new(Snooze),
        Arc::new(Finish),
    ]
}

/// A prompt such as "Each Monday, review…" would otherwise multiply every time that it ran.
fn already_scheduled() -> ActionError {
    ActionError::refused("This task is already scheduled and cannot schedule more. Do it now.")
}

fn key(id: ReminderId) -> String {
    format!("reminder {id}")
}

/// The outcome of setting or changing a reminder, which keeps its id for the next text.
async fn outcome(
    scope: &mut Scope<'_>,
    id: ReminderId,
    receipt: Text,
    fate: Fate,
) -> ActionResult<Outcome> {
    let found = reminders::find(scope.conn, scope.person.id, id).await?;
    let mention = found.map(|it| Mention {
        handle: format!("reminder id {id}, {}", actions::reminders::timing(&it, scope.person.zone)),
        title: Text::marked(clip(&it.text, LONGEST_TITLE), it.untrusted),
    });
    let mentions = Vec::from_iter(mention);
    Ok(Outcome { mentions, ..Outcome::receipt(receipt).about(key(id), fate) })
}
