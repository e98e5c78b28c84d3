//! Pages, their links and their saved state.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::{
    base::{Address, PersonId, ThreadId, id},
    db::Conn,
    engine::reply::KeptAnswer,
};

id!(PageId, i64);

/// The kinds of page that hold their own content. Any other is the name of a live page.
pub const GENERATED: &str = "generated";
pub const ANSWER: &str = "answer";

pub fn is_live(kind: &str) -> bool {
    kind != GENERATED && kind != ANSWER
}

/// Not `Debug`, so that it cannot end up in a log.
pub struct Page {
    pub id: PageId,
    pub person: PersonId,
    pub thread: ThreadId,
    pub address: Address,
    pub kind: String,
    pub expires_at: DateTime<Utc>,
    pub revoked: bool,
    pub title: String,
    pub body: String,
    pub css: String,
    pub js: String,
    pub untrusted: bool,
    pub state: String,
    pub revision: i32,
}

impl Page {
    /// Changes when the content does, so that an open tab knows to load it again.
    pub fn edition(&self) -> String {
        let parts = [&self.title, &self.body, &self.css, &self.js];
        let digest = parts.iter().fold(Sha256::new(), |digest, part| digest.chain_update(part));
        hex::encode(&digest.finalize()[..8])
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Content {
    pub title: String,
    pub body: String,
    pub css: String,
    pub js: String,
    pub untrusted: bool,
}

impl From<Page> for Content {
    fn from(Page { title, body, css, js, untrusted, .. }: Page) -> Self {
        Self { title, body, css, js, untrusted }
    }
}

pub struct NewPage<'a> {
    pub person: PersonId,
    pub thread: ThreadId,
    pub address: &'a Address,
    pub kind: &'a str,
    pub content: &'a Content,
    pub now: DateTime<Utc>,
}

/// Stores a page whose link is closed until [`open_link`]. A thread has one live page of each
/// kind, so for those this may find the one that is already there.
pub async fn insert(conn: &mut Conn, page: &NewPage<'_>) -> sqlx::Result<PageId> {
    sqlx::query_scalar!(
        r#"insert into pages (person_id, thread_id, address, kind, title, body, css, js, untrusted,
                              updated_at, expires_at, token, revoked)
           values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $10, gen_random_uuid(), true)
           on conflict (thread_id, kind) where kind not in ('generated', 'answer')
           do update set address = $3, updated_at = $10
           returning id as "id: PageId""#,
        page.person.0,
        page.thread.0,
        page.address.to_string(),
        page.kind,
        page.content.title,
        page.content.body,
        page.content.css,
        page.content.js,
        page.content.untrusted,
        page.now,
    )
    .fetch_one(conn)
    .await
}

