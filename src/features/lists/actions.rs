//! Adds to named lists, and ticks or removes their items. A removed item is kept, for undo.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use super::store::{self, Item, ItemId, ItemState};
use crate::{
    base::{Text, words},
    engine::tool::{ActionError, ActionResult, Reversal, Scope, Undone, bounded, quote},
};

const LONGEST_NAME: usize = 40;
const LONGEST_ITEM: usize = 200;
const MOST_ITEMS: usize = 1000;

/// One name however it is said: "my Groceries list" is "groceries".
pub fn name(said: &str) -> ActionResult<String> {
    let mut words = words(said);
    words.retain(|word| !["my", "our", "the", "list"].contains(&word.as_str()));
    bounded("list's name", &words.join(" "), LONGEST_NAME)
}

/// Adds the items that are not already open on the list.
pub async fn add(scope: &mut Scope<'_>, list: &str, items: &[String]) -> ActionResult<Text> {
    let list = name(list)?;
    let stored = store::items(scope.conn, scope.person.id, None).await?;
    if stored.len() + items.len() > MOST_ITEMS {
        return Err(ActionError::refused(format!(
            "Lists hold {MOST_ITEMS} items in all. Remove some first."
        )));
    }
    let mut open: Vec<_> = stored
        .iter()
        .filter(|item| item.list == list && item.state == ItemState::Open)
        .map(|item| item.text.to_lowercase())
        .collect();
    let (mut added, mut before) = (Vec::new(), Vec::new());
    for item in items {
        let item = Text::marked(bounded("item", item, LONGEST_ITEM)?, scope.untrusted);
        if !open.contains(&item.body.to_lowercase()) {
            let id = store::insert(scope.conn, scope.person.id, &list, &item, scope.now).await?;
            before.push((id, ItemState::Removed));
            open.push(item.body.to_lowercase());
            added.push(quote(&item.body));
        }
    }
    if added.is_empty() {
        return Ok(Text::marked(format!("Already on {list}."), scope.untrusted));
    }
    let receipt = Text::trusted(format!("Added to {list}: {}", added.join(", ")));
    Ok(scope.record(receipt, ItemsBefore(before)).await?)
}

/// Ticks, reopens or removes `items`, which were read in this scope's transaction.
pub async fn mark(scope: &mut Scope<'_>, items: &[Item], state: ItemState) -> ActionResult<Text> {
    for item in items {
        store::set_state(scope.conn, item.id, state).await?;
    }
    let before = items.iter().map(|item| (item.id, item.state)).collect();
    Ok(scope.record(line(verb(state), items), ItemsBefore(before)).await?)
}

/// Puts items back in the states that they had, and says how they now stand.
pub async fn restore(scope: &mut Scope<'_>, before: &[(ItemId, ItemState)]) -> sqlx::Result<Text> {
    // A removed item is not listed, so each is read on whichever side of the change it is.
    let mut known = store::items(scope.conn, scope.person.id, None).await?;
    for &(id, state) in before {
        store::set_state(scope.conn, id, state).await?;
    }
    known.extend(store::items(scope.conn, scope.person.id, None).await?);
    let lines = [ItemState::Removed, ItemState::Open, ItemState::Ticked].map(|state| {
        let ids = before.iter().filter(|it| it.1 == state).map(|it| it.0);
        let items: Vec<_> =
            ids.filter_map(|id| known.iter().find(|item| item.id == id).cloned()).collect();
        let lead = if state == ItemState::Open { "Back on the list" } else { verb(state) };
        if items.is_empty() { Text::default() } else { line(lead, &items) }
    });
    Ok(Text::join(lines, "\n"))
}

fn verb(state: ItemState) -> &'static str {
    match state {
        ItemState::Open => "Unticked",
        ItemState::Ticked => "Ticked",
        ItemState::Removed => "Removed",
    }
}

/// `lead`, then each item with its list.
pub fn line(lead: &str, items: &[Item]) -> Text {
    let named: Vec<_> =
        items.iter().map(|item| format!("{} ({})", quote(&item.text), item.list)).collect();
    Text::marked(format!("{lead}: {}", named.join(", ")), items.iter().any(|item| item.untrusted))
}

#[derive(Serialize, Deserialize)]
pub struct ItemsBefore(Vec<(ItemId, ItemState)>);

#[async_trait]
impl Reversal for ItemsBefore {
    fn tag() -> &'static str {
        "items"
    }

    async fn reverse(self: Box<Self>, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        Ok(Undone::Now(restore(scope, &self.0).await?))
    }
}
