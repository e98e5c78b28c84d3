//! A link cannot be guessed, and once it has closed it never opens again.

use chrono::{DateTime, TimeDelta, Utc};
use rand::distr::{Alphanumeric, SampleString};

use crate::{
    actions::Scope,
    domain::{PageId, Person},
    store::pages::{self, Page, PageKind},
};

/// 130 random bits. Letters and digits only, as messaging apps take `_` and `-` for formatting.
const TOKEN_LENGTH: usize = 22;
const ROUTE: &str = "/p/";

/// Opens a page's link, or extends it, and returns its path with no leading slash.
pub async fn issue(scope: &mut Scope<'_>, id: PageId, kind: PageKind) -> sqlx::Result<String> {
    let fresh = Alphanumeric.sample_string(&mut rand::rng(), TOKEN_LENGTH);
    let until = scope.now + lifetime(kind);
    let token = pages::open_link(scope.conn, id, &fresh, scope.now, until).await?;
    Ok(format!("p/{token}"))
}

pub fn could_be_token(text: &str) -> bool {
    text.len() == TOKEN_LENGTH && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub fn is_open(page: &Page, owner: &Person, now: DateTime<Utc>) -> bool {
    !page.revoked && now < page.expires_at && !owner.blocked
}

/// `text` for a prompt. A model has no use for a token, and what it never sees it cannot leak.
pub fn without_tokens(text: &str) -> String {
    let mut pieces = text.split(ROUTE);
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |kept, piece| match piece.split_at_checked(TOKEN_LENGTH) {
        Some((token, rest)) if could_be_token(token) => format!("{kept}{ROUTE}[hidden]{rest}"),
        _ => format!("{kept}{ROUTE}{piece}"),
    })
}

/// Shorter for live pages, which go on showing whatever the person stores.
fn lifetime(kind: PageKind) -> TimeDelta {
    TimeDelta::days(if kind.is_live() { 7 } else { 30 })
}
