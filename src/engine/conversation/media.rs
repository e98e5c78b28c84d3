//! What people attach to their texts.

use chrono::{DateTime, Utc};

use crate::{
    base::{MediaId, MessageId, PersonId, RunId, ThreadId},
    channels::Media,
    db::Conn,
};

/// An attachment that has not been downloaded yet.
pub struct Pending {
    pub id: MediaId,
    pub message: MessageId,
    pub location: String,
    pub content_type: String,
}

pub struct File {
    pub content_type: String,
    pub bytes: Vec<u8>,
}

pub async fn insert(
    conn: &mut Conn,
    message: MessageId,
    file: &Media,
    album: Option<&str>,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into media (message_id, location, content_type, album, created_at)
         values ($1, $2, $3, $4, $5)",
        message.0,
        file.location,
        file.content_type,
        album,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The run that still takes in the items of this album.
pub async fn run_of_album(
    conn: &mut Conn,
    person: PersonId,
    album: &str,
) -> sqlx::Result<Option<RunId>> {
    sqlx::query_scalar!(
        r#"select run_id as "run!: RunId" from media join messages message on message.id = message_id
           where album = $2 and person_id = $1 and run_id is not null
           order by media.id desc limit 1"#,
        person.0,
        album,
    )
    .fetch_optional(conn)
    .await
}

/// Lets no further item join the run.
pub async fn close_album(conn: &mut Conn, run: RunId) -> sqlx::Result<()> {
    sqlx::query!(
        "update media set album = null
         where album is not null and message_id in (select id from messages where run_id = $1)",
        run.0
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn pending(conn: &mut Conn, run: RunId) -> sqlx::Result<Vec<Pending>> {
    sqlx::query_as!(
        Pending,
        "select media.id, message_id as message, location, content_type
         from media join messages message on message.id = message_id
         where run_id = $1 and bytes is null order by media.id",
        run.0
    )
    .fetch_all(conn)
    .await
}

pub async fn fill(conn: &mut Conn, id: MediaId, file: &File) -> sqlx::Result<()> {
    sqlx::query!(
        "update media set content_type = $2, bytes = $3 where id = $1",
        id.0,
        file.content_type,
        file.bytes,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Replaces the message's body, and deletes its attachments that have no stored bytes.
pub async fn settle(conn: &mut Conn, message: MessageId, body: &str) -> sqlx::Result<()> {
    sqlx::query!(
        "with unfilled as (delete from media where message_id = $1 and bytes is null)
         update messages set body = $2 where id = $1",
        message.0,
        body,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The files that came with the run's own text.
pub async fn of_run(conn: &mut Conn, run: RunId) -> sqlx::Result<Vec<MediaId>> {
    sqlx::query_scalar!(
        r#"select media.id as "id: MediaId" from media join messages message on message.id = message_id
           where run_id = $1 and bytes is not null order by media.id"#,
        run.0
    )
    .fetch_all(conn)
    .await
}

/// A file of this thread, unless its exchange would give a forgotten fact away.
pub async fn find(conn: &mut Conn, thread: ThreadId, id: MediaId) -> sqlx::Result<Option<File>> {
    sqlx::query_as!(
        File,
        r#"select content_type, bytes as "bytes!"
           from media join messages message on message.id = message_id
           where thread_id = $1 and media.id = $2 and bytes is not null
             and not exists(select from hidden_runs where run_id = message.run_id)"#,
        thread.0,
        id.0,
    )
    .fetch_optional(conn)
    .await
}
