//! What the database is asked around a send that goes well, in a form that sends can share.

use anyhow::Result;
use async_trait::async_trait;

use super::{
    delivery::{self, Delivery, Taken},
    parts,
};
use crate::{
    base::{JobId, PartId},
    db::{Batched, Conn, queue::jobs},
    engine::{budget, run::Fenced},
};

pub struct Find(pub PartId);

#[async_trait]
impl Batched for Find {
    type Outcome = Option<Delivery>;

    async fn together(conn: &mut Conn, batch: &[&Self]) -> Result<Vec<Option<Self::Outcome>>> {
        let ids: Vec<_> = batch.iter().map(|find| find.0).collect();
        let found = delivery::find_all(conn, &ids).await?;
        Ok(ids.iter().map(|&id| Some(found.iter().find(|part| part.id == id).cloned())).collect())
    }
}

/// Records that a part is about to be sent.
pub struct Begin(pub PartId);

#[async_trait]
impl Fenced for Begin {
    /// Whether it is still unsent.
    type Outcome = bool;

    async fn write(conn: &mut Conn, all: &[&Self]) -> Result<Vec<bool>> {
        let ids: Vec<_> = all.iter().map(|begin| begin.0).collect();
        let unsent = delivery::begin_attempts(conn, &ids).await?;
        Ok(ids.iter().map(|id| unsent.contains(id)).collect())
    }
}

/// Records that a part was sent, which ends its job.
pub struct Finish(pub Taken, pub JobId);

#[async_trait]
impl Fenced for Finish {
    type Outcome = ();

    async fn write(conn: &mut Conn, all: &[&Self]) -> Result<Vec<()>> {
        let (taken, jobs): (Vec<_>, Vec<_>) = all.iter().map(|it| (&it.0, it.1)).unzip();
        record_sent(conn, &taken).await?;
        jobs::delete(conn, &jobs).await?;
        Ok(vec![(); all.len()])
    }
}

/// Marks parts as sent, and charges for each once.
pub async fn record_sent(conn: &mut Conn, taken: &[&Taken]) -> sqlx::Result<()> {
    delivery::mark_sent(conn, taken).await?;
    let ids: Vec<_> = taken.iter().map(|it| it.part).collect();
    let charges = parts::take_charges(conn, &ids).await?;
    budget::charge(conn, &charges).await
}
