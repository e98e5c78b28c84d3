//! Who may text, from where and how much. These changes are the operator's alone, so they are not
//! recorded for "undo", by which a person could lift their own limits.

use std::num::NonZeroU16;

use super::store;
use crate::{
    base::{Address, Money, Person, Text},
    engine::{
        people::{self, addresses, held},
        tool::{ActionError, ActionResult, Scope},
    },
};

const MOST_ADDRESSES: usize = 20;
const HIGHEST_BUDGET_USD: f64 = 1e6;

pub async fn set_blocked(scope: &mut Scope<'_>, blocked: bool) -> ActionResult<Text> {
    store::set_blocked(scope.conn, scope.person.id, blocked).await?;
    scope.person.blocked = blocked;
    held::review(scope).await?;
    Ok(Text::trusted(if blocked { "Blocked." } else { "Unblocked." }))
}

/// `None` puts them back on the default.
pub async fn set_rate_limit(
    scope: &mut Scope<'_>,
    limit: Option<NonZeroU16>,
) -> ActionResult<Text> {
    store::set_rate_limit(scope.conn, scope.person.id, limit.map(|it| it.get().into())).await?;
    let limit = limit.map_or("the default".into(), |limit| format!("{limit} a minute"));
    Ok(Text::trusted(format!("Rate limit set to {limit}.")))
}

/// `None` puts them back on the default.
pub async fn set_budget(scope: &mut Scope<'_>, dollars: Option<f64>) -> ActionResult<Text> {
    if dollars.is_some_and(|dollars| !(0.0..=HIGHEST_BUDGET_USD).contains(&dollars)) {
        let reason = format!("A daily budget goes from 0 to {HIGHEST_BUDGET_USD} dollars.");
        return Err(ActionError::refused(reason));
    }
    let budget = dollars.map(Money::from_dollars);
    store::set_budget(scope.conn, scope.person.id, budget).await?;
    let budget = budget.map_or("the default".into(), |budget| budget.to_string());
    Ok(Text::trusted(format!("Daily budget set to {budget}.")))
}

/// Makes `address` the person's, and lets it text whatever `ALLOWED_SENDERS` says.
pub async fn invite(scope: &mut Scope<'_>, address: &Address) -> ActionResult<Text> {
    let theirs = addresses::of(scope.conn, scope.person.id).await?;
    if theirs.len() >= MOST_ADDRESSES && theirs.iter().all(|it| it.address != *address) {
        return Err(ActionError::refused(format!(
            "A person has at most {MOST_ADDRESSES} addresses."
        )));
    }
    if store::invite(scope.conn, scope.person.id, address).await? {
        held::review(scope).await?;
        return Ok(Text::trusted(format!("Invited {address}.")));
    }
    Err(ActionError::refused(match people::owner(scope.conn, address).await? {
        Some(owner) => whose(address, &people::get(scope.conn, owner).await?),
        None => "That address belongs to someone else.".into(),
    }))
}

/// Tells the operator that `address` is `owner`'s.
pub fn whose(address: &Address, owner: &Person) -> String {
    let name = owner.name.as_ref().map(|name| format!("{name}, ")).unwrap_or_default();
    format!("{address} already belongs to {name}person {}.", owner.id)
}

/// Takes an address away, on SMS and WhatsApp alike. What was to be sent there goes to another.
pub async fn remove_address(scope: &mut Scope<'_>, address: &Address) -> ActionResult<Text> {
    let theirs = addresses::of(scope.conn, scope.person.id).await?;
    if theirs.iter().all(|it| address.is_same_or_twin(&it.address)) {
        return Err(ActionError::refused(
            "That is their only address. Block or erase them instead.",
        ));
    }
    addresses::remove(scope.conn, scope.person.id, address).await?;
    held::review(scope).await?;
    let twin = address.twin().map(|twin| format!(" and {twin}")).unwrap_or_default();
    Ok(Text::trusted(format!("Removed {address}{twin}.")))
}
