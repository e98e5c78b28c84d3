//! Where an entry stands in a run's journal, such as `step/2/turn/1/call/0`. Only this file knows
//! how a path is spelt.

use std::{borrow::Cow, fmt};

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct JournalPath(Cow<'static, str>);

impl JournalPath {
    /// The calls of a shortcut stand here, or below.
    pub const SHORTCUT: Self = Self::named("shortcut");

    pub const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    pub fn step(position: impl fmt::Display) -> Self {
        Self::named("step").child(position)
    }

    #[must_use]
    pub fn child(&self, name: impl fmt::Display) -> Self {
        Self(format!("{self}/{name}").into())
    }

    /// Holds all of an agent's turns.
    #[must_use]
    pub fn turns(&self) -> Self {
        self.child("turn")
    }

    /// The path of a turn's tool call.
    #[must_use]
    pub fn call(&self, index: usize) -> Self {
        self.child("call").child(index)
    }

    /// Where a call records that it is about to try an effect outside the database.
    #[must_use]
    pub fn intent(&self) -> Self {
        self.child("intent")
    }

    /// The call whose intent this is.
    pub fn intent_of(&self) -> Option<Self> {
        self.0.strip_suffix("/intent").map(|call| call.to_owned().into())
    }

    /// The turn that made this call, and the call's index in it.
    pub fn turn_and_index(&self) -> Option<(Self, usize)> {
        let (turn, index) = self.0.rsplit_once("/call/")?;
        Some((turn.to_owned().into(), index.parse().ok()?))
    }

    /// Whether this is `outer`, or stands anywhere below it.
    pub fn is_within(&self, outer: &Self) -> bool {
        self.0.strip_prefix(&*outer.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// Reads a path back from its column.
impl From<String> for JournalPath {
    fn from(stored: String) -> Self {
        Self(stored.into())
    }
}

impl fmt::Display for JournalPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
