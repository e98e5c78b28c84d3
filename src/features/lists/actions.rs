//! Adds items, and ticks or removes them. Undo takes back only what nobody else has changed since.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{
    items::{self, Item, ItemId, ItemState},
    names::{LONGEST_NAME, item_key},
    store::{self, List},
};
use crate::{
    base::{PersonId, Text, Words, one_line},
    engine::tool::{ActionError, ActionResult, Reversal, Scope, Undone, bounded, quote},
};

const LONGEST_ITEM: usize = 200;
const MOST_LISTS: usize = 100;
const MOST_ON_A_LIST: usize = 1000;
const MOST_ITEMS: usize = 3000;
/// Of the items that one receipt names.
const MOST_NAMED: usize = 40;

pub fn name(said: &str) -> ActionResult<String> {
    bounded(phrase!(list_field_name), &one_line(said), LONGEST_NAME)
}

/// Locks the person's lists.
pub async fn lock(scope: &mut Scope<'_>) -> sqlx::Result<()> {
    store::lock(scope.conn, &[scope.person.id]).await
}

/// Makes a list that the person does not have.
pub async fn start(scope: &mut Scope<'_>, said: &str) -> ActionResult<List> {
    if store::lists(scope.conn, scope.person.id).await?.len() >= MOST_LISTS {
        return Err(ActionError::refused(phrase!(list_too_many, limit = MOST_LISTS)));
    }
    let name = Text::marked(name(said)?, scope.untrusted);
    Ok(store::insert(scope.conn, scope.person.id, &name).await?)
}

/// Adds to the list that `said` names, or to a new one. Returns the items that were not there.
pub async fn add(
    scope: &mut Scope<'_>,
    said: &str,
    texts: &[String],
) -> ActionResult<(Vec<ItemId>, Text)> {
    lock(scope).await?;
    let list = match store::named(scope.conn, scope.person.id, said).await? {
        Some(list) => list,
        None => start(scope, said).await?,
    };
    if !scope.untrusted {
        // The person has said the name, so it is now their own word too.
        store::join(scope.conn, list.id, scope.person.id, &Text::trusted(&list.name)).await?;
    }
    add_to(scope, &list, texts).await
}

/// An item that is there already is not doubled, and a ticked one is opened again.
pub async fn add_to(
    scope: &mut Scope<'_>,
    list: &List,
    texts: &[String],
) -> ActionResult<(Vec<ItemId>, Text)> {
    let person = scope.person.id;
    let all = items::all(scope.conn, person).await?;
    let mut listed: Vec<_> = all.iter().filter(|item| item.list_id == list.id).collect();
    let mut room =
        MOST_ON_A_LIST.saturating_sub(listed.len()).min(MOST_ITEMS.saturating_sub(all.len()));
    // Of two alike, the open one counts.
    listed.sort_by_key(|item| item.state == ItemState::Open);
    let listed: HashMap<_, _> = listed.into_iter().map(|it| (item_key(&it.text), it)).collect();

    let (mut seen, mut new, mut added, mut before) = (HashSet::new(), vec![], vec![], vec![]);
    for text in texts {
        let text =
            Text::marked(bounded(phrase!(list_field_item), text, LONGEST_ITEM)?, scope.untrusted);
        let key = item_key(&text.body);
        if !seen.insert(key.clone()) {
            continue;
        }
        if let Some(item) = listed.get(&key) {
            // Even for an open one: this person wants it too, so another's undo must leave it.
            items::set_state(scope.conn, &[item.id], ItemState::Open, person).await?;
            if item.state == ItemState::Open {
                continue;
            }
            before.push(Before::of(item));
        } else {
            room = room.checked_sub(1).ok_or_else(full)?;
            let id = items::insert(scope.conn, person, list.id, &text, scope.now).await?;
            before.push(Before(id, ItemState::Removed, None));
            new.push(id);
        }
        added.push(quote(&text.body));
    }
    if added.is_empty() {
        let Text { body, untrusted } = list.line(|name| phrase!(list_already_on, name));
        return Ok((new, Text::marked(body, untrusted || scope.untrusted)));
    }
    let receipt = list.line(|name| phrase!(list_added, name, items = added.join(", ")));
    Ok((new, scope.record(receipt, ItemsBefore(before)).await?))
}

