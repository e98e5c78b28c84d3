//! What is still to be indexed, and where its vectors go.

use crate::{
    base::{PersonId, ThreadId},
    db::Conn,
    features::memory::{
        room,
        vectors::{self, ENTRY_BYTES},
    },
};

/// Messages are indexed so many at a time. The newest are in the prompt anyway.
const MESSAGES_BEHIND: i64 = 20;
/// A block takes no more entries once it has this many.
const BLOCK_ENTRIES: usize = 512;
/// In characters. A model reads no more than this of a text.
const LONGEST_TEXT: i32 = 1000;

pub struct State {
    /// Whether some thread knows more facts than fit in a prompt.
    pub has_many_facts: bool,
    pub has_vectors: bool,
    /// Indexing goes oldest first, so this looks only at the newest.
    pub is_behind: bool,
}

pub async fn state(conn: &mut Conn, person: PersonId, model: &str) -> sqlx::Result<State> {
    sqlx::query_as!(
        State,
        r#"select exists(
                      select from threads where person_id = $1 and (
                          select count(*) > $3 or sum(octet_length(text) + $4) > $5
                          from (select text from facts where thread_knows($1, threads.id, facts)
                                order by id desc limit $3::bigint + 1) known)
                  ) as "has_many_facts!",
                  exists(select from vector_blocks where person_id = $1 and model = $2)
                      as "has_vectors!",
                  ((select not exists(select from vectors where fact_id = fact.id and model = $2)
                    from (select id from facts where person_id = $1 and not forgotten
                          order by id desc limit 1) fact)
                   or (select not exists(select from vectors where message_id = it.id and model = $2)
                       from (select id from searchable_messages
                             where body ~ '\S' and id = any(array(
                                 select id from messages where person_id = $1
                                 order by id desc limit 100))
                             order by id desc offset $6 limit 1) it)
                  ) is true as "is_behind!""#,
        person.0,
        model,
        room::MOST_FACTS as i64,
        room::BYTES_AROUND as i32,
        room::BYTES as i64,
        MESSAGES_BEHIND,
    )
    .fetch_one(conn)
    .await
}

/// The people whose facts, in all their threads together, would not fit in a prompt.
pub async fn with_many_facts(conn: &mut Conn) -> sqlx::Result<Vec<PersonId>> {
    sqlx::query_scalar!(
        r#"select person_id as "person!: PersonId" from facts where not forgotten group by person_id
           having count(*) > $1 or sum(octet_length(text) + $2) > $3"#,
        room::MOST_FACTS as i64,
        room::BYTES_AROUND as i32,
        room::BYTES as i64,
    )
    .fetch_all(conn)
    .await
}

pub struct Unindexed {
    pub id: i64,
    pub is_fact: bool,
    pub thread: Option<ThreadId>,
    pub text: String,
}

/// Facts before messages, and each oldest first.
pub async fn unindexed(
    conn: &mut Conn,
    person: PersonId,
    model: &str,
    limit: i64,
) -> sqlx::Result<Vec<Unindexed>> {
    sqlx::query_as!(
        Unindexed,
        r#"select id as "id!", is_fact as "is_fact!", thread_id as "thread?: ThreadId",
                  left(text, $4) as "text!"
           from ((select id, true as is_fact, thread_id, text from facts
                  where person_id = $1 and not forgotten
                    and not exists(select from vectors where fact_id = facts.id and model = $2)
                  order by id limit $3)
                 union all
                 -- `offset 0` spares the indexed messages the cost of the view.
                 (select message.id, false, thread_id, body
                  from (select id from messages where person_id = $1
                          and not exists(select from vectors
                                         where message_id = messages.id and model = $2)
                        order by id offset 0) missing,
                  lateral (select * from searchable_messages
                           where id = missing.id and body ~ '\S' offset 0) message
                  order by missing.id limit $3)) it
           order by is_fact desc, id limit $3"#,
        person.0,
        model,
        limit,
        LONGEST_TEXT,
    )
    .fetch_all(conn)
    .await
}

/// Stores the vectors of `rows`, which are of one kind and one thread. It leaves out any that has
/// been indexed, hidden or deleted since it was read. The person must be locked.
pub async fn add(
    conn: &mut Conn,
    person: PersonId,
    model: &str,
    rows: &[(&Unindexed, Vec<f32>)],
) -> sqlx::Result<()> {
    let Some((first, _)) = rows.first() else { return Ok(()) };
    let block = sqlx::query_scalar!(
        r#"with open as (
               select id from vector_blocks
               where person_id = $1 and thread_id is not distinct from $2::bigint and of_facts = $3
                 and model = $4 and octet_length(entries) < $5
               order by id desc limit 1 for update),
           new as (
               insert into vector_blocks (person_id, thread_id, of_facts, model)
               select $1, $2, $3, $4 where not exists(select from open) returning id)
           select coalesce((select id from open), (select id from new)) as "id!""#,
        person.0,
        first.thread.map(|thread| thread.0),
        first.is_fact,
        model,
        (BLOCK_ENTRIES * ENTRY_BYTES) as i32,
    )
    .fetch_one(&mut *conn)
    .await?;
    let ids: Vec<_> = rows.iter().map(|(row, _)| row.id).collect();
    let quantised: Vec<_> = rows.iter().map(|(_, vector)| vectors::quantised(vector)).collect();
    let entries: Vec<_> = rows.iter().map(|(row, vector)| vectors::entry(row.id, vector)).collect();
    sqlx::query!(
        "with given as (
             select * from unnest($4::bigint[], $5::bytea[], $6::bytea[]) it(id, vector, entry)),
         added as (
             insert into vectors (block_id, fact_id, message_id, model, vector)
             select $1::bigint, case when $2::boolean then id end, case when not $2 then id end,
                    $3::text, vector
             from given
             where case when $2 then (select not forgotten from facts where id = given.id)
                        else (select true from searchable_messages where id = given.id) end
             on conflict do nothing returning coalesce(fact_id, message_id) as id)
         update vector_blocks
         set entries = entries || coalesce(
             (select string_agg(entry, ''::bytea) from given join added using (id)), '')
         where id = $1",
        block,
        first.is_fact,
        model,
        &ids,
        &quantised,
        &entries,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn drop_other_models(conn: &mut Conn, person: PersonId, model: &str) -> sqlx::Result<()> {
    sqlx::query!("delete from vector_blocks where person_id = $1 and model <> $2", person.0, model)
        .execute(conn)
        .await
        .map(drop)
}
