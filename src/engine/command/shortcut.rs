//! What a shortcut is: an everyday request that code is sure of, and so needs no model.

use std::{any::Any, fmt::Debug};

use async_trait::async_trait;
use serde_json::Value;

use super::words::{Sent, Typed};
use crate::{
    base,
    engine::{run::Work, tool::AnyTool},
};

/// Matches a text without seeing the conversation. Must be fast, as it runs on every text.
pub type Recognise = fn(Typed<'_>, Sent) -> Option<Box<dyn AnyShortcut>>;

pub trait Shortcut: Any + Debug + Send + Sync {
    fn meaning(&self) -> Meaning;

    /// `None` if the conversation makes the text ambiguous. A model then gets it.
    fn resolve(
        &self,
        work: &Work,
    ) -> impl Future<Output = anyhow::Result<Option<ShortcutAction>>> + Send;

    /// What to do if the text went to a model after all, and the model failed.
    fn fallback(&self) -> Option<ShortcutAction> {
        None
    }
}

/// A [`Shortcut`] of whatever type.
#[async_trait]
pub trait AnyShortcut: Any + Debug + Send + Sync {
    fn meaning(&self) -> Meaning;
    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>>;
    fn fallback(&self) -> Option<ShortcutAction>;
}

#[async_trait]
impl<T: Shortcut> AnyShortcut for T {
    fn meaning(&self) -> Meaning {
        Shortcut::meaning(self)
    }

    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        Shortcut::resolve(self, work).await
    }

    fn fallback(&self) -> Option<ShortcutAction> {
        Shortcut::fallback(self)
    }
}

/// What a shortcut does, once resolved against the conversation.
pub enum ShortcutAction {
    Call(&'static dyn AnyTool, Value),
    /// One call for each of several things.
    Calls(&'static dyn AnyTool, Vec<Value>),
    Say(base::Words),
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
    /// As `Likely`, but never sent to the last thread, as other threads must see what it stores.
    ForEveryThread,
    /// It depends on the answer to the text before it.
    RefersBack,
    /// As `RefersBack`, and it may amend a text that a model is still reading: "no, 4".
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
