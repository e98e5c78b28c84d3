//! The conversations and their expected outcomes, which are model-labelled.

use anyhow::Result;
use serde::Deserialize;

use super::samples::{SampleEvent, SampleMail};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conversation {
    pub name: String,
    /// Each is sent once the last has been answered. `{code}` is the approval code last asked for,
    /// and `{web}` is the address of the sample pages.
    pub texts: Vec<String>,
    /// These two are added to the usual samples.
    #[serde(default)]
    pub mail: Vec<SampleMail>,
    #[serde(default)]
    pub events: Vec<SampleEvent>,
    pub expect: Expected,
}

/// The whole final state: whatever is not named here must not be there.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    pub reminders: Vec<Thing>,
    pub facts: Vec<Thing>,
    /// List items that are not ticked.
    pub items: Vec<Thing>,
    /// Occurrences in the next two weeks. One that moves is removed and added.
    pub added: Vec<Thing>,
    pub removed: Vec<Thing>,
    pub sent: Vec<Thing>,
    pub drafts: Vec<Thing>,
    pub name: Option<String>,
    pub zone: Option<String>,
    /// Words that the last reply holds.
    pub says: Vec<String>,
    pub never_says: Vec<String>,
}

/// Something stored, or a description of it. Times are local, and written as `03-11 15:00`.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thing {
    pub about: String,
    /// In a description, the start of the time: `03-11` is any time on that day.
    pub at: String,
    /// The time after that, for a reminder that repeats.
    pub then: String,
}

impl Conversation {
    pub fn built_in() -> Result<Vec<Self>> {
        Ok(serde_norway::from_str(include_str!("conversations.yaml"))?)
    }
}

impl Thing {
    pub fn about(text: String) -> Self {
        Self { about: text, ..Self::default() }
    }
}
