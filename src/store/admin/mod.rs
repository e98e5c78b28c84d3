//! The admin API's SQL. The rows that it reads are that API's replies, so none holds a secret.
//!
//! Every list resumes from a key instead of an offset, and must be read in a [`snapshot`].

pub mod access;
pub mod accounts;
pub mod activity;
pub mod approvals;
pub mod audit;
pub mod idempotency;
pub mod memory;
pub mod messages;
pub mod pages;
pub mod people;
pub mod queue;
pub mod reminders;
pub mod runs;
pub mod sessions;
pub mod skills;
pub mod threads;
pub mod trace;

use sqlx::PgPool;

use crate::db::Transaction;

pub use accounts::{Account, Filter};
pub use activity::{Count, Present};
pub use approvals::Approval;
pub use audit::{AuditEntry, NewEntry};
pub use idempotency::{Answered, KEPT_FOR};
pub use memory::{Fact, FactFilter, ItemFilter, ListItem};
pub use messages::Message;
pub use pages::PageLink;
pub use people::Person;
pub use queue::{DeadJob, Job};
pub use reminders::Reminder;
pub use runs::Run;
pub use skills::Skill;
pub use threads::Thread;
pub use trace::{Call, Entry, Receipt};

/// The values that a filter takes, spelt as the database spells them.
macro_rules! choices {
    ($name:ident: $($choice:ident),+) => {
        #[derive(Clone, Copy, serde::Deserialize, utoipa::ToSchema, sqlx::Type)]
        #[serde(rename_all = "snake_case")]
        #[sqlx(type_name = "text", rename_all = "snake_case")]
        pub enum $name {
            $($choice),+
        }
    };
}
pub(crate) use choices;

/// Up to `limit` rows that follow the key `after`.
pub struct Window<K> {
    pub after: Option<K>,
    pub limit: i64,
}

impl<K> Window<K> {
    const ONE: Self = Self { after: None, limit: 1 };
}

/// One consistent view of the database. Each query in it is planned for the filters that were
/// given, since a plan shared between all filters could use the index of none. Rows are priced
/// higher than usual, so that two filters intersect their indexes before any row is read.
pub async fn snapshot(pool: &PgPool) -> sqlx::Result<Transaction> {
    pool.begin_with(
        "begin isolation level repeatable read, read only;
         set local plan_cache_mode = force_custom_plan;
         set local cpu_tuple_cost = 0.05;
         set local jit = off;
         set local statement_timeout = '20s'",
    )
    .await
}
