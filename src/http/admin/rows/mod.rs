//! The admin API's SQL for the engine's own tables. The rows that it reads are that API's replies,
//! so none holds a secret.
//!
//! Every list resumes from a key instead of an offset, and must be read in a snapshot.

pub mod approvals;
pub mod attempts;
pub mod audit;
pub mod idempotency;
pub mod messages;
pub mod people;
pub mod queue;
pub mod runs;
pub mod scan;
pub mod sessions;
pub mod trace;

pub use approvals::Approval;
pub use audit::{AuditEntry, NewEntry};
pub use idempotency::{Answered, KEPT_FOR};
pub use messages::Message;
pub use people::{Filter, Person};
pub use queue::{DeadJob, Job};
pub use runs::Run;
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
