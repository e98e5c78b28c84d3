//! People who have agreed to reach each other.

mod actions;
mod admin;
mod commands;
mod invitations;
mod joining;
mod shortcuts;
mod tools;

use self::{
    actions::{ContactBefore, SentReminder},
    commands::ManageContacts,
    joining::{Accept, AddContact},
    tools::{MessageContact, RemindContact, ShareList},
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::{Feature, memory::MEMORY, reminders::SCHEDULER},
    http::Site,
};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![
                Toolset::of(&SCHEDULER).with(RemindContact).with(MessageContact),
                Toolset::of(&MEMORY).with(ShareList),
                Toolset::unlisted().with(AddContact).with(Accept),
            ],
            shortcuts: vec![shortcuts::recognise],
            tables: vec![Table::of_person("invitations").only_talk()],
            commands: vec![&ManageContacts],
            undo: vec![UndoHandler::of::<ContactBefore>(), UndoHandler::of::<SentReminder>()],
            ..Abilities::default()
        },
        site: Site {
            admin: vec![admin::all],
            console: vec![include_str!("console.js")],
            ..Site::default()
        },
    }
}
