//! Reads what there is to rank.

use futures::TryStreamExt;

use super::{
    ranking::Pool,
    terms::{self, Term},
};
use crate::{
    base::{PersonId, ThreadId},
    db::Conn,
    features::memory::vectors::{Scan, Shortlist},
};

/// So many of the newest are all read, which also shows how common each word is.
const NEWEST_FACTS: i64 = 1000;
const NEWEST_MESSAGES: i64 = 500;

/// The facts that a thread knows, or its messages.
#[derive(Clone, Copy)]
pub struct Shelf {
    pub person: PersonId,
    pub thread: ThreadId,
    pub of_facts: bool,
}

pub async fn stems(conn: &mut Conn, text: &str) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(r#"select tsvector_to_array(folded_words($1)) as "stems!""#, text)
        .fetch_one(conn)
        .await
}

pub async fn pool(conn: &mut Conn, shelf: Shelf, terms: &[Term]) -> sqlx::Result<Pool> {
    if terms.is_empty() {
        return Ok(Pool::default());
    }
    let (any_term, searches) = (terms::any_of(terms), terms::searches(terms));
    let (ids, stems, newest) = if shelf.of_facts {
        let found = sqlx::query!(
            r#"select array_agg(id) as ids,
                      array_agg(array_to_string(tsvector_to_array(coalesce(folded, words)), ' ')) as stems,
                      (select count(*) from (
                           select from facts where thread_knows($1, $2, facts)
                           order by id desc limit $3) it) as "newest!"
               from facts where id = any(array(
                   select candidate_facts($1, $2, $3, $4::text::tsquery, $5::text[]::tsquery[])))"#,
            shelf.person.0,
            shelf.thread.0,
            NEWEST_FACTS,
            any_term,
            &searches,
        )
        .fetch_one(conn)
        .await?;
        (found.ids, found.stems, found.newest)
    } else {
        let found = sqlx::query!(
            r#"select array_agg(id) as ids,
                      array_agg(array_to_string(tsvector_to_array(words), ' ')) as stems,
                      (select count(*) from (
                           select from messages where thread_id = $1 order by id desc limit $2) it
                      ) as "newest!"
               from searchable_messages where id = any(array(
                   select candidate_messages($1, $2, $3::text::tsquery, $4::text[]::tsquery[])))"#,
            shelf.thread.0,
            NEWEST_MESSAGES,
            any_term,
            &searches,
        )
        .fetch_one(conn)
        .await?;
        (found.ids, found.stems, found.newest)
    };
    let texts: Vec<_> = ids.into_iter().flatten().zip(stems.into_iter().flatten()).collect();
    Ok(Pool { out_of: texts.len().max(newest as usize), texts })
}

/// The entries whose signs are most like those of `query`. Some may be hidden.
pub async fn shortlist(
    conn: &mut Conn,
    shelf: Shelf,
    model: &str,
    query: &[f32],
) -> sqlx::Result<Shortlist> {
    let mut blocks = sqlx::query_scalar!(
        "select entries from vector_blocks
         where person_id = $1 and (thread_id is null or thread_id = $2) and of_facts = $3
           and model = $4",
        shelf.person.0,
        shelf.thread.0,
        shelf.of_facts,
        model,
    )
    .fetch(conn);
    let mut scan = Scan::new(query);
    while let Some(block) = blocks.try_next().await? {
        scan.add(&block);
    }
    Ok(scan.finish())
}

/// The vectors of those of `ids` that have one and that may be found.
pub async fn vectors(
    conn: &mut Conn,
    shelf: Shelf,
    model: &str,
    ids: &[i64],
) -> sqlx::Result<Vec<(i64, Vec<u8>)>> {
    if shelf.of_facts {
        sqlx::query!(
            r#"select fact_id as "id!", vector from vectors
               where fact_id = any($1) and model = $2
                 and (select not forgotten from facts where id = fact_id)"#,
            ids,
            model,
        )
        .map(|row| (row.id, row.vector))
        .fetch_all(conn)
        .await
    } else {
        sqlx::query!(
            r#"select message_id as "id!", vector from vectors
               where message_id = any($1) and model = $2
                 and (select true from searchable_messages where id = message_id)"#,
            ids,
            model,
        )
        .map(|row| (row.id, row.vector))
        .fetch_all(conn)
        .await
    }
}