fn full() -> ActionError {
    ActionError::refused(phrase!(list_full, each = MOST_ON_A_LIST, all = MOST_ITEMS))
}

/// Ticks, reopens or removes `marked`, which were read after [`lock`].
pub async fn mark(scope: &mut Scope<'_>, marked: &[Item], state: ItemState) -> ActionResult<Text> {
    let (ids, lists): (Vec<_>, Vec<_>) = marked.iter().map(|it| (it.id, it.list_id)).unzip();
    items::set_state(scope.conn, &ids, state, scope.person.id).await?;
    store::keep(scope.conn, &lists).await?;
    let before = marked.iter().map(Before::of).collect();
    Ok(scope.record(line(verb(state), marked), ItemsBefore(before)).await?)
}

fn verb(state: ItemState) -> Words {
    match state {
        ItemState::Open => phrase!(list_unticked),
        ItemState::Ticked => phrase!(list_ticked),
        ItemState::Removed => phrase!(list_removed),
    }
}

/// `lead`, then each item with its list. Nothing if there are none.
pub fn line(lead: Words, items: &[Item]) -> Text {
    if items.is_empty() {
        return Text::default();
    }
    let (named, rest) = items.split_at(items.len().min(MOST_NAMED));
    let with_list = |item: &Item| format!("{} ({})", quote(&item.text), quote(&item.list));
    let mut names: Vec<_> = named.iter().map(with_list).map(Words::from).collect();
    names.extend((!rest.is_empty()).then(|| phrase!(list_more, count = rest.len())));
    let untrusted = named.iter().any(|item| item.is_untrusted() || item.is_list_untrusted);
    Text::marked(lead + ": " + Words::join(names, ", "), untrusted)
}

/// An item, its earlier state, and who had put it in that state if that is known.
#[derive(Serialize, Deserialize)]
struct Before(ItemId, ItemState, #[serde(default)] Option<PersonId>);

impl Before {
    fn of(item: &Item) -> Self {
        Self(item.id, item.state, Some(item.changed_by))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ItemsBefore(Vec<Before>);

impl Reversal for ItemsBefore {
    fn tag() -> &'static str {
        "items"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        lock(scope).await?;
        let person = scope.person.id;
        let before: HashMap<_, _> = self.0.iter().map(|it| (it.0, it)).collect();
        let ids: Vec<_> = before.keys().copied().collect();
        let place = |item: &Item| (item.list_id, item_key(&item.text));
        let others = items::all(scope.conn, person).await?;
        let taken: HashSet<_> =
            others.iter().filter(|item| !before.contains_key(&item.id)).map(place).collect();

        let (mut restored, mut left) = (Vec::new(), Vec::new());
        for item in items::find(scope.conn, person, &ids).await? {
            let Some(&&Before(id, state, by)) = before.get(&item.id) else { continue };
            let is_back_already = item.state == ItemState::Removed && taken.contains(&place(&item));
            if item.changed_by != person || is_back_already {
                left.push(item);
                continue;
            }
            items::set_state(scope.conn, &[id], state, by.unwrap_or(person)).await?;
            restored.push(Item { state, ..item });
        }
        if restored.is_empty() && left.is_empty() {
            return Ok(Undone::TooLate);
        }
        let left = line(phrase!(list_left_alone), &left);
        if restored.is_empty() {
            return Ok(Undone::Overtaken(left));
        }
        let lines = [ItemState::Removed, ItemState::Open, ItemState::Ticked].map(|state| {
            let lead = if state == ItemState::Open { phrase!(list_back_on) } else { verb(state) };
            line(lead, &Vec::from_iter(restored.iter().filter(|it| it.state == state).cloned()))
        });
        Ok(Undone::Now(Text::join(lines.into_iter().chain([left]), "\n")))
    }
}
