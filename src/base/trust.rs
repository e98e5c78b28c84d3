//! The trust mark, and the effects that it limits.

use serde::{Deserialize, Serialize};

/// Whether outsiders' words have reached a step, or something that a step wrote.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    #[default]
    Trusted,
    /// Untrusted, but only through the output of this one MCP server.
    Server(String),
    Untrusted,
}

impl Trust {
    /// The mark of something made from both.
    #[must_use]
    pub fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Trusted, mark) | (mark, Self::Trusted) => mark.clone(),
            (one, other) if one == other => one.clone(),
            _ => Self::Untrusted,
        }
    }

    pub fn is_untrusted(&self) -> bool {
        *self != Self::Trusted
    }

    /// Reads the mark back from a row's `untrusted` column.
    pub fn stored(untrusted: bool) -> Self {
        if untrusted { Self::Untrusted } else { Self::Trusted }
    }
}

/// What a tool call does, which is all that the policy needs to know of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    /// Reads the person's data.
    Read,
    /// Adds this many plain reminders, list items, events without guests or pages without script.
    Add(u32),
    /// Changes or deletes this many things.
    Change(u32),
    /// Moves in time one entry that itself carries the untrusted mark.
    Move,
    /// Changes or deletes one event whose guests or organiser are told.
    ChangeWithGuests,
    /// Writes what steers later runs: memory, settings, a skill, a reminder that runs a prompt.
    Steer,
    /// Calls a tool of this MCP server that the operator has exempted.
    Exempt(String),
    /// Reaches others: mail, guests, any other MCP tool.
    Reach,
}

impl Effect {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Add(_) => "add",
            Self::Change(_) | Self::Move => "change",
            Self::Steer => "steer",
            Self::Exempt(_) => "exempt",
            Self::Reach | Self::ChangeWithGuests => "reach",
        }
    }

    /// How many existing things it changes or deletes.
    pub fn changes(&self) -> u32 {
        match self {
            Self::Change(count) => *count,
            Self::Move | Self::ChangeWithGuests => 1,
            Self::Read | Self::Add(_) | Self::Steer | Self::Exempt(_) | Self::Reach => 0,
        }
    }

    /// A call that sends something to others needs its own approval, so it cannot hide in a batch.
    pub fn may_share_a_question(&self) -> bool {
        !matches!(self, Self::Exempt(_) | Self::Reach)
    }
}
