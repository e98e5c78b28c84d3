//! The per-person rate limit. A text over it waits its turn, and is refused only when many wait
//! already. The count lives in the person's row, so it holds across copies and restarts.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

use super::senders::{self, Allowance};
use crate::{
    base::{PersonId, RunKind, config::Config},
    db::Conn,
};

const WINDOW: TimeDelta = TimeDelta::minutes(1);
pub const MOST_WAITING: i32 = 200;
/// Commands are counted apart, so no flood of texts delays one. Nobody types this many a minute.
const LEAST_COMMANDS_A_MINUTE: i32 = 60;

#[derive(Clone, Copy, Default)]
pub struct Turn {
    pub wait: Duration,
    /// How many others the limit is holding back.
    pub behind: i32,
}

/// Texts a minute.
pub fn limit(config: &Config, allowance: &Allowance) -> i32 {
    let default = config.rate_limit_per_minute.get().try_into().unwrap_or(i32::MAX);
    allowance.per_minute.unwrap_or(default)
}

/// Counts one text, unless too many are waiting. A whole minute's allowance may be used in one
/// burst.
pub async fn take_turn(
    conn: &mut Conn,
    config: &Config,
    (person, kind): (PersonId, RunKind),
    allowance: &mut Allowance,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<Turn>> {
    let is_command = matches!(kind, RunKind::Command | RunKind::Approval);
    let limit = limit(config, allowance);
    let (limit, refilled_at) = match is_command {
        true => (limit.max(LEAST_COMMANDS_A_MINUTE), &mut allowance.commands_refilled_at),
        false => (limit, &mut allowance.refilled_at),
    };
    let share = WINDOW / limit;
    let mut in_use = refilled_at.map_or(TimeDelta::zero(), |at| at.max(now) - now) + share;
    let mut behind = 0;
    if in_use > WINDOW {
        behind = senders::held_back(conn, person, is_command).await?;
        if behind >= MOST_WAITING {
            return Ok(None);
        }
        // Texts that were cancelled, or answered together with another, give their turns back.
        in_use = in_use.min(WINDOW + share * (behind + 1));
    }
    *refilled_at = Some(now + in_use);
    Ok(Some(Turn { wait: (in_use - WINDOW).to_std().unwrap_or_default(), behind }))
}
