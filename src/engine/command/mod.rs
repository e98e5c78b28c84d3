//! Slash commands and shortcuts: what is answered by code, with no model.

mod definition;
mod running;
mod shortcut;
pub(crate) mod shortcuts;
mod tags;
pub(crate) mod time_words;
pub(crate) mod typing;
pub(crate) mod words;

pub use definition::is_command;
pub(crate) use definition::{About, AnyCommand, Command};
pub use running::nearest;
pub(crate) use running::{read, run};
pub(crate) use shortcut::{AnyShortcut, Meaning, Recognise, Shortcut, ShortcutAction};
pub(crate) use tags::{excerpt, names, numbered, tags};
pub(crate) use time_words::{is_hour, mentions_time, opens_time, starts_time_word};
pub(crate) use typing::{after, first_word, nearest_of, not_loaded, typed_address};
pub(crate) use words::{Sent, Typed, asks_for_more};
