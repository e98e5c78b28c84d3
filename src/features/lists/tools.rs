//! The memory agent's tools for named lists. A model sees an untrusted item only as a stub.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    actions,
    store::{self, Item, ItemState},
};
use crate::{
    base::{Effect, PersonId, Text, Trust},
    db::Conn,
    engine::{
        conversation::stub,
        reply::PartKind,
        run::Work,
        tool::{ActionError, ActionResult, Call, Fate, Outcome, Proposal, Tool, quote},
    },
};

pub struct AddToList;

#[derive(Deserialize, JsonSchema)]
pub struct AddArgs {
    /// Such as "groceries". A new name starts a list.
    list: String,
    items: Vec<String>,
}

impl Tool for AddToList {
    const NAME: &str = "add_to_list";
    const DESCRIPTION: &str = "Add items to a named list.";
    type Args = AddArgs;

    async fn propose(&self, _: &Call<'_>, args: &AddArgs) -> ActionResult<Proposal> {
        let list = actions::name(&args.list)?;
        let summary = format!("Add to {list}: {}", quote(&args.items.join(", ")));
        Ok(Proposal::new(Effect::Add(count(&args.items)?), Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: AddArgs) -> ActionResult<Outcome> {
        let mut scope = call.scope().await?;
        let before = store::items(scope.conn, scope.person.id, None).await?;
        let receipt = actions::add(&mut scope, &args.list, &args.items).await?;
        let mut added = store::items(scope.conn, scope.person.id, None).await?;
        added.retain(|item| before.iter().all(|old| old.id != item.id));
        Ok(match added.is_empty() {
            true => Outcome::receipt(receipt),
            false => Outcome::receipt(receipt).about(key(&added), Fate::Made),
        })
    }
}

pub struct ShowList;

#[derive(Deserialize, JsonSchema)]
pub struct ShowArgs {
    /// Leave out for all lists.
    list: Option<String>,
    /// False when only you need it. Otherwise the person is sent it, word for word.
    show: Option<bool>,
}

impl Tool for ShowList {
    const NAME: &str = "show_list";
    const DESCRIPTION: &str = "Show what is left on a list, and what is ticked.";
    const ONLY_READS: bool = true;
    type Args = ShowArgs;

    async fn perform(&self, call: &mut Call<'_>, args: ShowArgs) -> ActionResult<Outcome> {
        let person = call.work.run.person;
        let items = on_list(&mut *call.conn().await?, person, args.list.as_deref()).await?;
        if items.is_empty() {
            // Their words for a list are often not its name, so the model gets another look.
            let others = on_list(&mut *call.conn().await?, person, None).await?;
            return Ok(match others.is_empty() && args.show != Some(false) {
                true => Outcome::listing("There is nothing on your lists."),
                false => Outcome::read("There are no items. Try all lists.", Trust::Trusted),
            });
        }
        let lines: Vec<_> = items.iter().map(for_model).collect();
        let mut outcome = Outcome::read(lines.join("\n"), Trust::Trusted);
        if args.show != Some(false) {
            let lists = items.chunk_by(|a, b| a.list == b.list).map(for_person);
            outcome.shown = PartKind::List.of(Text::join(lists, "\n"));
        }
        Ok(outcome)
    }
}

/// The name of a list is withheld with its item, as the same step wrote both.
pub fn for_model(item: &Item) -> String {
    let ticked = if item.state == ItemState::Ticked { ", ticked" } else { "" };
    match item.untrusted {
        true => format!("{}{ticked}", stub("item", item.id)),
        false => format!("{} ({}{ticked})", item.text, item.list),
    }
}

fn for_person(items: &[Item]) -> Text {
    let in_state = |state| {
        let texts = items.iter().filter(|item| item.state == state).map(|item| quote(&item.text));
        Some(texts.collect::<Vec<_>>().join(", ")).filter(|texts| !texts.is_empty())
    };
    let list = items.first().map_or("", |item| &item.list);
    let left = in_state(ItemState::Open).unwrap_or("nothing".into());
    let ticked = in_state(ItemState::Ticked).map(|texts| format!("\nTicked: {texts}"));
    let body = format!("Left on {list}: {left}{}", ticked.unwrap_or_default());
    Text::marked(body, items.iter().any(|item| item.untrusted))
}

pub struct MarkItems;

#[derive(Deserialize, JsonSchema)]
pub struct MarkArgs {
    list: Option<String>,
    /// Their texts, as listed.
    items: Vec<String>,
    state: ItemState,
}

impl MarkArgs {
    async fn targets(&self, conn: &mut Conn, person: PersonId) -> ActionResult<Vec<Item>> {
        count(&self.items)?;
        let stored = on_list(conn, person, self.list.as_deref()).await?;
        let find = |text: &String| {
            let wanted = text.trim().to_lowercase();
            let is_named = |item: &&Item| {
                item.text.to_lowercase() == wanted || stub("item", item.id) == wanted
            };
            // Of two alike, the one that would change.
            let best = stored.iter().filter(is_named).min_by_key(|item| item.state == self.state);
            best.cloned().ok_or_else(|| ActionError::refused(format!("{text} is not listed.")))
        };
        self.items.iter().map(find).collect()
    }
}

impl Tool for MarkItems {
    const NAME: &str = "mark_list_items";
    const DESCRIPTION: &str = "Tick, reopen or remove list items.";
    type Args = MarkArgs;

    async fn propose(&self, call: &Call<'_>, args: &MarkArgs) -> ActionResult<Proposal> {
        let items = args.targets(&mut *call.conn().await?, call.work.run.person).await?;
        let lead = match args.state {
            ItemState::Open => "Untick",
            ItemState::Ticked => "Tick",
            ItemState::Removed => "Remove",
        };
        Ok(Proposal::new(Effect::Change(count(&items)?), actions::line(lead, &items)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: MarkArgs) -> ActionResult<Outcome> {
        let mut scope = call.scope().await?;
        let items = args.targets(scope.conn, scope.person.id).await?;
        let receipt = actions::mark(&mut scope, &items, args.state).await?;
        let fate = if args.state == ItemState::Removed { Fate::Removed } else { Fate::Changed };
        Ok(Outcome::receipt(receipt).about(key(&items), fate))
    }
}

fn key(items: &[Item]) -> String {
    let mut ids: Vec<_> = items.iter().map(|item| item.id.0).collect();
    ids.sort_unstable();
    format!("items {ids:?}")
}

async fn on_list(conn: &mut Conn, person: PersonId, list: Option<&str>) -> ActionResult<Vec<Item>> {
    let name = list.and_then(|list| actions::name(list).ok());
    Ok(store::items(conn, person, name.as_deref()).await?)
}

fn count<T>(items: &[T]) -> ActionResult<u32> {
    u32::try_from(items.len())
        .ok()
        .filter(|count| (1..=100).contains(count))
        .ok_or_else(|| ActionError::refused("Give from 1 to 100 items."))
}

pub async fn read_withheld(work: &Work, id: i64) -> sqlx::Result<Option<Text>> {
    let items = store::items(&mut *work.services.conn().await?, work.run.person, None).await?;
    let found = items.into_iter().find(|item| item.id.0 == id);
    Ok(found.map(|it| Text::marked(format!("{} ({})", it.text, it.list), it.untrusted)))
}
