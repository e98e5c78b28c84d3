//! All SQL. Each function takes a connection, so its caller decides what shares a transaction.

pub mod accounts;
pub mod addresses;
pub mod admin;
pub mod approvals;
pub mod arrivals;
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
pub mod history;
pub mod jobs;
pub mod journal;
pub mod link_codes;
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
pub mod skills;
pub mod steps;
pub mod threads;
pub mod usage;
pub mod waiting_requests;
pub mod watches;

pub use database::{check_usable, open, ping};

pub type Conn = sqlx::PgConnection;
pub type Transaction = sqlx::Transaction<'static, sqlx::Postgres>;
