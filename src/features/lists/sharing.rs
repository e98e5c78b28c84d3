//! Lets a contact onto a list. All its members must have agreed with each other.

use std::collections::{HashMap, HashSet};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use super::{
    actions,
    items::{self, ItemId, ItemState},
    membership::{all_agree, others},
    names::item_key,
    store::{self, List, ListId},
};
use crate::{
    base::{PersonId, Text},
    engine::{
        people::contacts,
        relay::{self, Payer},
        tool::{ActionError, ActionResult, Reversal, Scope, Undone, quote},
    },
};

/// Shares the list that `said` names, or a new one, with an agreed contact who is called `who`.
/// It must be the first thing that its transaction does to lists, as it locks those of both.
pub async fn share(
    scope: &mut Scope<'_>,
    said: &str,
    guest: PersonId,
    who: &str,
) -> ActionResult<Text> {
    let (person, who) = (scope.person.id, quote(who));
    store::lock(scope.conn, &[person, guest]).await?;
    let (list, is_new) = match store::named(scope.conn, person, said).await? {
        Some(list) => (list, false),
        None => (actions::start(scope, said).await?, true),
    };
    if store::members(scope.conn, list.id).await?.contains(&guest) {
        return Ok(list.line(|name| format!("You already share {name} with {who}.")));
    }
    if !all_agree(scope.conn, list.id, guest).await? {
        return Err(ActionError::refused(format!(
            "That list is shared with {} too. Everyone on a list must have added each other as \
             contacts.",
            others(&list)
        )));
    }
    let sharer = contacts::name_of(scope.conn, guest, person).await?;
    let theirs = store::named(scope.conn, guest, &list.name).await?;
    // A list that the guest shares with others is not theirs alone to merge. Nor does a name that
    // the sharer does not use open the guest's list of that name.
    let (name, merged) = match theirs {
        None => (Text::marked(&list.name, true), None),
        Some(own) if is_new || own.is_shared() => {
            (Text::marked(format!("{} ({sharer})", list.name), true), None)
        }
        Some(own) => {
            let name = store::last_name(scope.conn, own.id, guest).await?.unwrap_or_default();
            (name, Some((own.id, merge(scope, guest, &own, &list).await?)))
        }
    };
    store::join(scope.conn, list.id, guest, &name).await?;
    store::keep(scope.conn, &[list.id]).await?;

    let note = match merged {
        Some(_) => " You both had a list of that name, so the two are merged.",
        None => "",
    };
    let (sharer, name) = (quote(&sharer), quote(&name.body));
    let news =
        format!("{sharer} shared the list {name} with you.{note} To leave it: stop sharing {name}");
    relay::send(scope, guest, &news, Payer::Sender).await?;
    let receipt = list.line(|name| format!("Shared {name} with {who}.{note}"));
    Ok(scope.record(receipt, Shared { list: list.id, guest, merged }).await?)
}

/// Moves the guest's items to `into`, except those that are there already. Returns those moved.
async fn merge(
    scope: &mut Scope<'_>,
    guest: PersonId,
    own: &List,
    into: &List,
) -> sqlx::Result<Vec<ItemId>> {
    let there = items::on(scope.conn, scope.person.id, into).await?;
    let there: HashMap<_, _> = there.iter().map(|item| (item_key(&item.text), item.id)).collect();
    let (mut moved, mut wanted) = (Vec::new(), Vec::new());
    for item in items::on(scope.conn, guest, own).await? {
        match there.get(&item_key(&item.text)) {
            None => moved.push(item.id),
            Some(&twin) if item.state == ItemState::Open => wanted.push(twin),
            Some(_) => {}
        }
    }
    items::move_to(scope.conn, &moved, into.id).await?;
    items::set_state(scope.conn, &wanted, ItemState::Open, guest).await?;
    store::part(scope.conn, own.id, guest).await?;
    Ok(moved)
}

#[derive(Serialize, Deserialize)]
pub struct Shared {
    list: ListId,
    guest: PersonId,
    /// The guest's own list, and the items that came from it.
    merged: Option<(ListId, Vec<ItemId>)>,
}

#[async_trait]
impl Reversal for Shared {
    fn tag() -> &'static str {
        "shared_list"
    }

    /// The guest takes with them what they brought and what they have added since.
    async fn reverse(self: Box<Self>, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        let (Self { list, guest, merged }, person) = (*self, scope.person.id);
        // The guest's writers lock this list too, so they wait for as long as the guest is on it.
        actions::lock(scope).await?;
        let members = store::members(scope.conn, list).await?;
        if !members.contains(&person) || !members.contains(&guest) {
            return Ok(Undone::TooLate);
        }
        let name = store::last_name(scope.conn, list, guest).await?.unwrap_or_default();
        let (own, brought) = merged.unzip();
        let brought: HashSet<_> = brought.into_iter().flatten().collect();
        let theirs: Vec<_> = (items::all(scope.conn, guest).await?.iter())
            .filter(|it| it.list_id == list && (it.added_by.is_none() || brought.contains(&it.id)))
            .map(|item| item.id)
            .collect();
        store::part(scope.conn, list, guest).await?;
        let own = match own {
            Some(own) => store::join(scope.conn, own, guest, &name).await.map(|()| own)?,
            None => store::insert(scope.conn, guest, &name).await?.id,
        };
        items::move_to(scope.conn, &theirs, own).await?;

        let sharer = quote(&contacts::name_of(scope.conn, guest, person).await?);
        let news =
            format!("{sharer} no longer shares {}. You keep what you added.", quote(&name.body));
        relay::send(scope, guest, &news, Payer::Sender).await?;
        Ok(Undone::AsBefore)
    }
}
