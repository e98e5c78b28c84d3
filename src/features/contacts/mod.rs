//! People who have agreed to reach each other.

mod actions;
mod commands;
mod tools;

use self::{
    actions::{ContactBefore, SentReminder},
    commands::ManageContacts,
    tools::RemindContact,
};
use crate::{
    engine::{Abilities, Toolset, tool::UndoHandler},
    features::{Feature, reminders::SCHEDULER},
    http::Site,
};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![Toolset::of(&SCHEDULER).with(RemindContact)],
            commands: vec![&ManageContacts],
            undo: vec![UndoHandler::of::<ContactBefore>(), UndoHandler::of::<SentReminder>()],
            ..Abilities::default()
        },
        site: Site::default(),
    }
}
