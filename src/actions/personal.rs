//! A person's data as a whole: a copy of all of it, or its erasure, which cannot be undone.

use chrono::{DateTime, Utc};
use sqlx::PgPool;

use crate::{
    base::{PersonId, config::Config, without_tokens},
    budget,
    db::Conn,
    store::{people, personal},
};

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
            lists.push(format!("{table:?}: [\n{}\n]", without_tokens(&rows.join(",\n"))));
        }
    }
    tx.commit().await?;
    Ok(Some(format!("{{\n{}\n}}\n", lists.join(",\n"))))
}

/// Erases the person, and with them any work in hand. Lock their row first.
pub async fn erase(
    conn: &mut Conn,
    config: &Config,
    person: PersonId,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    tracing::info!(%person, "erasing a person");
    budget::close_account(conn, &config.budgets, person, now.date_naive()).await?;
    personal::erase(conn, person).await
}