/// The mark stays once it is set, since the saved state may quote the old content.
pub async fn set_content(
    conn: &mut Conn,
    id: PageId,
    content: &Content,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update pages
         set title = $2, body = $3, css = $4, js = $5, untrusted = untrusted or $6, updated_at = $7
         where id = $1",
        id.0,
        content.title,
        content.body,
        content.css,
        content.js,
        content.untrusted,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn delete(conn: &mut Conn, id: PageId) -> sqlx::Result<()> {
    sqlx::query!("delete from pages where id = $1", id.0).execute(conn).await.map(drop)
}

/// Keeps a page open until `until`, and returns its token. One that has expired or was revoked
/// is replaced by `fresh`, so a closed link never opens again.
pub async fn open_link(
    conn: &mut Conn,
    id: PageId,
    fresh: &str,
    now: DateTime<Utc>,
    until: DateTime<Utc>,
) -> sqlx::Result<String> {
    sqlx::query_scalar!(
        "update pages
         set token = case when revoked or expires_at <= $3 then $2 else token end,
             revoked = false, expires_at = $4
         where id = $1 returning token",
        id.0,
        fresh,
        now,
        until,
    )
    .fetch_one(conn)
    .await
}

/// Closes the links of those of `ids` that are the person's, and counts them.
pub async fn revoke(conn: &mut Conn, person: PersonId, ids: &[PageId]) -> sqlx::Result<u64> {
    let ids: Vec<_> = ids.iter().map(|id| id.0).collect();
    sqlx::query!(
        "update pages set revoked = true where person_id = $1 and id = any($2) and not revoked",
        person.0,
        &ids,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected())
}

/// The page that has this token, open or not. A live page closes with its thread.
pub async fn by_token(conn: &mut Conn, token: &str) -> sqlx::Result<Option<Page>> {
    sqlx::query_as!(
        Page,
        r#"select id, person_id as person, thread_id as thread, address as "address: _",
                  kind, expires_at, title, body, css, js, untrusted, state, revision,
                  revoked or (kind not in ('generated', 'answer')
                              and (select closed from threads where id = pages.thread_id))
                      as "revoked!"
           from pages where token = $1"#,
        token,
    )
    .fetch_optional(conn)
    .await
}

pub async fn find(conn: &mut Conn, person: PersonId, id: PageId) -> sqlx::Result<Option<Page>> {
    sqlx::query_as!(
        Page,
        r#"select id, person_id as person, thread_id as thread, address as "address: _",
                  kind, expires_at, revoked, title, body, css, js, untrusted, state,
                  revision
           from pages where person_id = $1 and id = $2"#,
        person.0,
        id.0,
    )
    .fetch_optional(conn)
    .await
}

pub struct Listed {
    pub id: PageId,
    pub thread: ThreadId,
    pub kind: String,
    pub title: String,
    pub untrusted: bool,
}

/// The person's pages whose titles hold `words`, the last to be changed first.
pub async fn titled(conn: &mut Conn, person: PersonId, words: &str) -> sqlx::Result<Vec<Listed>> {
    sqlx::query_as!(
        Listed,
        r#"select id, thread_id as thread, kind, title, untrusted from pages
           where person_id = $1 and strpos(lower(title), lower($2)) > 0
           order by updated_at desc, id desc"#,
        person.0,
        words,
    )
    .fetch_all(conn)
    .await
}

pub async fn is_changed_since(
    conn: &mut Conn,
    id: PageId,
    time: DateTime<Utc>,
) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from pages where id = $1 and updated_at > $2) as "is_changed!""#,
        id.0,
        time,
    )
    .fetch_one(conn)
    .await
}

/// Saves the state and returns its new revision.
pub async fn set_state(
    conn: &mut Conn,
    id: PageId,
    state: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<i32> {
    sqlx::query_scalar!(
        "update pages set state = $2, revision = revision + 1, updated_at = $3
         where id = $1 returning revision",
        id.0,
        state,
        now,
    )
    .fetch_one(conn)
    .await
}

/// Notes that a change is being applied. False if it was applied before.
pub async fn claim_change(
    conn: &mut Conn,
    page: PageId,
    change: Option<Uuid>,
    now: DateTime<Utc>,
) -> sqlx::Result<bool> {
    let Some(change) = change else { return Ok(true) };
    sqlx::query!(
        "insert into page_changes (page_id, id, created_at) values ($1, $2, $3)
         on conflict do nothing",
        page.0,
        change,
        now,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

pub async fn mark_untrusted(conn: &mut Conn, id: PageId) -> sqlx::Result<()> {
    let query = sqlx::query!("update pages set untrusted = true where id = $1", id.0);
    query.execute(conn).await.map(drop)
}

/// A few at a time, since each may be long.
pub async fn answers_after(
    conn: &mut Conn,
    person: PersonId,
    id: i64,
) -> sqlx::Result<Vec<KeptAnswer>> {
    sqlx::query_as!(
        KeptAnswer,
        r#"select id, concat_ws(' ', title, body) as "text!", updated_at as written_at
           from pages where person_id = $1 and kind = $2 and id > $3 order by id limit 100"#,
        person.0,
        ANSWER,
        id,
    )
    .fetch_all(conn)
    .await
}
