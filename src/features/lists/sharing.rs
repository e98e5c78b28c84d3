//! Lets a contact onto a list. All its members must have agreed with each other.

use serde::{Deserialize, Serialize};

use super::{
    actions,
    items::{self, ItemId},
    membership::all_agree,
    merging,
    names::{item_key, with_sharer},
    store::{self, ListId},
};
use crate::{
    base::{PersonId, Text},
    engine::{
        relay::{self, Payer},
        tool::{ActionError, ActionResult, Reversal, Scope, Undone, quote},
    },
    features::address_book,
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
    let list = match store::named(scope.conn, person, said).await? {
        Some(list) => list,
        None => actions::start(scope, said).await?,
    };
    if store::members(scope.conn, list.id).await?.contains(&guest) {
        return Ok(list.line(|name| phrase!(list_already_shared, name, who)));
    }
    if !all_agree(scope.conn, list.id, guest).await? {
        return Err(ActionError::refused(phrase!(
            list_needs_all_agreed,
            others = list.others_as(quote)
        )));
    }
    let sharer = address_book::quoted_name_of(scope.conn, guest, person).await?;
    let theirs = store::named(scope.conn, guest, &list.name).await?;
    if let Some(theirs) = &theirs
        && !list.is_shared()
        && theirs.others.len() == 1
        && store::members(scope.conn, theirs.id).await?.contains(&person)
    {
        // Each has now shared their list of this name with the other, and with nobody else.
        let name = quote(&theirs.name);
        let news = phrase!(list_merged_news, sharer, name);
        relay::send(scope, guest, &news, Payer::Sender).await?;
        let receipt = list.line(|name| phrase!(list_merged, name, who));
        return merging::merge(scope, &list, theirs.id, receipt).await;
    }

    // The guest's own list stays apart, and the sharer does not learn of it.
    let name = if theirs.is_some() {
        let lists = store::lists(scope.conn, guest).await?;
        let taken: Vec<_> = lists.iter().map(|it| it.name.as_str()).collect();
        let plain = address_book::name_of(scope.conn, guest, person).await?;
        with_sharer(&list.name, plain.as_deref().unwrap_or(sharer.as_str()), &taken)
    } else {
        list.name.clone()
    };
    store::join(scope.conn, list.id, guest, &Text::marked(&name, true)).await?;
    store::keep(scope.conn, &[list.id]).await?;

    let name = quote(&name);
    let mut news = phrase!(list_shared_news, sharer, name);
    if let Some(own) = theirs.filter(|own| !own.is_shared() && !list.is_shared()) {
        let own = quote(&own.name);
        news = news + "\n" + phrase!(list_own_stays, own, sharer);
    }
    relay::send(scope, guest, &news, Payer::Sender).await?;
    let receipt = list.line(|name| phrase!(list_shared, name, who));
    Ok(scope.record(receipt, Shared { list: list.id, guest, merged: None }).await?)
}

#[derive(Serialize, Deserialize)]
pub struct Shared {
    list: ListId,
    guest: PersonId,
    /// Only in records of earlier releases: the guest's own list, and the items that came from it.
    merged: Option<(ListId, Vec<ItemId>)>,
}

impl Reversal for Shared {
    fn tag() -> &'static str {
        "shared_list"
    }

    /// The guest keeps what they added or last changed. A third member loses nothing.
    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        let (Self { list, guest, merged }, person) = (self, scope.person.id);
        // The guest's writers lock this list too, so they wait for as long as the guest is on it.
        actions::lock(scope).await?;
        let members = store::members(scope.conn, list).await?;
        if !members.contains(&person) || !members.contains(&guest) {
            return Ok(Undone::TooLate);
        }
        let name = store::last_name(scope.conn, list, guest).await?.unwrap_or_default();
        let (own, brought) = merged.unzip();
        let brought: Vec<ItemId> = brought.unwrap_or_default();
        let on_list = items::all(scope.conn, guest).await?;
        store::part(scope.conn, list, guest).await?;
        let own = match own {
            Some(own) => store::join(scope.conn, own, guest, &name).await.map(|()| own)?,
            None => store::insert(scope.conn, guest, &name).await?.id,
        };
        let there = items::by_key(scope.conn, guest, own).await?;
        let (mut moved, mut copied) = (Vec::new(), Vec::new());
        for item in on_list.iter().filter(|item| item.list_id == list) {
            let is_theirs = item.is_own || brought.contains(&item.id);
            if is_theirs && members.len() == 2 {
                moved.push(item.id);
            } else if (is_theirs || item.changed_by == guest)
                && !there.contains_key(&item_key(&item.text))
            {
                copied.push(item.id);
            }
        }
        items::move_to(scope.conn, &moved, own).await?;
        items::copy(scope.conn, &copied, own).await?;

        let sharer = address_book::quoted_name_of(scope.conn, guest, person).await?;
        let news = phrase!(list_unshared_news, sharer, name = quote(&name.body));
        relay::send(scope, guest, &news, Payer::Sender).await?;
        Ok(Undone::AsBefore)
    }
}
