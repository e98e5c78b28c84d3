//! What may be spent. These are plain functions of amounts, with no database and no clock.

use serde::{Deserialize, Serialize};

use super::budgets::Balance;
use crate::base::{
    Cap, Money,
    config::{BudgetSettings, DEFAULT_DAILY_BUDGET},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reached {
    pub cap: Cap,
    pub amount: Money,
}

/// A cap, and how much of it is used.
#[derive(Debug, Clone, Copy)]
pub struct Account {
    pub cap: Cap,
    pub limit: Money,
    pub balance: Balance,
}

impl Account {
    fn room(&self) -> Money {
        // Below zero if Postgres crashed and lost a hold whose call was then recorded.
        self.limit - self.balance.spent - self.balance.held.max(Money(0))
    }

    /// A hold that has outlived its call belongs to a copy that died. It counts as spent, since the
    /// provider has probably billed it.
    fn is_used_up(&self) -> bool {
        self.balance.spent >= self.limit || (self.room() <= Money(0) && !self.balance.in_flight)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    /// The call may start. `room` is what was left under the tightest cap.
    Start {
        room: Money,
    },
    /// Calls in flight hold the rest of a cap, and may turn out cheaper.
    Wait,
    Refuse(Reached),
}

/// Whether a model call may start. A refusal names the first account that is used up.
pub fn rule_on_call(accounts: &[Account]) -> Ruling {
    if let Some(account) = accounts.iter().find(|account| account.is_used_up()) {
        return Ruling::Refuse(Reached { cap: account.cap, amount: account.limit });
    }
    match accounts.iter().map(Account::room).min().unwrap_or(Money(i64::MAX)) {
        room if room > Money(0) => Ruling::Start { room },
        _ => Ruling::Wait,
    }
}

/// A person's daily cap, given the limit that the operator may have set for them.
pub fn daily_cap(settings: &BudgetSettings, own_limit: Option<Money>) -> Money {
    own_limit.unwrap_or(settings.daily)
}

/// The part of a person's spending that does not count toward the shared cap.
pub fn overspent(spent: Money, cap: Money) -> Money {
    (spent - cap).max(Money(0))
}

/// What one repeating text costs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Repeat {
    pub busiest_day: Money,
    pub average_day: Money,
    /// It comes more often than hourly, and so pauses at a cap.
    pub is_frequent: bool,
    /// It was set from an outsider's words, such as a mail.
    pub is_untrusted: bool,
}

/// Why a repeating text is refused.
#[derive(Debug, PartialEq, Eq)]
pub enum TooExpensive {
    Alone { cost: Money, cap: Money },
    Together { cost: Money, cap: Money },
    FromOutside { cost: Money, cap: Money },
}

/// Whether someone who pays for `others` may also pay for `new`.
pub fn rule_on_repeat(new: Repeat, others: &[Repeat], cap: Money) -> Result<(), TooExpensive> {
    // A cap of 0 turns models off, which must not rule out a daily text.
    let cap = if cap == Money(0) && !new.is_frequent { DEFAULT_DAILY_BUDGET } else { cap };
    if new.busiest_day == Money(0) {
        return Ok(());
    }
    if new.busiest_day * 3 > cap {
        return Err(TooExpensive::Alone { cost: new.busiest_day, cap });
    }
    if new.is_frequent {
        return Ok(());
    }
    // These keep firing at the cap, so together they must fit under it.
    let steady = || others.iter().chain([&new]).filter(|repeat| !repeat.is_frequent);
    let cost = steady().map(|repeat| repeat.average_day).sum();
    if cost > cap {
        return Err(TooExpensive::Together { cost, cap });
    }
    let cost: Money = steady().filter(|it| it.is_untrusted).map(|it| it.average_day).sum();
    if new.is_untrusted && cost * 3 > cap {
        return Err(TooExpensive::FromOutside { cost, cap });
    }
    Ok(())
}
