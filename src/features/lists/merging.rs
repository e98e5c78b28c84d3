//! Merges a person's own list into one that they share. Only its owner can, as it shows its items.

use serde::{Deserialize, Serialize};

use super::{
    actions,
    items::{self, Item, ItemId, ItemState},
    names::item_key,
    store::{self, List, ListId},
};
use crate::{
    base::Text,
    engine::tool::{ActionResult, Reversal, Scope, Undone},
};

/// Moves the items of `own` to `into`, except those that are there already, and gives it the name.
pub async fn merge(
    scope: &mut Scope<'_>,
    own: &List,
    into: ListId,
    receipt: Text,
) -> ActionResult<Text> {
    let person = scope.person.id;
    let name_before = store::last_name(scope.conn, into, person).await?.unwrap_or_default();
    let name = store::last_name(scope.conn, own.id, person).await?.unwrap_or_default();
    store::join(scope.conn, into, person, &name).await?;

    let there = items::by_key(scope.conn, person, into).await?;
    let (mut moved, mut wanted_again) = (Vec::new(), Vec::new());
    for item in items::on(scope.conn, person, own).await? {
        let twin = there.get(&item_key(&item.text));
        if twin.is_none() {
            moved.push(item.id);
        }
        let kept = twin.unwrap_or(&item);
        if item.state == ItemState::Open && kept.state == ItemState::Ticked {
            wanted_again.push(kept.clone());
        } else {
            // It counts as this person's change, so that another's undo does not take it from them.
            items::set_state(scope.conn, &[kept.id], kept.state, person).await?;
        }
    }
    items::move_to(scope.conn, &moved, into).await?;
    store::part(scope.conn, own.id, person).await?;
    let receipt = scope.record(receipt, Merged { own: own.id, into, name_before, moved }).await?;
    if wanted_again.is_empty() {
        return Ok(receipt);
    }
    let unticked = actions::mark(scope, &wanted_again, ItemState::Open).await?;
    Ok(Text::join([receipt, unticked], "\n"))
}

#[derive(Serialize, Deserialize)]
pub struct Merged {
    own: ListId,
    into: ListId,
    /// What the person called `into`.
    name_before: Text,
    moved: Vec<ItemId>,
}

impl Reversal for Merged {
    fn tag() -> &'static str {
        "merged_list"
    }

    /// An item that someone else has changed since ends up on both lists.
    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        let (Self { own, into, name_before, moved }, person) = (self, scope.person.id);
        actions::lock(scope).await?;
        let holder = store::named(scope.conn, person, &name_before.body).await?;
        if holder.is_some() || !store::members(scope.conn, into).await?.contains(&person) {
            return Ok(Undone::TooLate);
        }
        let name = store::last_name(scope.conn, into, person).await?.unwrap_or_default();
        store::join(scope.conn, own, person, &name).await?;
        store::join(scope.conn, into, person, &name_before).await?;
        let brought = items::find(scope.conn, person, &moved).await?;
        let (untouched, changed): (Vec<Item>, Vec<Item>) =
            brought.into_iter().partition(|item| item.changed_by == person);
        items::move_to(scope.conn, &items::ids(&untouched), own).await?;
        items::copy(scope.conn, &items::ids(&changed), own).await?;
        Ok(Undone::AsBefore)
    }
}
