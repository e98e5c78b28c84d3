//! Pages that show a person's own data as it is now, and change it through the same actions as
//! chat. No model is involved, and a form that was drawn from older data changes nothing.

use askama::Template;
use async_trait::async_trait;

use super::{
    document::{Document, OUTBOX_SCRIPT},
    form::{Feedback, Rejection, Submission},
    localised,
};
use crate::{
    base::{Address, Person, Text, ThreadId, Words},
    engine::{
        Services,
        tool::{ActionResult, Scope},
    },
};

pub trait LivePage: Sync {
    /// What people may call it. The first is the kind that is stored with its link.
    fn names(&self) -> &'static [&'static str];

    fn title(&self) -> Words;

    fn show(&self, visit: &PageVisit<'_>) -> impl Future<Output = anyhow::Result<Document>> + Send;

    /// Does what one of its forms asks, and returns the receipt. The link was sent to `address`.
    fn submit(
        &self,
        _: &mut Scope<'_>,
        _address: &Address,
        _: &Submission,
    ) -> impl Future<Output = Result<Text, Rejection>> + Send {
        async { Err(Rejection::not_offered()) }
    }

    /// What a phrase that is being typed would mean for `entry`, or for a new one. `None` if the
    /// page has no such field.
    fn preview(
        &self,
        _: &PageVisit<'_>,
        _phrase: &str,
        _entry: Option<i64>,
    ) -> impl Future<Output = ActionResult<Option<Words>>> + Send {
        async { Ok(None) }
    }
}

/// A [`LivePage`] of whatever type.
#[async_trait]
pub trait AnyLivePage: Sync {
    fn names(&self) -> &'static [&'static str];
    fn title(&self) -> Words;
    async fn show(&self, visit: &PageVisit<'_>) -> anyhow::Result<Document>;
    async fn submit(
        &self,
        scope: &mut Scope<'_>,
        address: &Address,
        form: &Submission,
    ) -> Result<Text, Rejection>;
    async fn preview(
        &self,
        visit: &PageVisit<'_>,
        phrase: &str,
        entry: Option<i64>,
    ) -> ActionResult<Option<Words>>;
}

#[async_trait]
impl<T: LivePage> AnyLivePage for T {
    fn names(&self) -> &'static [&'static str] {
        LivePage::names(self)
    }

    fn title(&self) -> Words {
        LivePage::title(self)
    }

    async fn show(&self, visit: &PageVisit<'_>) -> anyhow::Result<Document> {
        LivePage::show(self, visit).await
    }

    async fn submit(
        &self,
        scope: &mut Scope<'_>,
        address: &Address,
        form: &Submission,
    ) -> Result<Text, Rejection> {
        LivePage::submit(self, scope, address, form).await
    }

    async fn preview(
        &self,
        visit: &PageVisit<'_>,
        phrase: &str,
        entry: Option<i64>,
    ) -> ActionResult<Option<Words>> {
        LivePage::preview(self, visit, phrase, entry).await
    }
}

/// Who is looking at a live page.
#[derive(Clone, Copy)]
pub struct PageVisit<'a> {
    pub services: &'a Services,
    pub person: &'a Person,
    pub thread: ThreadId,
    pub search: &'a str,
    /// Whether the page is on screen already, so that a slow source may be waited for.
    pub is_refresh: bool,
    pub feedback: &'a Feedback,
}

#[derive(Template)]
#[template(path = "http/page/script_words.html")]
struct ScriptWords;

/// `body` in the frame that all live pages share.
pub fn framed(
    page: &impl LivePage,
    visit: &PageVisit<'_>,
    body: &impl Template,
) -> anyhow::Result<Document> {
    let locale = visit.person.locale();
    let document = Document::in_locale(&locale, page.title(), body)?
        .ending_with(&localised::render(&ScriptWords, &locale)?);
    let document = document.style(include_str!("live.css")).script(OUTBOX_SCRIPT);
    Ok(document.script(concat!(include_str!("morph.js"), include_str!("live.js"))))
}

/// Rows enough to show all of `text` on a phone, in a browser that cannot fit a field to it.
pub fn rows(text: &str) -> usize {
    const LINE: usize = 32;
    text.split('\n').map(|line| line.chars().count() / LINE + 1).sum()
}
