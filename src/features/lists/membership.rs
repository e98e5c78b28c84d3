//! Starts, renames, deletes and leaves whole lists. Each changes only the person's own place on a
//! list, so the other members lose nothing.

use serde::{Deserialize, Serialize};

use super::{
    actions::{self, lock},
    items::{self, ItemId, ItemState},
    names::item_key,
    store::{self, List, ListId},
};
use crate::{
    base::{PersonId, Text, Words},
    db::Conn,
    engine::{
        people::Locked,
        relay::{self, Payer},
        run::attempts,
        tool::{ActionError, ActionResult, Reversal, Scope, Undone, quote},
    },
    features::address_book,
};

pub async fn find(conn: &mut Conn, person: PersonId, said: &str) -> ActionResult<List> {
    let missing = || ActionError::refused(phrase!(list_unknown, name = quote(said)));
    store::named(conn, person, said).await?.ok_or_else(missing)
}

pub async fn create(scope: &mut Scope<'_>, said: &str) -> ActionResult<Text> {
    lock(scope).await?;
    refuse_if_taken(scope, said, None).await?;
    let list = actions::start(scope, said).await?;
    store::keep(scope.conn, &[list.id]).await?;
    let receipt = list.line(|name| phrase!(list_started, name));
    Ok(scope.record(receipt, ListBefore::Absent(list.id)).await?)
}

pub async fn rename(scope: &mut Scope<'_>, list: &List, to: &str) -> ActionResult<Text> {
    let (person, to) = (scope.person.id, actions::name(to)?);
    refuse_if_taken(scope, &to, Some(list.id)).await?;
    let before = store::last_name(scope.conn, list.id, person).await?.unwrap_or_default();
    store::join(scope.conn, list.id, person, &Text::marked(&to, scope.untrusted)).await?;
    let receipt = list.line(|name| match list.is_shared() {
        true => phrase!(list_renamed_shared, name, to = quote(&to)),
        false => phrase!(list_renamed, name, to = quote(&to)),
    });
    Ok(scope.record(receipt, ListBefore::Named(list.id, before)).await?)
}

async fn refuse_if_taken(
    scope: &mut Scope<'_>,
    name: &str,
    except: Option<ListId>,
) -> ActionResult<()> {
    match store::named(scope.conn, scope.person.id, name).await? {
        Some(list) if Some(list.id) != except => {
            Err(ActionError::refused(phrase!(list_taken, name = quote(name))))
        }
        _ => Ok(()),
    }
}

pub async fn delete(scope: &mut Scope<'_>, list: &List) -> ActionResult<Text> {
    store::part(scope.conn, list.id, scope.person.id).await?;
    announce(scope, list.id, has_left).await?;
    let receipt = list.line(|name| match list.is_shared() {
        true => phrase!(list_deleted_shared, name, others = list.others_as(quote)),
        false => phrase!(list_deleted, name),
    });
    let before = ListBefore::Joined { list: list.id, copy: None, ticked: Vec::new() };
    Ok(scope.record(receipt, before).await?)
}

/// Takes the person off a shared list, and gives them a copy of it.
pub async fn leave(scope: &mut Scope<'_>, list: &List) -> ActionResult<Text> {
    if !list.is_shared() {
        return Err(ActionError::refused(phrase!(list_not_shared)));
    }
    Ok(leave_with_copy(scope, list).await?)
}

async fn leave_with_copy(scope: &mut Scope<'_>, list: &List) -> sqlx::Result<Text> {
    let person = scope.person.id;
    let name = store::last_name(scope.conn, list.id, person).await?.unwrap_or_default();
    let originals = items::ids(&items::on(scope.conn, person, list).await?);
    store::part(scope.conn, list.id, person).await?;
    announce(scope, list.id, has_left).await?;
    let copy = store::insert(scope.conn, person, &name).await?;
    store::keep(scope.conn, &[copy.id]).await?;
    items::copy(scope.conn, &originals, copy.id).await?;
    let copied = items::on(scope.conn, person, &copy).await?;
    let ticked = items::ids(copied.iter().filter(|item| item.state == ItemState::Ticked));
    let copy = Some((copy.id, items::ids(&copied)));
    let receipt = list.line(|name| phrase!(list_copy_kept, name));
    scope.record(receipt, ListBefore::Joined { list: list.id, copy, ticked }).await
}

