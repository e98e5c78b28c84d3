//! Lists with checkboxes. A form changes only the items that it showed, as it showed them.

use askama::Template;
use async_trait::async_trait;

use super::{
    actions,
    store::{self, Item, ItemState},
};
use crate::{
    base::{Address, Text, clip},
    engine::tool::Scope,
    http::page::{
        Document, Feedback, Fields, Intent, LivePage, PageVisit, Rejection, Submission, live,
    },
};

#[derive(Template)]
#[template(path = "features/lists/page.html")]
struct View<'a> {
    lists: Vec<List<'a>>,
    new: Fields,
    feedback: &'a Feedback,
}

struct List<'a> {
    name: &'a str,
    items: &'a [Item],
    ticked: Vec<Item>,
    new: Fields,
}

pub struct ListsPage;

#[async_trait]
impl LivePage for ListsPage {
    fn names(&self) -> &'static [&'static str] {
        &["lists", "list"]
    }

    fn title(&self) -> &'static str {
        "Lists"
    }

    async fn show(&self, visit: &PageVisit<'_>) -> anyhow::Result<Document> {
        let (person, feedback, conn) =
            (visit.person.id, visit.feedback, &mut *visit.services.conn().await?);
        let items = store::items(conn, person, None).await?;
        let mut refused = feedback.refused(None);
        let by_list = items.chunk_by(|a, b| a.list == b.list).map(|items| {
            let name = items.first().map_or("", |item| &item.list);
            let new = refused.take_if(|fields| fields.list == name).unwrap_or_default();
            List { name, items, ticked: ticked(items, name), new }
        });
        let lists = by_list.collect();
        live::framed(self, &View { lists, new: refused.unwrap_or_default(), feedback })
    }

    async fn submit(
        &self,
        scope: &mut Scope<'_>,
        _: &Address,
        form: &Submission,
    ) -> Result<Text, Rejection> {
        if form.intent == Intent::Add {
            return Ok(actions::add(scope, &form.list, std::slice::from_ref(&form.text)).await?);
        }
        let mut items = store::items(scope.conn, scope.person.id, None).await?;
        match form.intent {
            Intent::ClearTicked => items = ticked(&items, &form.list),
            _ => items.retain(|item| item.id.0 == form.entry),
        }
        let state = match form.intent {
            Intent::Save if form.ticked => ItemState::Ticked,
            Intent::Save => ItemState::Open,
            Intent::Delete | Intent::ClearTicked => ItemState::Removed,
            _ => return Err(Rejection::not_offered()),
        };
        if items.is_empty() || versions(&items) != form.seen {
            return Err(Rejection::Stale);
        }
        Ok(actions::mark(scope, &items, state).await?)
    }
}

fn ticked(items: &[Item], list: &str) -> Vec<Item> {
    let is_ticked = |item: &&Item| item.list == list && item.state == ItemState::Ticked;
    items.iter().filter(is_ticked).cloned().collect()
}

fn versions(items: &[Item]) -> String {
    items.iter().map(version).collect::<Vec<_>>().join(" ")
}

fn version(item: &Item) -> String {
    format!("{}.{}", item.id, item.version)
}
