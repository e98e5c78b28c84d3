//! What every briefing needs to know of a thread, read for many at once.

use anyhow::Result;
use async_trait::async_trait;

use super::history::{self, Past, Span};
use crate::{
    base::Text,
    db::{Batched, Conn},
    engine::tool::changes,
    features::memory::{self, Fact, Newest},
};

pub struct Reading {
    pub messages: Span,
    pub facts: Newest,
}

pub struct Background {
    pub past: Vec<Past>,
    pub facts: Vec<Fact>,
    pub receipt: Option<Text>,
}

#[async_trait]
impl Batched for Reading {
    type Outcome = Background;

    async fn together(conn: &mut Conn, batch: &[&Self]) -> Result<Vec<Option<Background>>> {
        let (spans, newest): (Vec<_>, Vec<_>) =
            batch.iter().map(|reading| (reading.messages, reading.facts)).unzip();
        let threads: Vec<_> = newest.iter().map(|newest| newest.thread).collect();
        let past = history::recent(conn, &spans).await?;
        let facts = memory::newest_of_each(conn, &newest).await?;
        let receipts = changes::last_receipts(conn, &threads).await?;
        let each = past.into_iter().zip(facts).zip(receipts);
        Ok(each.map(|((past, facts), receipt)| Some(Background { past, facts, receipt })).collect())
    }
}
