//! The scheduler agent's tools. A model passes on the person's words, and code finds the time.

mod change;
mod create;
mod follow_up;
mod list;
mod reach;

use std::sync::Arc;

pub use change::{Delete, Update};
pub use create::Create;
pub use follow_up::{Finish, Snooze};
pub use list::{List, for_model};

use super::{AnyTool, given};
use crate::actions::ActionError;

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
