//! Lists with checkboxes. A form changes only the items that it showed, as it showed them.

use askama::Template;

use super::{
    actions,
    items::{self, Item, ItemState},
    store::{self, List},
};
use crate::{
    base::{Address, Text, Words},
    engine::tool::Scope,
    http::page::{
        Document, Feedback, Fields, Intent, LivePage, PageVisit, Rejection, Submission, live,
    },
};

/// With more items than this in all, the page offers a search and links to each list.
const MANY: usize = 30;

#[derive(Template)]
#[template(path = "features/lists/page.html")]
struct View<'a> {
    cards: Vec<Card<'a>>,
    is_long: bool,
    search: &'a str,
    new: Fields,
    feedback: &'a Feedback,
}

struct Card<'a> {
    list: &'a List,
    /// Those that the search finds.
    items: Vec<&'a Item>,
    left: usize,
    others: Words,
    ticked: Vec<Item>,
    new: Fields,
}

pub struct ListsPage;

impl LivePage for ListsPage {
    fn names(&self) -> &'static [&'static str] {
        &["lists", "list"]
    }

    fn title(&self) -> Words {
        phrase!(list_page_title)
    }

    async fn show(&self, visit: &PageVisit<'_>) -> anyhow::Result<Document> {
        let (person, feedback, mut conn) =
            (visit.person.id, visit.feedback, visit.services.conn().await?);
        let lists = store::lists(&mut conn, person).await?;
        let all = items::all(&mut conn, person).await?;
        drop(conn);
        let (search, mut refused) = (visit.search.trim(), feedback.refused(None));
        let wanted = search.to_lowercase();
        let cards = lists.iter().map(|list| {
            let mut items: Vec<_> = all.iter().filter(|item| item.list_id == list.id).collect();
            let ticked = ticked(&all, list.id.0);
            let left = items.len() - ticked.len();
            items.retain(|item| item.text.to_lowercase().contains(&wanted));
            let is_its = matches!(feedback, Feedback::Refused(form, _) if form.entry == list.id.0);
            let new = refused.take_if(|_| is_its).unwrap_or_default();
            Card { list, items, left, others: list.others_as(str::to_owned), ticked, new }
        });
        let (cards, is_long) = (cards.collect(), all.len() > MANY || !search.is_empty());
        let new = refused.unwrap_or_default();
        live::framed(self, visit, &View { cards, is_long, search, new, feedback })
    }

    /// A form's `entry` is a list when it adds or clears, and otherwise an item.
    async fn submit(
        &self,
        scope: &mut Scope<'_>,
        _: &Address,
        form: &Submission,
    ) -> Result<Text, Rejection> {
        actions::lock(scope).await?;
        let (person, texts) = (scope.person.id, std::slice::from_ref(&form.text));
        if form.intent == Intent::Add && form.entry == 0 {
            return Ok(actions::add(scope, &form.list, texts).await?.1);
        }
        if form.intent == Intent::Add {
            let lists = store::lists(scope.conn, person).await?;
            let list = lists.iter().find(|list| list.id.0 == form.entry).ok_or(Rejection::Stale)?;
            return Ok(actions::add_to(scope, list, texts).await?.1);
        }
        let state = match form.intent {
            Intent::Save if form.ticked => ItemState::Ticked,
            Intent::Save => ItemState::Open,
            Intent::Delete | Intent::ClearTicked => ItemState::Removed,
            _ => return Err(Rejection::not_offered()),
        };
        let marked = match form.intent {
            Intent::ClearTicked => ticked(&items::all(scope.conn, person).await?, form.entry),
            _ => items::find(scope.conn, person, &[form.entry.into()]).await?,
        };
        // Two people who tick the same item agree.
        if matches!(marked.as_slice(), [item] if item.state == state) {
            return Ok(actions::line(phrase!(list_already_done), &marked));
        }
        if marked.is_empty() || versions(&marked) != form.seen {
            return Err(Rejection::Stale);
        }
        Ok(actions::mark(scope, &marked, state).await?)
    }
}

fn ticked(items: &[Item], list: i64) -> Vec<Item> {
    let is_ticked = |item: &&Item| item.list_id.0 == list && item.state == ItemState::Ticked;
    items.iter().filter(is_ticked).cloned().collect()
}

fn added_by(item: &Item) -> Words {
    store::member(item.added_by.clone())
}

fn versions(items: &[Item]) -> String {
    items.iter().map(version).collect::<Vec<_>>().join(" ")
}

fn version(item: &Item) -> String {
    format!("{}.{}", item.id, item.version)
}
