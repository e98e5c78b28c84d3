//! What the run behind a thread's last reply left for the next text.

use serde::de::DeserializeOwned;

use crate::engine::run::{JournalPath, Work};

/// That run's journal entry under `path`.
pub async fn entry<T: DeserializeOwned>(
    work: &Work,
    path: &JournalPath,
) -> sqlx::Result<Option<T>> {
    let stored = sqlx::query_scalar!(
        r#"select value::text as "value!" from journal
           where path = $2 and run_id = (
               select run_id from messages
               where thread_id = $1 and kind not in ('text', 'acknowledgement')
               order by id desc limit 1)"#,
        work.run.thread.0,
        path.to_string(),
    );
    let stored = stored.fetch_optional(&mut *work.services.conn().await?).await?;
    Ok(stored.and_then(|value| serde_json::from_str(&value).ok()))
}
