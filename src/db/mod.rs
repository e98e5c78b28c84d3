//! Postgres: the pool, batches, the queue and the private cluster.
//!
//! SQL lives beside the code that owns its tables. A function with SQL takes a connection, so its
//! caller decides what shares a transaction.

pub(crate) mod batch;
pub mod cluster;
mod codec;
mod database;
mod failure;
pub mod queue;

pub(crate) use batch::{Batched, Batches, IfLocked, by_place};
pub use database::open;
pub(crate) use database::{check_usable, connect, ping};
pub(crate) use failure::explained;

pub type Conn = sqlx::PgConnection;
pub type Transaction = sqlx::Transaction<'static, sqlx::Postgres>;
