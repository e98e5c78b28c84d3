//! What a form sends, and what the page then says. A form that is turned down comes back with all
//! that was typed into it.

use serde::Deserialize;

use crate::{base::Text, engine::tool::ActionError};

/// The fields of every form. None is named after a property of a DOM form, which it would hide.
#[derive(Deserialize)]
pub struct Submission {
    pub intent: Intent,
    /// The reminder, item or fact that it is about.
    #[serde(default)]
    pub entry: i64,
    /// The version of the data that the form showed.
    #[serde(default)]
    pub seen: String,
    #[serde(default, deserialize_with = "with_plain_line_ends")]
    pub text: String,
    #[serde(default)]
    pub when: String,
    #[serde(default)]
    pub list: String,
    #[serde(default)]
    pub ticked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    Add,
    Save,
    Pause,
    Resume,
    Delete,
    ClearTicked,
}

fn with_plain_line_ends<'de, D: serde::Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    String::deserialize(field).map(|text| text.replace("\r\n", "\n"))
}

#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("the form was drawn from older data")]
    Stale,
    #[error(transparent)]
    Action(#[from] ActionError),
}

impl Rejection {
    pub fn not_offered() -> Self {
        ActionError::refused("That cannot be done on this page.").into()
    }
}

impl From<sqlx::Error> for Rejection {
    fn from(error: sqlx::Error) -> Self {
        Self::Action(error.into())
    }
}

/// The outcome of the form that led to this page.
pub enum Feedback {
    None,
    Done(Text),
    Stale(Submission),
    Refused(Submission, String),
}

/// What a form's fields hold.
#[derive(Default)]
pub struct Fields {
    pub text: String,
    pub when: String,
    pub list: String,
    /// Why these values were turned down.
    pub fault: Option<String>,
}

impl Feedback {
    /// The refused values, if they came from the form for `entry`, or for a new one with `None`.
    pub fn refused(&self, entry: Option<i64>) -> Option<Fields> {
        let Self::Refused(form, reason) = self else { return None };
        let source = (form.intent != Intent::Add).then_some(form.entry);
        (source == entry).then(|| Fields {
            text: form.text.clone(),
            when: form.when.clone(),
            list: form.list.clone(),
            fault: Some(reason.clone()),
        })
    }
}
