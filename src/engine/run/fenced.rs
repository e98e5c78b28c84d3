//! Writes that only a job's holder may make. Those of many jobs share one transaction.

use anyhow::Result;
use async_trait::async_trait;
use sqlx::Connection;

use crate::{
    db::{
        Batched, Conn, batch,
        queue::{Holder, LeaseLost, jobs},
    },
    engine::people,
};

#[async_trait]
pub trait Fenced: Sized + Send + Sync + 'static {
    type Outcome: Send + 'static;

    /// One outcome for each, in order. Their people and their jobs are locked.
    async fn write(conn: &mut Conn, all: &[&Self]) -> Result<Vec<Self::Outcome>>;
}

pub struct ByHolder<T> {
    pub holder: Holder,
    pub write: T,
}

#[async_trait]
impl<T: Fenced> Batched for ByHolder<T> {
    type Outcome = T::Outcome;

    async fn together(conn: &mut Conn, batch: &[&Self]) -> Result<Vec<Option<T::Outcome>>> {
        let mut tx = conn.begin().await?;
        let holders: Vec<_> = batch.iter().map(|request| request.holder).collect();
        let holds = jobs::fence(&mut tx, &holders).await?;
        let held = batch.iter().zip(&holds).filter(|(_, holds)| **holds);
        let writes: Vec<_> = held.map(|(request, _)| &request.write).collect();
        let outcomes = T::write(&mut tx, &writes).await?;
        tx.commit().await?;
        Ok(batch::spread(&holds, outcomes))
    }

    async fn alone(&self, conn: &mut Conn) -> Result<T::Outcome> {
        let Holder { person, claim } = self.holder;
        let mut tx = conn.begin().await?;
        people::lock_fenced(&mut tx, person, claim).await?.ok_or(LeaseLost)?;
        let outcome = T::write(&mut tx, &[&self.write]).await?.pop().ok_or(LeaseLost)?;
        tx.commit().await?;
        Ok(outcome)
    }
}
