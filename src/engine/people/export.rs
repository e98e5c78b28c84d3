//! A person's data as a whole: a copy of all of it, or its erasure, which cannot be undone.

use chrono::{DateTime, Utc};
use sqlx::PgPool;

use super::{erasure_store, store};
use crate::{
    base::{PersonId, config::Config, without_tokens},
    db::Conn,
    engine::budget,
};

/// One JSON object with a list of rows for each table, free of credentials and link tokens.
/// `None` if there is no such person.
pub async fn export(pool: &PgPool, person: PersonId) -> sqlx::Result<Option<String>> {
    let mut tx = pool.begin_with("begin isolation level repeatable read read only").await?;
    match store::get(&mut tx, person).await {
        Err(sqlx::Error::RowNotFound) => return Ok(None),
        found => found?,
    };
    let mut lists = Vec::new();
    for table in tables(&mut tx).await? {
        let rows = rows(&mut tx, person, &table).await?;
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
    erasure_store::erase(conn, person).await
}

pub async fn tables(conn: &mut Conn) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(r#"select name as "name!" from personal_tables order by name"#)
        .fetch_all(conn)
        .await
}

/// Their rows in one of [`tables`], each as a JSON object without the columns that hold secrets.
pub async fn rows(conn: &mut Conn, person: PersonId, table: &str) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(r#"select personal_rows($1, $2) as "row!""#, person.0, table)
        .fetch_all(conn)
        .await
}
