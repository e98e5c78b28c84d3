//! Threads, and all that was said in them.

mod background;
pub(crate) mod focus;
pub mod history;
pub(crate) mod media;
pub(crate) mod messages;
pub(crate) mod threads;
mod timed;
pub(crate) mod wording;

pub(crate) use background::Recent;
pub(crate) use history::{Past, Span};
pub(crate) use media::{File, Pending};
pub(crate) use messages::{NewMessage, Notes, Question, Row};
pub(crate) use threads::{LastWord, MOST_OPEN};
pub(crate) use timed::TimedMessage;
pub(crate) use wording::{STUB_OPENING, message_line, stub};
