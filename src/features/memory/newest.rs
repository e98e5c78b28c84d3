//! Every prompt starts from the person's newest facts, so they are read in batches.

use serde::Serialize;
use sqlx::{PgPool, types::Json};

use super::store::Fact;
use crate::{
    base::{PersonId, ThreadId},
    db::{Batched, IfLocked, by_place},
};

/// The newest `most` facts that a thread sees, newest first.
#[derive(Serialize)]
pub struct Newest {
    pub person: PersonId,
    pub thread: ThreadId,
    pub most: usize,
}

impl Batched for Newest {
    type Outcome = Vec<Fact>;

    async fn run(
        pool: &PgPool,
        batch: &[&Self],
        _: IfLocked,
    ) -> anyhow::Result<Vec<Option<Self::Outcome>>> {
        let rows = sqlx::query!(
            r#"select ordinality as "place!", id as "id!", text as "text!", untrusted as "untrusted!",
                      created_at as "created_at!", standing as "standing!"
               from rows from (jsonb_to_recordset($1) as (person bigint, thread bigint, most bigint))
                   with ordinality asked,
               lateral (
                   select id, text, untrusted, created_at, standing from facts
                   where thread_knows(person, thread, facts) order by id desc limit most) fact
               order by id desc"#,
            Json(batch) as _,
        )
        .map(|it| (it.place, Fact { id: it.id.into(), text: it.text, untrusted: it.untrusted, created_at: it.created_at, standing: it.standing }));
        let rows = rows.fetch_all(&mut *pool.acquire().await?).await?;
        Ok(by_place(batch.len(), rows).into_iter().map(Some).collect())
    }
}
