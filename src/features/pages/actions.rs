//! Publishes pages, replaces their content and revokes their links.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::store::{self, Content, GENERATED, NewPage, Page, PageId};
use crate::{
    base::{Address, Text},
    engine::{
        Services, retention,
        tool::{ActionResult, Reversal, Scope, Undone, quote},
    },
};

/// A browser that sends a change again after this long has it applied again.
const CHANGE_IDS_KEPT: Duration = Duration::from_secs(90 * 24 * 60 * 60);

pub async fn publish(
    scope: &mut Scope<'_>,
    address: &Address,
    content: &Content,
) -> ActionResult<(PageId, Text)> {
    let id = insert(scope, address, GENERATED, content).await?;
    let reversal = PageBefore(id, None);
    let receipt = title(content).map(|title| phrase!(pages_made, title));
    Ok((id, scope.record(receipt, reversal).await?))
}

/// Keeps the page's link and its saved state.
pub async fn replace(scope: &mut Scope<'_>, old: Page, content: &Content) -> ActionResult<Text> {
    store::set_content(scope.conn, old.id, content, scope.now).await?;
    let reversal = PageBefore(old.id, Some(old.into()));
    let receipt = title(content).map(|title| phrase!(pages_replaced, title));
    Ok(scope.record(receipt, reversal).await?)
}

/// Returns the new revision. A page may save at every keystroke, so this has no receipt or undo.
pub async fn save_state(scope: &mut Scope<'_>, id: PageId, state: &str) -> sqlx::Result<i32> {
    store::set_state(scope.conn, id, state, scope.now).await
}

/// Replaces the state at the person's request by text.
pub async fn write_state(scope: &mut Scope<'_>, page: Page, state: String) -> ActionResult<Text> {
    save_state(scope, page.id, &state).await?;
    if scope.untrusted {
        store::mark_untrusted(scope.conn, page.id).await?;
    }
    let reversal = StateBefore { page: page.id, before: page.state.clone(), after: state };
    let receipt = title(&page.into()).map(|title| phrase!(pages_saved, title));
    Ok(scope.record(receipt, reversal).await?)
}

pub async fn prune_change_ids(services: &Services) -> sqlx::Result<()> {
    retention::prune(services, "page changes", Some(CHANGE_IDS_KEPT), |before, limit| {
        sqlx::query!(
            "delete from page_changes where (page_id, id) in (
                 select page_id, id from page_changes where created_at < $1 limit $2)",
            before,
            limit
        )
    })
    .await
}

/// Stores a page with no receipt, which suits one that only shows what exists anyway.
pub async fn insert(
    scope: &mut Scope<'_>,
    address: &Address,
    kind: &str,
    content: &Content,
) -> sqlx::Result<PageId> {
    let (person, thread, now) = (scope.person.id, scope.thread, scope.now);
    store::insert(scope.conn, &NewPage { person, thread, address, kind, content, now }).await
}

/// Closes the links of those of `ids` that are this person's. The pages themselves are kept.
pub async fn revoke(scope: &mut Scope<'_>, ids: &[PageId]) -> ActionResult<Text> {
    let receipt = match store::revoke(scope.conn, scope.person.id, ids).await? {
        0 => return Ok(Text::trusted(phrase!(pages_none_open))),
        count => phrase!(pages_revoked, count),
    };
    Ok(scope.record_final(Text::trusted(receipt)).await?)
}

/// Puts back a page's earlier content, or withdraws a new page. One on which something was saved is
/// only closed, and the text says how to get it back.
pub async fn restore(
    scope: &mut Scope<'_>,
    id: PageId,
    before: Option<Content>,
) -> sqlx::Result<Text> {
    if let Some(content) = before {
        store::set_content(scope.conn, id, &content, scope.now).await?;
        return Ok(Text::default());
    }
    let page = store::find(scope.conn, scope.person.id, id).await?;
    let Some(used) = page.filter(|page| page.revision > 0) else {
        store::delete(scope.conn, id).await?;
        return Ok(Text::default());
    };
    store::revoke(scope.conn, scope.person.id, &[id]).await?;
    Ok(Text::marked(phrase!(pages_closed_but_kept, title = quote(&used.title)), used.untrusted))
}

pub fn title(content: &Content) -> Text {
    Text::marked(quote(&content.title), content.untrusted)
}

/// The content is `None` for a page that was new.
#[derive(Serialize, Deserialize)]
pub struct PageBefore(PageId, Option<Content>);

impl Reversal for PageBefore {
    fn tag() -> &'static str {
        "page"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        Ok(Undone::Adding(restore(scope, self.0, self.1).await?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct StateBefore {
    page: PageId,
    before: String,
    after: String,
}

impl Reversal for StateBefore {
    fn tag() -> &'static str {
        "page_state"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        let page = store::find(scope.conn, scope.person.id, self.page).await?;
        if page.is_none_or(|page| page.state != self.after) {
            return Ok(Undone::Overtaken(Text::trusted(phrase!(pages_changed_since))));
        }
        save_state(scope, self.page, &self.before).await?;
        Ok(Undone::AsBefore)
    }
}
