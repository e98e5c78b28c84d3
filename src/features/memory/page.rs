//! What is remembered, word for word. A corrected fact gets a new id, so an id is its own version.

use askama::Template;

use super::{
    actions, recall,
    store::{self, Fact},
};
use crate::{
    base::{Address, Text, Words, without_nul},
    engine::tool::Scope,
    http::page::{
        Document, Feedback, Fields, Intent, LivePage, PageVisit, Rejection, Submission, live, rows,
    },
};

const SHOWN: usize = 100;

#[derive(Template)]
#[template(path = "features/memory/page.html")]
struct View<'a> {
    facts: Vec<(Fact, Fields)>,
    has_more: bool,
    search: &'a str,
    new: Fields,
    feedback: &'a Feedback,
}

pub struct MemoryPage;

impl LivePage for MemoryPage {
    fn names(&self) -> &'static [&'static str] {
        &["memory", "facts"]
    }

    fn title(&self) -> Words {
        phrase!(memory_page_title)
    }

    /// The newest facts that the page's thread knows, or those that best match the search.
    async fn show(&self, visit: &PageVisit<'_>) -> anyhow::Result<Document> {
        let PageVisit { search, feedback, .. } = *visit;
        let search = without_nul(search);
        let (person, thread, search) = (visit.person.id, visit.thread, search.trim());
        let found = recall::facts(visit.services, person, thread, search, SHOWN + 1).await?;
        let with_fields = |fact: Fact| {
            let stored = || Fields { text: fact.text.clone(), ..Fields::default() };
            let fields = feedback.refused(Some(fact.id.0)).unwrap_or_else(stored);
            (fact, fields)
        };
        live::framed(
            self,
            visit,
            &View {
                has_more: found.len() > SHOWN,
                facts: found.into_iter().take(SHOWN).map(with_fields).collect(),
                search,
                new: feedback.refused(None).unwrap_or_default(),
                feedback,
            },
        )
    }

    async fn submit(
        &self,
        scope: &mut Scope<'_>,
        _: &Address,
        form: &Submission,
    ) -> Result<Text, Rejection> {
        if form.intent == Intent::Add {
            return Ok(actions::remember_unjudged(scope, &form.text).await?);
        }
        let fact =
            store::find(scope.conn, scope.person.id, scope.thread, form.entry.into()).await?;
        let fact = fact.ok_or(Rejection::Stale)?;
        // Changing a word does not make the rest of an outsider's text the person's own.
        scope.untrusted = fact.untrusted;
        Ok(match form.intent {
            Intent::Save => actions::remember(scope, &form.text, Some(fact.id)).await?,
            Intent::Delete => actions::forget(scope, fact.id).await?,
            _ => return Err(Rejection::not_offered()),
        })
    }
}
