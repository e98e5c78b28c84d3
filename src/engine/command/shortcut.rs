//! What a shortcut is: an everyday request that code is sure of, and so needs no model.

use std::{any::Any, fmt::Debug};

use async_trait::async_trait;
use serde_json::Value;

use super::words::{Sent, Words};
use crate::engine::{run::Work, tool::AnyTool};

/// Reads a text. It sees nothing of the conversation, and must be quick: every text goes through it.
pub type Recognise = fn(Words<'_>, Sent) -> Option<Box<dyn Shortcut>>;

#[async_trait]
pub trait Shortcut: Any + Debug + Send + Sync {
    fn meaning(&self) -> Meaning;

    /// `None` if the conversation so far leaves room for another meaning. A model then gets the text.
    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>>;

    /// What to do if the text went to a model after all, and the model failed.
    fn fallback(&self) -> Option<ShortcutAction> {
        None
    }
}

/// What a shortcut comes to in this thread, at this moment.
pub enum ShortcutAction {
    Call(&'static dyn AnyTool, Value),
    /// One call for each of several things.
    Calls(&'static dyn AnyTool, Vec<Value>),
    Say(String),
}

/// How far a shortcut's meaning depends on the conversation, which decides how it waits its turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// Code answers it in any conversation, and waits on no other service.
    Certain,
    /// As `Certain`, and later texts may refer to what it lists by number.
    NumberedList,
    /// Code answers it in most conversations.
    Likely,
    /// As `Likely`, and what it stores would be hidden from other threads if it followed one.
    ForEveryThread,
    /// It depends on the answer to the text before it.
    RefersBack,
    /// As `RefersBack`, and it may be the rest of a thought that a model is reading: "no, 4".
    Correction,
    /// It means something only as the answer to a question: "London".
    BareAnswer,
}

impl Meaning {
    pub fn needs_no_model(self) -> bool {
        matches!(self, Self::Certain | Self::NumberedList)
    }

    pub fn refers_back(self) -> bool {
        self == Self::RefersBack || !self.stands_alone()
    }

    pub fn stands_alone(self) -> bool {
        !matches!(self, Self::Correction | Self::BareAnswer)
    }

    /// Whether, with no tag, it goes to the thread that spoke last.
    pub fn follows_the_last_thread(self) -> bool {
        !matches!(self, Self::ForEveryThread | Self::BareAnswer)
    }
}
