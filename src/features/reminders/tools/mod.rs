//! The scheduler agent's tools. A model passes on the person's words, and code finds the time.

pub mod change;
pub mod create;
pub mod follow_up;
mod from_mail;
pub mod list;
mod reach;

use std::sync::Arc;

use self::{
    change::{Delete, Update},
    create::Create,
    follow_up::{Finish, Snooze},
    list::List,
};
use super::{store, wording};
use crate::{
    base::{ReminderId, Text, clip},
    engine::tool::{ActionError, ActionResult, AnyTool, Fate, Mention, Outcome, Scope},
};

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
    let found = store::find(scope.conn, scope.person.id, id).await?;
    let mention = found.map(|it| Mention {
        handle: format!("reminder id {id}, {}", wording::timing(&it, scope.person.zone)),
        title: Text::marked(clip(&it.text, LONGEST_TITLE), it.untrusted),
    });
    let mentions = Vec::from_iter(mention);
    Ok(Outcome { mentions, ..Outcome::receipt(receipt).about(key(id), fate) })
}
