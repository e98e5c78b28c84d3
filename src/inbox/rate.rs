//! The per-person rate limit. It lives in their row, so it holds across copies and restarts.

use std::num::NonZeroU32;

use chrono::{DateTime, TimeDelta, Utc};

use crate::store::senders::Allowance;

const WINDOW: TimeDelta = TimeDelta::minutes(1);

pub enum Pace {
    Fine,
    /// Over the limit, and not yet told.
    TooFast,
    StillTooFast,
}

/// Counts one text. Each uses a share of the minute, so a whole minute's worth may come at once.
pub fn count(
    before: Allowance,
    default_limit: NonZeroU32,
    now: DateTime<Utc>,
) -> (Pace, Allowance) {
    let limit = before.per_minute.unwrap_or(default_limit.get().try_into().unwrap_or(i32::MAX));
    // A flood is warned once: the warning stands until the whole allowance is back.
    let in_use_until = before.refilled_at.filter(|&at| at > now);
    let warned = before.warned && in_use_until.is_some();
    let refilled_at = in_use_until.unwrap_or(now) + WINDOW / limit;

    match refilled_at - now <= WINDOW {
        true => (Pace::Fine, Allowance { refilled_at: Some(refilled_at), warned, ..before }),
        false if warned => (Pace::StillTooFast, before),
        false => (Pace::TooFast, Allowance { warned: true, ..before }),
    }
}
