//! Pages that show a person's own data as it is now, and change it through the same actions as
//! chat. No model is involved, and a form that was drawn from older data changes nothing.

use askama::Template;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    document::Document,
    form::{Rejection, Submission},
};
use crate::{
    base::{Address, Text},
    engine::tool::Scope,
    features::{
        lists, memory,
        pages::{self, Content, Page, PageKind},
        reminders,
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Live {
    #[serde(alias = "reminder", alias = "reminder_editor")]
    Reminders,
    #[serde(alias = "list")]
    Lists,
    #[serde(alias = "facts")]
    Memory,
    #[serde(alias = "calendar")]
    Agenda,
}

impl Live {
    pub const ALL: [Self; 4] = [Self::Reminders, Self::Lists, Self::Memory, Self::Agenda];

    pub fn title(self) -> &'static str {
        match self {
            Self::Reminders => "Reminders",
            Self::Lists => "Lists",
            Self::Memory => "Memory",
            Self::Agenda => "Agenda",
        }
    }

    /// The path of the thread's page of this kind, whose link is about to be sent to `address`.
    pub async fn open(self, scope: &mut Scope<'_>, address: &Address) -> sqlx::Result<String> {
        let kind = match self {
            Self::Reminders => PageKind::Reminders,
            Self::Lists => PageKind::Lists,
            Self::Memory => PageKind::Memory,
            Self::Agenda => PageKind::Agenda,
        };
        let content = Content { title: self.title().into(), ..Content::default() };
        let id = pages::insert(scope, address, kind, &content).await?;
        pages::issue(scope, id, kind).await
    }

    pub fn document(self, body: &impl Template) -> askama::Result<Document> {
        let document = Document::new(self.title(), body)?;
        Ok(document.style(include_str!("live.css")).script(include_str!("live.js")))
    }
}

/// Does what a form on `page` asks, and returns the receipt. A page takes only its own forms.
pub async fn submit(
    scope: &mut Scope<'_>,
    page: &Page,
    form: &Submission,
) -> Result<Text, Rejection> {
    match page.kind {
        PageKind::Reminders => reminders::submit(scope, &page.address, form).await,
        PageKind::Lists => lists::submit(scope, form).await,
        PageKind::Memory => memory::submit(scope, form).await,
        PageKind::Agenda | PageKind::Generated | PageKind::Answer => Err(Rejection::not_offered()),
    }
}

/// Rows enough to show all of `text` on a phone, in a browser that cannot fit a field to it.
pub fn rows(text: &str) -> usize {
    const LINE: usize = 32;
    text.split('\n').map(|line| line.chars().count() / LINE + 1).sum()
}
