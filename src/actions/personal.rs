//! A person's data as a whole: a copy of all of it, or its erasure, which cannot be undone.

use sqlx::PgPool;

use crate::{
    domain::PersonId,
    store::{Conn, people, personal},
};

/// Links that open with nothing but the token that follows.
const PRIVATE_LINKS: [&str; 3] = ["/p/", "/connect/", "/export/"];
/// Anything shorter after such a path is part of an ordinary address.
const SHORTEST_TOKEN: usize = 20;

/// One JSON object with a list of rows for each table, free of credentials and link tokens.
/// `None` if there is no such person.
pub async fn export(pool: &PgPool, person: PersonId) -> sqlx::Result<Option<String>> {
    let mut tx = pool.begin_with("begin isolation level repeatable read read only").await?;
    match people::get(&mut tx, person).await {
        Err(sqlx::Error::RowNotFound) => return Ok(None),
        found => found?,
    };
    let mut lists = Vec::new();
    for table in personal::tables(&mut tx).await? {
        let rows = personal::rows(&mut tx, person, &table).await?;
        if !rows.is_empty() {
            lists.push(format!("{table:?}: [\n{}\n]", without_tokens(rows.join(",\n"))));
        }
    }
    tx.commit().await?;
    Ok(Some(format!("{{\n{}\n}}\n", lists.join(",\n"))))
}

/// Erases the person, and with them any work in hand. Lock their row first.
pub async fn erase(conn: &mut Conn, person: PersonId) -> sqlx::Result<()> {
    tracing::info!(%person, "erasing a person");
    personal::erase(conn, person).await
}

/// Our own texts quote the links that we sent.
fn without_tokens(text: String) -> String {
    PRIVATE_LINKS.into_iter().fold(text, |text, path| {
        let mut pieces = text.split(path);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            let rest =
                piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
            match piece.len() - rest.len() {
                SHORTEST_TOKEN.. => done + path + "..." + rest,
                _ => done + path + piece,
            }
        })
    })
}
