//! Daily spending against the caps, per person and in total. Days are UTC days.

use chrono::{DateTime, Days, NaiveDate, NaiveTime, Utc};

use super::{
    budgets, ledger,
    rules::{self, Reached},
    usage,
};
use crate::{
    base::{Address, Cap, Money, PersonId, config::BudgetSettings},
    channels::Billing,
    db::Conn,
};

/// When the daily caps next reset.
pub fn renewal(now: DateTime<Utc>) -> DateTime<Utc> {
    (now.date_naive() + Days::new(1)).and_time(NaiveTime::MIN).and_utc()
}

pub async fn daily_cap(
    conn: &mut Conn,
    settings: &BudgetSettings,
    person: PersonId,
) -> sqlx::Result<Money> {
    Ok(rules::daily_cap(settings, usage::daily_budget(conn, person).await?))
}

/// What people have spent beyond their own caps, all together.
pub(super) async fn overspent(
    conn: &mut Conn,
    settings: &BudgetSettings,
    day: NaiveDate,
) -> sqlx::Result<Money> {
    let spenders = budgets::spenders(conn, day).await?.into_iter();
    Ok(spenders
        .map(|it| rules::overspent(it.spent, rules::daily_cap(settings, it.own_limit)))
        .sum())
}

/// Whether the cap that everyone shares is used up.
pub async fn is_shared_cap_reached(
    conn: &mut Conn,
    settings: &BudgetSettings,
    day: NaiveDate,
) -> sqlx::Result<bool> {
    let spent = usage::total(conn, day).await?;
    Ok(spent >= settings.total_daily
        && spent - overspent(conn, settings, day).await? >= settings.total_daily)
}

/// The cap, if any, that leaves `payer` no room for another text to `to`. Texts that wait in the
/// outbox count, or an outage would let any number of them pile up.
pub async fn cap_on_texts(
    conn: &mut Conn,
    settings: &BudgetSettings,
    payer: PersonId,
    to: &Address,
    day: NaiveDate,
) -> sqlx::Result<Option<Reached>> {
    let today = budgets::texter(conn, payer, to, day).await?;
    // Other channels are free, unless their texts are going out by SMS instead.
    if to.channel().capabilities().billing == Billing::Free && today.spent_on_texts == Money(0) {
        return Ok(None);
    }
    let own_cap = rules::daily_cap(settings, today.own_limit);
    if today.spent + today.queued >= own_cap {
        return Ok(Some(Reached { cap: Cap::Person, amount: own_cap }));
    }
    let is_reached = is_shared_cap_reached(conn, settings, day).await?;
    Ok(is_reached.then_some(Reached { cap: Cap::Total, amount: settings.total_daily }))
}

/// Call it before erasing a person, so that they go on counting toward the shared cap only up to
/// their own.
pub async fn close_account(
    conn: &mut Conn,
    settings: &BudgetSettings,
    person: PersonId,
    day: NaiveDate,
) -> sqlx::Result<()> {
    let used = usage::summed(conn, usage::By::Day, Some(person), day, day).await?;
    let spent = used.iter().map(|it| it.cost).sum();
    match rules::overspent(spent, daily_cap(conn, settings, person).await?) {
        Money(0) => Ok(()),
        amount => ledger::add_overspent(conn, day, amount).await,
    }
}