/// Gives up `copy` for `list`, which gets what was added, ticked or unticked on the copy. What was
/// removed from the copy stays, as the others may want it.
async fn give_up_copy(
    scope: &mut Scope<'_>,
    copy: &List,
    list: ListId,
    copied: &[ItemId],
    ticked: &[ItemId],
) -> sqlx::Result<()> {
    let person = scope.person.id;
    let there = items::by_key(scope.conn, person, list).await?;
    let mut moved = Vec::new();
    for item in items::on(scope.conn, person, copy).await? {
        let (is_new, is_ticked) = (!copied.contains(&item.id), item.state == ItemState::Ticked);
        let is_changed = item.version > 1 && is_ticked != ticked.contains(&item.id);
        if !is_new && !is_changed {
            continue;
        }
        match there.get(&item_key(&item.text)) {
            Some(twin) => items::set_state(scope.conn, &[twin.id], item.state, person).await?,
            None if is_new || !is_ticked => moved.push(item.id),
            // The others have removed it, and the person no longer needs it either.
            None => {}
        }
    }
    items::move_to(scope.conn, &moved, list).await?;
    store::part(scope.conn, copy.id, person).await
}

/// Leaves each list that the person shares with someone who is no longer an agreed contact.
pub async fn leave_unagreed(scope: &mut Scope<'_>) -> sqlx::Result<Text> {
    lock(scope).await?;
    let mut receipts = Vec::new();
    for list in store::lists(scope.conn, scope.person.id).await? {
        if list.is_shared() && !all_agree(scope.conn, list.id, scope.person.id).await? {
            receipts.push(leave_with_copy(scope, &list).await?);
        }
    }
    Ok(Text::join(receipts, "\n"))
}

/// Whether `person` and each other member are agreed contacts.
pub async fn all_agree(conn: &mut Conn, list: ListId, person: PersonId) -> sqlx::Result<bool> {
    for member in store::members(conn, list).await? {
        if member != person && !address_book::agree(conn, member, person).await? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Before an erasure: the lists that the person shares stay with the others, whose stored model
/// requests go.
pub async fn leave_all(conn: &mut Locked, person: PersonId) -> sqlx::Result<()> {
    store::lock(conn, &[person]).await?;
    let readers = store::readers_of(conn, person).await?;
    attempts::queue_drop(conn, &readers).await?;
    for list in store::lists(conn, person).await? {
        store::part(conn, list.id, person).await?;
    }
    Ok(())
}

fn has_left(who: Words, name: String) -> Words {
    phrase!(list_member_left, who, name)
}

/// Tells the others that the person has come or gone, so that they know who sees what they add.
async fn announce(
    scope: &mut Scope<'_>,
    list: ListId,
    event: fn(Words, String) -> Words,
) -> sqlx::Result<()> {
    let person = scope.person.id;
    let members = store::members(scope.conn, list).await?;
    for member in members.into_iter().filter(|member| *member != person) {
        let who = address_book::quoted_name_of(scope.conn, member, person).await?;
        let name = store::last_name(scope.conn, list, member).await?.unwrap_or_default();
        let news = event(who, quote(&name.body));
        relay::send(scope, member, &news, Payer::Sender).await?;
    }
    Ok(())
}

/// What the person's place on a list was.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ListBefore {
    Absent(ListId),
    Named(ListId, Text),
    /// `copy` is the list that they got on leaving, with the items that it began with.
    Joined {
        list: ListId,
        copy: Option<(ListId, Vec<ItemId>)>,
        /// Those of the copy's items that began ticked.
        #[serde(default)]
        ticked: Vec<ItemId>,
    },
}

impl Reversal for ListBefore {
    fn tag() -> &'static str {
        "list"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        lock(scope).await?;
        let person = scope.person.id;
        let lists = store::lists(scope.conn, person).await?;
        let current = |id: ListId| lists.iter().find(|list| list.id == id);
        match self {
            Self::Absent(list) => store::part(scope.conn, list, person).await?,
            Self::Named(list, name) => {
                let holder = store::named(scope.conn, person, &name.body).await?;
                if current(list).is_none() || holder.is_some_and(|it| it.id != list) {
                    return Ok(Undone::TooLate);
                }
                store::join(scope.conn, list, person, &name).await?;
            }
            Self::Joined { list, copy, ticked } => {
                let Some(name) = store::last_name(scope.conn, list, person).await? else {
                    return Ok(Undone::TooLate);
                };
                let copy = copy.and_then(|(id, copied)| Some((current(id)?, copied)));
                let holder = store::named(scope.conn, person, &name.body).await?.map(|it| it.id);
                if (holder.is_some() && holder != copy.as_ref().map(|it| it.0.id))
                    || copy.as_ref().is_some_and(|it| it.0.is_shared())
                    || !all_agree(scope.conn, list, person).await?
                {
                    return Ok(Undone::TooLate);
                }
                announce(scope, list, |who, name| phrase!(list_member_back, who, name)).await?;
                store::join(scope.conn, list, person, &name).await?;
                if let Some((copy, copied)) = copy {
                    give_up_copy(scope, copy, list, &copied, &ticked).await?;
                }
            }
        }
        Ok(Undone::AsBefore)
    }
}
