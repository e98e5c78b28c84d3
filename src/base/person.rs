//! Someone who may text, and their conversations.

use chrono::{DateTime, NaiveTime, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::ids::{MessageId, PersonId, ThreadId};

#[derive(Debug, Clone)]
pub struct Person {
    pub id: PersonId,
    pub name: Option<String>,
    /// Whether the name came from outsiders' text.
    pub name_untrusted: bool,
    /// Where they are now.
    pub zone: Tz,
    /// False while the zone is only our guess.
    pub zone_stated: bool,
    pub trip: Option<Trip>,
    pub quiet: Option<QuietHours>,
    /// Whether they have had their first answer.
    pub welcomed: bool,
    pub blocked: bool,
    /// Blocked, or no longer allowed to text. Nothing that they scheduled happens meanwhile.
    pub held: bool,
}

/// A stay in another zone, after which the person's zone is `home` again.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Trip {
    pub home: Tz,
    pub until: DateTime<Utc>,
}

/// A stretch of each day on the person's clock. It may span midnight.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct QuietHours {
    pub from: NaiveTime,
    pub until: NaiveTime,
}

impl QuietHours {
    pub fn contains(&self, time: NaiveTime) -> bool {
        match self.from < self.until {
            true => self.from <= time && time < self.until,
            false => self.from <= time || time < self.until,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Thread {
    pub id: ThreadId,
    pub person: PersonId,
    /// The N of `@agentN`.
    pub number: i32,
    /// The name of its primary agent.
    pub agent: String,
    /// Whether every change asks first.
    pub safe: bool,
    /// What `/subagents` was last set to.
    pub delegation: Option<bool>,
    /// Until when a command waits for the answer to its question.
    pub dialogue_until: Option<DateTime<Utc>>,
    /// The ids of the numbered list that was last shown, in its order.
    pub last_list: Vec<i64>,
    pub summary: Option<String>,
    pub summarised_through: MessageId,
    pub summary_epoch: i32,
    /// False for a thread that a tag has started, until its first reply has said so.
    pub announced: bool,
}

impl Thread {
    /// The number of the thread that untagged texts go to.
    pub const MAIN: i32 = 0;

    pub fn is_in_dialogue(&self, now: DateTime<Utc>) -> bool {
        self.dialogue_until.is_some_and(|until| until > now)
    }

    /// Where the `/subagents` switch stands.
    pub fn delegates(&self, by_default: bool) -> bool {
        self.delegation.unwrap_or(by_default)
    }
}
