//! All SQL. Each function takes a connection, so its caller decides what shares a transaction.
//!
//! A function that takes many rows passes them as JSON. Postgres then keeps one plan for batches of
//! any size, and takes each to have 100 rows. So they reach other tables only through `= any(array(
//! ...))` or a lateral subquery with a limit, which it cannot turn into a scan of the whole table.

pub mod accounts;
pub mod addresses;
pub mod admin;
pub mod approvals;
pub mod arrivals;
pub mod background;
pub mod batch;
pub mod budgets;
pub mod changes;
pub mod cluster;
mod codec;
pub mod connect_links;
pub mod contacts;
mod database;
pub mod delivery;
pub mod facts;
pub mod focus;
pub mod followed_up_mails;
pub mod forgetting;
pub mod held;
pub mod history;
pub mod jobs;
pub mod journal;
pub mod ledger;
pub mod link_codes;
pub mod link_tokens;
pub mod lists;
pub mod media;
pub mod messages;
pub mod model_calls;
pub mod outbox;
pub mod pages;
pub mod people;
pub mod personal;
pub mod reminders;
pub mod retention;
pub mod runs;
pub mod senders;
pub mod skills;
pub mod steps;
pub mod threads;
pub mod usage;
pub mod waiting_requests;
pub mod watches;

pub use database::{check_usable, open, ping};

pub type Conn = sqlx::PgConnection;
pub type Transaction = sqlx::Transaction<'static, sqlx::Postgres>;
