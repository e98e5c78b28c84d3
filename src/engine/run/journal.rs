//! A run's memory of what it has learnt and done. A resumed run reads its way back to where it
//! was, repeating no model call and no effect.

use anyhow::Context;
use parking_lot::{Mutex, MutexGuard};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    entries::{self, JournalEntry},
    path::JournalPath,
};
use crate::{base::RunId, engine::people::Locked};

pub struct Journal {
    run: RunId,
    /// Committed entries, and buffered ones that will be committed before we act on them.
    entries: Mutex<Vec<JournalEntry>>,
}

impl Journal {
    pub fn new(run: RunId, entries: Vec<JournalEntry>) -> Self {
        Self { run, entries: Mutex::new(entries) }
    }

    pub fn get<T: DeserializeOwned>(&self, path: &JournalPath) -> anyhow::Result<Option<T>> {
        self.entries().iter().find(|entry| entry.path == *path).map(read).transpose()
    }

    /// Writes `value` and commits it together with whatever else `tx` holds.
    pub async fn commit(
        &self,
        tx: Locked,
        path: &JournalPath,
        value: &impl Serialize,
    ) -> anyhow::Result<()> {
        self.commit_entry(tx, entry(path, value)?).await
    }

    pub async fn commit_entry(&self, mut tx: Locked, entry: JournalEntry) -> anyhow::Result<()> {
        entries::insert(&mut tx, &[(self.run, &entry)]).await?;
        tx.commit().await?;
        self.entries().push(entry);
        Ok(())
    }

    /// Overrides the value at `path` in memory, for this attempt only.
    pub fn reread_as(&self, path: &JournalPath, value: &impl Serialize) -> anyhow::Result<()> {
        if let Some(entry) = self.entries().iter_mut().find(|entry| entry.path == *path) {
            entry.value = serde_json::to_string(value)?;
        }
        Ok(())
    }

    pub fn entries(&self) -> MutexGuard<'_, Vec<JournalEntry>> {
        self.entries.lock()
    }
}

pub fn entry(path: &JournalPath, value: &impl Serialize) -> anyhow::Result<JournalEntry> {
    let value = serde_json::to_string(value)?;
    Ok(JournalEntry { path: path.clone(), value, tool: None, effect: None, untrusted: false })
}

pub fn read<T: DeserializeOwned>(entry: &JournalEntry) -> anyhow::Result<T> {
    // Serde's own message could quote the entry, which is not for logs.
    serde_json::from_str(&entry.value)
        .ok()
        .with_context(|| format!("cannot read the journal at {}", entry.path))
}
