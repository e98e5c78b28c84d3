//! Reads threads' recent history and last receipts, in batches.

use anyhow::Result;
use sqlx::PgPool;

use super::history::{self, Past, Span};
use crate::{
    base::Text,
    db::{Batched, IfLocked},
    engine::tool::changes,
};

pub struct Recent {
    pub past: Vec<Past>,
    pub receipt: Option<Text>,
}

impl Batched for Span {
    type Outcome = Recent;

    async fn run(pool: &PgPool, batch: &[&Self], _: IfLocked) -> Result<Vec<Option<Recent>>> {
        let (spans, threads): (Vec<_>, Vec<_>) =
            batch.iter().map(|span| (**span, span.thread)).unzip();
        let conn = &mut *pool.acquire().await?;
        let past = history::recent(conn, &spans).await?;
        let receipts = changes::last_receipts(conn, &threads).await?;
        let each = past.into_iter().zip(receipts);
        Ok(each.map(|(past, receipt)| Some(Recent { past, receipt })).collect())
    }
}
