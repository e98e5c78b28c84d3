//! A link cannot be guessed, and once it has closed it never opens again.

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    actions,
    store::{self, Content, Page, PageId, is_live},
};
use crate::{
    base::{Address, Person, Text, fresh_token},
    engine::tool::Scope,
    http::page::AnyLivePage,
};

/// Opens a page's link, or extends it, and returns its path with no leading slash.
pub async fn issue(scope: &mut Scope<'_>, id: PageId, kind: &str) -> sqlx::Result<String> {
    let until = scope.now + lifetime(kind);
    let token = store::open_link(scope.conn, id, &fresh_token(), scope.now, until).await?;
    Ok(format!("p/{token}"))
}

pub fn is_open(page: &Page, owner: &Person, now: DateTime<Utc>) -> bool {
    !page.revoked && now < page.expires_at && !owner.blocked
}

/// Shorter for live pages, which go on showing whatever the person stores.
fn lifetime(kind: &str) -> TimeDelta {
    TimeDelta::days(if is_live(kind) { 7 } else { 30 })
}

/// The title of the thread's live page, and its link, which is about to be sent to `address`.
pub async fn to_live_page(
    scope: &mut Scope<'_>,
    page: &dyn AnyLivePage,
    address: &Address,
) -> sqlx::Result<Text> {
    let (kind, title) = (page.names()[0], page.title());
    let content = Content { title: title.to_string(), ..Content::default() };
    let id = actions::insert(scope, address, kind, &content).await?;
    let path = issue(scope, id, kind).await?;
    Ok(Text::trusted(title + ": " + scope.services.link(&path)))
}
