//! On whose behalf, and in which transaction, an action is taken.

use chrono::{DateTime, Utc};
use serde_json::json;

use super::{
    changes::{self, NewChange},
    reversal::Reversal,
};
use crate::{
    base::{Person, RunId, Text, ThreadId, config::Config},
    db::Conn,
};

pub struct Scope<'a> {
    pub config: &'a Config,
    /// An open transaction in which `person` was locked and read.
    pub conn: &'a mut Conn,
    pub person: &'a mut Person,
    pub thread: ThreadId,
    /// `None` for a change made on a page or by the operator.
    pub run: Option<RunId>,
    /// The mark that whatever is written here carries.
    pub untrusted: bool,
    pub now: DateTime<Utc>,
    /// When the request was made. Time phrases count from here.
    pub said_at: DateTime<Utc>,
}

impl<'a> Scope<'a> {
    /// For a change that is asked for now, on a page or by the operator.
    pub fn outside_run(
        config: &'a Config,
        conn: &'a mut Conn,
        person: &'a mut Person,
        thread: ThreadId,
        now: DateTime<Utc>,
    ) -> Self {
        Self { config, conn, person, thread, run: None, untrusted: false, now, said_at: now }
    }

    /// Records a change that has just been made, and returns its receipt.
    pub async fn record(&mut self, receipt: Text, reversal: Reversal) -> sqlx::Result<Text> {
        let receipt = Text::marked(receipt.body, receipt.untrusted || self.untrusted);
        let change = NewChange {
            person: self.person.id,
            thread: self.thread,
            run: self.run,
            receipt: &receipt,
            reversal: json!(reversal),
            now: self.now,
        };
        changes::insert(self.conn, &change).await?;
        Ok(receipt)
    }
}
