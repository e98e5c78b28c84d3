//! The journal's rows. A path is written once.

use serde::Serialize;
use sqlx::types::Json;

use crate::{base::RunId, db::Conn};

#[derive(Debug, Clone, Serialize)]
pub struct Entry {
    pub path: String,
    /// JSON.
    pub value: String,
    /// The tool and its effect, on the entry of a tool call.
    pub tool: Option<String>,
    pub effect: Option<String>,
    pub untrusted: bool,
}

#[derive(Serialize)]
pub struct Row<'a> {
    pub run: RunId,
    #[serde(flatten)]
    pub entry: &'a Entry,
}

pub async fn insert(conn: &mut Conn, entries: &[Row<'_>]) -> sqlx::Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    sqlx::query!(
        "insert into journal (run_id, path, value, tool, effect, untrusted)
         select run, path, value::json, tool, effect, untrusted from jsonb_to_recordset($1)
             as entry(run uuid, path text, value text, tool text, effect text, untrusted boolean)",
        Json(entries) as _,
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
