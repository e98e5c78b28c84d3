//! The journal's rows. A path is written once.

use super::Conn;
use crate::domain::RunId;

#[derive(Debug, Clone)]
pub struct Entry {
    pub path: String,
    /// JSON.
    pub value: String,
    /// The tool and its effect, on the entry of a tool call.
    pub tool: Option<String>,
    pub effect: Option<String>,
    pub untrusted: bool,
}

pub async fn insert(conn: &mut Conn, run: RunId, entry: &Entry) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into journal (run_id, path, value, tool, effect, untrusted)
         values ($1, $2, $3::text::json, $4, $5, $6)",
        run.0,
        entry.path,
        entry.value,
        entry.tool,
        entry.effect,
        entry.untrusted,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// A run's entries in the order written.
pub async fn of_run(conn: &mut Conn, run: RunId) -> sqlx::Result<Vec<Entry>> {
    sqlx::query_as!(
        Entry,
        r#"select path, value::text as "value!", tool, effect, untrusted
           from journal where run_id = $1 order by position"#,
        run.0
    )
    .fetch_all(conn)
    .await
}
