//! Someone who may text, and their conversations.

use chrono_tz::Tz;

use super::{MessageId, PersonId, ReminderId, ThreadId};

#[derive(Debug, Clone)]
pub struct Person {
    pub id: PersonId,
    pub name: Option<String>,
    /// Where they are now.
    pub zone: Tz,
    /// False while the zone is only our guess.
    pub zone_stated: bool,
    pub blocked: bool,
}

#[derive(Debug, Clone)]
pub struct Thread {
    pub id: ThreadId,
    /// The N of `@agentN`.
    pub number: i32,
    /// Whether every change asks first.
    pub safe: bool,
    /// The reminders last listed, in the order shown.
    pub last_list: Vec<ReminderId>,
    pub summary: Option<String>,
    pub summarised_through: MessageId,
    pub summary_epoch: i32,
}

impl Thread {
    /// The number of the thread that untagged texts go to.
    pub const MAIN: i32 = 0;
}
