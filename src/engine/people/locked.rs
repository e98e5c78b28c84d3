//! Every transaction that writes a person's data first locks their row. That keeps their jobs in
//! order, and keeps two texts from changing the same thing at once.

use std::ops::{Deref, DerefMut};

use sqlx::PgPool;

use super::store;
use crate::{
    base::{Person, PersonId},
    db::{Conn, IfLocked, Transaction},
};

/// A transaction that has locked the people whose data it writes. Dropping it rolls it back.
pub struct Locked(Transaction);

impl Locked {
    /// Locks one person, and returns them as they now are.
    pub async fn person(mut tx: Transaction, id: PersonId) -> sqlx::Result<(Self, Person)> {
        let person = store::lock(&mut tx, id).await?;
        Ok((Self(tx), person))
    }

    /// Locks several, and returns those that it has locked.
    pub async fn people(
        pool: &PgPool,
        ids: &[PersonId],
        if_locked: IfLocked,
    ) -> sqlx::Result<(Self, Vec<Person>)> {
        let mut tx = pool.begin().await?;
        let people = store::lock_rows(&mut tx, ids, if_locked).await?;
        Ok((Self(tx), people))
    }

    /// The same for whoever has one of exactly these addresses.
    pub async fn owners(
        pool: &PgPool,
        addresses: &[String],
        if_locked: IfLocked,
    ) -> sqlx::Result<(Self, Vec<Person>)> {
        let mut tx = pool.begin().await?;
        let people = store::lock_owners(&mut tx, addresses, if_locked).await?;
        Ok((Self(tx), people))
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        self.0.commit().await
    }

    pub async fn rollback(self) -> sqlx::Result<()> {
        self.0.rollback().await
    }
}

impl From<Locked> for Transaction {
    fn from(locked: Locked) -> Self {
        locked.0
    }
}

impl Deref for Locked {
    type Target = Conn;

    fn deref(&self) -> &Conn {
        &self.0
    }
}

impl DerefMut for Locked {
    fn deref_mut(&mut self) -> &mut Conn {
        &mut self.0
    }
}
