//! A tool call's result: text for the model, and parts for the person's reply.

use serde::{Deserialize, Serialize};

use crate::{
    base::{Text, Trust},
    engine::reply::{PartKind, Reply},
};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// What the model is told. The gate puts the receipts in front of it.
    pub content: String,
    /// The mark that `content` gives to the step that reads it.
    pub mark: Trust,
    /// What code adds to the reply: receipts, a list word for word, a link.
    pub shown: Reply,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Mention>,
}

/// The thing that a call changed. Its receipt says all that is now true of that thing, so it
/// takes the place of the run's earlier receipts for it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub key: String,
    pub fate: Fate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Made,
    Changed,
    Removed,
}

/// Something that a call showed, so that a later step or the next text need not look it up again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mention {
    /// Its id and its time, in words that no outsider chose.
    pub handle: String,
    pub title: Text,
}

impl Outcome {
    /// Something that only the model reads.
    pub fn read(content: impl Into<String>, mark: Trust) -> Self {
        Self { content: content.into(), mark, ..Self::default() }
    }

    /// The same words for the model and for the person.
    pub fn listing(words: impl Into<String>) -> Self {
        let content = words.into();
        Self { shown: PartKind::List.saying(&content), content, ..Self::default() }
    }

    /// A committed change.
    pub fn receipt(receipt: Text) -> Self {
        Self { shown: PartKind::Receipt.of(receipt), ..Self::default() }
    }

    #[must_use]
    pub fn showing(mut self, kind: PartKind, text: Text) -> Self {
        self.shown.push(kind, text);
        self
    }

    #[must_use]
    pub fn about(self, key: impl Into<String>, fate: Fate) -> Self {
        Self { target: Some(Target { key: key.into(), fate }), ..self }
    }

    /// Tells the model its receipts, so that it can correct a mistake. A trusted step is not shown
    /// one that quotes untrusted text, or deleting a reminder made from a mail would mark it.
    pub fn tell_receipts(&mut self, step: &Trust) {
        let receipts = self.shown.only(|kind| *kind == PartKind::Receipt).render();
        if self.mark == Trust::Trusted && !receipts.body.is_empty() {
            let may_see = !receipts.untrusted || *step == Trust::Untrusted;
            self.content.insert_str(0, if may_see { &receipts.body } else { "Done." });
        }
    }
}

impl Mention {
    /// For a reader with this mark.
    pub fn line(&self, reader: &Trust) -> String {
        match self.title.untrusted && *reader != Trust::Untrusted {
            true => self.handle.clone(),
            false => format!("{}: {}", self.handle, self.title.body),
        }
    }
}
