//! What is remembered, word for word. A corrected fact gets a new id, so an id is its own version.

use askama::Template;

use super::{
    actions,
    store::{self, Fact},
};
use crate::{
    base::{Text, clip, without_nul},
    db::Conn,
    engine::tool::Scope,
    features::pages::Page,
    http::page::{Document, Feedback, Fields, Intent, Live, Rejection, Submission, rows},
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

/// The newest facts that the page's thread knows, or those that best match `search`.
pub async fn show(
    conn: &mut Conn,
    page: &Page,
    search: &str,
    feedback: &Feedback,
) -> anyhow::Result<Document> {
    let (search, limit) = (without_nul(search), SHOWN as i64 + 1);
    let (person, thread, search) = (page.person, page.thread, search.trim());
    let found = actions::recall(conn, person, thread, search, limit).await?;
    let with_fields = |fact: Fact| {
        let stored = || Fields { text: fact.text.clone(), ..Fields::default() };
        let fields = feedback.refused(Some(fact.id.0)).unwrap_or_else(stored);
        (fact, fields)
    };
    Ok(Live::Memory.document(&View {
        has_more: found.len() > SHOWN,
        facts: found.into_iter().take(SHOWN).map(with_fields).collect(),
        search,
        new: feedback.refused(None).unwrap_or_default(),
        feedback,
    })?)
}

pub async fn submit(scope: &mut Scope<'_>, form: &Submission) -> Result<Text, Rejection> {
    if form.intent == Intent::Add {
        return Ok(actions::remember_unjudged(scope, &form.text).await?);
    }
    let fact = store::find(scope.conn, scope.person.id, scope.thread, form.entry.into()).await?;
    let fact = fact.ok_or(Rejection::Stale)?;
    // Changing a word does not make the rest of an outsider's text the person's own.
    scope.untrusted = fact.untrusted;
    Ok(match form.intent {
        Intent::Save => actions::remember(scope, &form.text, Some(fact.id)).await?,
        Intent::Delete => actions::forget(scope, fact.id).await?,
        _ => return Err(Rejection::not_offered()),
    })
}
