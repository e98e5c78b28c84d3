mod actions;
mod admin;
mod admin_rows;
mod firing;
mod followed_up_mails;
mod page;
pub mod shortcuts;
mod store;
mod tools;
mod travel;
mod wording;

pub(crate) use actions::{
    change::restore,
    create::{NewReminder, create, make, next_time},
};
pub(crate) use admin::all;
pub(crate) use firing::keep_firing;
pub(crate) use followed_up_mails::{claim, prune};
pub(crate) use page::{preview, show, submit};
pub(crate) use shortcuts::{Shortcut, context::Context, recognise};
pub(crate) use store::{Reminder, ReminderKind, ReminderState, current, find, save, sent_by};
pub(crate) use tools::{
    change::{Delete, Update},
    create::Create,
    follow_up::{Finish, Snooze},
    list::{List, for_model},
    tools,
};
pub(crate) use travel::{Whereabouts, list_moved, relocate};
pub(crate) use wording::{line, timing};
