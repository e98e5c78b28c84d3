//! Reminders and scheduled tasks: setting, changing and firing them.

mod actions;
mod admin;
mod admin_rows;
mod buttons;
mod context;
mod firing;
mod followed_up_mails;
mod page;
mod sent;
pub mod shortcuts;
mod specialist;
mod store;
mod tools;
mod travel;
mod wording;

use self::{
    actions::RemindersBefore,
    page::RemindersPage,
    tools::{Delete, Finish, List, Snooze, Update},
};
use crate::{
    base::MessageKind,
    engine::{Abilities, Toolset, conversation::TimedMessage, people::Table, tool::UndoHandler},
    features::Feature,
    http::Site,
};

pub(crate) use actions::{
    create::{NewReminder, create, make},
    rows::next_time,
};
pub(crate) use followed_up_mails::{claim, prune};
pub(crate) use sent::note_sent;
pub(crate) use shortcuts::meaning::ReminderShortcut;
pub(crate) use specialist::SCHEDULER;
pub(crate) use store::{
    Reminder, ReminderId, ReminderKind, ReminderState, count_live, current, find, move_to_thread,
    save, sent_by,
};
pub(crate) use tools::create::Create;
pub(crate) use travel::{Whereabouts, list_moved, relocate};
pub(crate) use wording::{line, timing};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![
                Toolset::of(&SCHEDULER).with(Create).with(List).with(Update).with(Delete),
                Toolset::unlisted().with(Snooze).with(Finish),
            ],
            shortcuts: vec![shortcuts::recognise],
            undo: vec![UndoHandler::of::<RemindersBefore>(), UndoHandler::of::<sent::Reported>()],
            context: vec![|work, _| Box::pin(context::last_list(work))],
            withheld: vec![("reminder", |work, id| Box::pin(context::read_withheld(work, id)))],
            tables: vec![
                Table::of_person("reminders"),
                Table::of_person("sent_reminders"),
                Table::of_person("reminded_mails"),
                Table::of_person("followed_up_mails"),
            ],
            duties: vec![("reminders", |it| {
                Box::pin(async move { firing::keep_firing(&it).await })
            })],
            on_hold: vec![|conn, person, held| Box::pin(store::set_held(conn, person, held))],
            before_erasure: vec![|conn, person| Box::pin(sent::drop_quotes(conn, person))],
            timed_messages: vec![TimedMessage {
                kind: MessageKind::Reminder,
                speaker: "Reminder sent",
                heading: wording::heading,
                buttons: buttons::labels,
            }],
            ..Abilities::default()
        },
        site: Site {
            admin: vec![admin::all],
            console: vec![include_str!("console.js")],
            live_pages: vec![&RemindersPage],
            ..Site::default()
        },
    }
}
