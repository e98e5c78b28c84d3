//! A link cannot be guessed, and once it has closed it never opens again.

use chrono::{DateTime, TimeDelta, Utc};

use super::store::{self, Page, PageKind};
use crate::{
    base::{PageId, Person, fresh_token},
    engine::tool::Scope,
};

/// Opens a page's link, or extends it, and returns its path with no leading slash.
pub async fn issue(scope: &mut Scope<'_>, id: PageId, kind: PageKind) -> sqlx::Result<String> {
    let until = scope.now + lifetime(kind);
    let token = store::open_link(scope.conn, id, &fresh_token(), scope.now, until).await?;
    Ok(format!("p/{token}"))
}

pub fn is_open(page: &Page, owner: &Person, now: DateTime<Utc>) -> bool {
    !page.revoked && now < page.expires_at && !owner.blocked
}

/// Shorter for live pages, which go on showing whatever the person stores.
fn lifetime(kind: PageKind) -> TimeDelta {
    TimeDelta::days(if kind.is_live() { 7 } else { 30 })
}
