//! An answer that would take several messages may be stored elsewhere, and sent in short.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use futures::future::BoxFuture;

use super::parts::Reply;
use crate::{
    base::{Locale, PersonId},
    db::Conn,
    engine::{people::Locked, run::Work},
};

/// Where long answers are kept.
#[derive(Clone, Copy)]
pub struct LongAnswers {
    /// `None` if the reply should go as it is. It formats the whole reply, so hold no transaction.
    pub shorten: fn(&Work, &Reply, &Locale) -> Option<Box<dyn LongAnswer>>,
    pub kept_after: KeptAfter,
    pub delete: fn(&mut Conn, i64) -> BoxFuture<'_, sqlx::Result<()>>,
}

/// The next few of a person's long answers after this id, in order.
type KeptAfter = fn(&mut Conn, PersonId, i64) -> BoxFuture<'_, sqlx::Result<Vec<KeptAnswer>>>;

pub struct KeptAnswer {
    pub id: i64,
    pub text: String,
    pub written_at: DateTime<Utc>,
}

#[async_trait]
pub trait LongAnswer: Send + Sync {
    /// Stores the whole of it, and returns what to text.
    async fn store(self: Box<Self>, conn: &mut Locked, work: &Work) -> anyhow::Result<Reply>;
}
