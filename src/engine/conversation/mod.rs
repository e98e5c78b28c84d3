mod background;
pub(crate) mod focus;
pub mod history;
pub(crate) mod media;
pub(crate) mod messages;
pub(crate) mod threads;
mod wording;

pub(crate) use background::{Background, Reading};
pub(crate) use history::{Past, Span};
pub(crate) use media::{File, Pending};
pub(crate) use messages::{NewMessage, Notes, Question, Row};
pub(crate) use threads::LastWord;
pub(crate) use wording::{message_line, name_line};
