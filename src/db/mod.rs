//! All SQL. Each function takes a connection, so its caller decides what shares a transaction.
//!
//! A function that takes many rows passes them as JSON. Postgres then keeps one plan for batches of
//! any size, and takes each to have 100 rows. So they reach other tables only through `= any(array(
//! ...))` or a lateral subquery with a limit, which it cannot turn into a scan of the whole table.

pub(crate) mod batch;
pub mod cluster;
mod codec;
mod database;
pub(crate) mod queue;

pub(crate) use batch::{Batched, Batches, by_place};
pub use database::open;
pub(crate) use database::{check_usable, ping};

pub type Conn = sqlx::PgConnection;
pub type Transaction = sqlx::Transaction<'static, sqlx::Postgres>;
