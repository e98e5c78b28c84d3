//! The journal's rows. A path is written once.

use serde::Serialize;
use sqlx::types::Json;

use super::path::JournalPath;
use crate::{base::RunId, db::Conn};

#[derive(Debug, Clone, Serialize)]
pub struct JournalEntry {
    pub path: JournalPath,
    /// JSON.
    pub value: String,
    /// The tool and its effect, on the entry of a tool call.
    pub tool: Option<String>,
    pub effect: Option<String>,
    pub untrusted: bool,
}

pub async fn insert(conn: &mut Conn, entries: &[(RunId, &JournalEntry)]) -> sqlx::Result<()> {
    #[derive(Serialize)]
    struct Row<'a> {
        run: RunId,
        by_shortcut: bool,
        #[serde(flatten)]
        entry: &'a JournalEntry,
    }
    let rows = entries.iter().map(|&(run, entry)| Row {
        run,
        by_shortcut: entry.path.is_within(&JournalPath::SHORTCUT),
        entry,
    });
    if entries.is_empty() {
        return Ok(());
    }
    sqlx::query!(
        "insert into journal (run_id, path, value, tool, effect, untrusted, by_shortcut)
         select run, path, value::json, tool, effect, untrusted, by_shortcut
         from jsonb_to_recordset($1)
             as entry(run uuid, path text, value text, tool text, effect text, untrusted boolean,
                  by_shortcut boolean)",
        Json(rows.collect::<Vec<_>>()) as _,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// A run's entries in the order written.
pub async fn of_run(conn: &mut Conn, run: RunId) -> sqlx::Result<Vec<JournalEntry>> {
    sqlx::query_as!(
        JournalEntry,
        r#"select path, value::text as "value!", tool, effect, untrusted
           from journal where run_id = $1 order by position"#,
        run.0
    )
    .fetch_all(conn)
    .await
}
