//! What is known of a person. A thread sees its own facts and those of the main thread.

use chrono::{DateTime, Utc};

use crate::{
    base::{PersonId, RunId, ThreadId, id},
    db::Conn,
};

id!(FactId, i64);

#[derive(Debug, Clone)]
pub struct Fact {
    pub id: FactId,
    pub text: String,
    pub untrusted: bool,
    pub created_at: DateTime<Utc>,
    /// Whether it may be in every prompt.
    pub standing: bool,
}

pub struct NewFact<'a> {
    pub person: PersonId,
    /// `None` for a fact that every thread knows.
    pub thread: Option<ThreadId>,
    pub run: Option<RunId>,
    pub text: &'a str,
    pub untrusted: bool,
    pub now: DateTime<Utc>,
}

pub async fn insert(conn: &mut Conn, fact: &NewFact<'_>) -> sqlx::Result<FactId> {
    sqlx::query_scalar!(
        r#"insert into facts (person_id, thread_id, run_id, text, untrusted, created_at)
           values ($1, $2, $3, $4, $5, $6) returning id as "id: FactId""#,
        fact.person.0,
        fact.thread.map(|thread| thread.0),
        fact.run.map(|run| run.0),
        fact.text,
        fact.untrusted,
        fact.now,
    )
    .fetch_one(conn)
    .await
}

/// Whether the thread that would hold `fact` knows it already, word for word.
pub async fn is_known(conn: &mut Conn, fact: &NewFact<'_>) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from facts where thread_knows($1, $2, facts) and text = $3)
                  as "known!""#,
        fact.person.0,
        fact.thread.map(|thread| thread.0),
        fact.text,
    )
    .fetch_one(conn)
    .await
}

/// The facts that share with `text` at least half the words of the shorter of the two.
pub async fn sharing_words(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    text: &str,
) -> sqlx::Result<Vec<Fact>> {
    sqlx::query_as!(
        Fact,
        "select id, text, untrusted, created_at, standing
         from facts, to_tsvector('english', $3) new_words
         where id in (select matching_facts($1, $3)) and (thread_id is null or thread_id = $2)
           and 2 * cardinality(shared_stems(words, new_words))
               >= least(length(words), length(new_words))",
        person.0,
        thread.0,
        text,
    )
    .fetch_all(conn)
    .await
}

/// `None` for a fact that every thread knows.
pub async fn thread_of(conn: &mut Conn, id: FactId) -> sqlx::Result<Option<ThreadId>> {
    sqlx::query_scalar!(r#"select thread_id as "thread: ThreadId" from facts where id = $1"#, id.0)
        .fetch_one(conn)
        .await
}

pub async fn find(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    id: FactId,
) -> sqlx::Result<Option<Fact>> {
    sqlx::query_as!(
        Fact,
        "select id, text, untrusted, created_at, standing from facts
         where thread_knows($1, $2, facts) and id = $3",
        person.0,
        thread.0,
        id.0,
    )
    .fetch_optional(conn)
    .await
}

/// Newest first.
pub async fn newest(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    limit: i64,
) -> sqlx::Result<Vec<Fact>> {
    sqlx::query_as!(
        Fact,
        "select id, text, untrusted, created_at, standing from facts
         where thread_knows($1, $2, facts) order by id desc limit $3",
        person.0,
        thread.0,
        limit,
    )
    .fetch_all(conn)
    .await
}

/// The newest standing fact of each rank, then more, with medical needs before family. There is
/// only one town. An untrusted fact would be a stub, so it takes no place.
pub async fn standing(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    limit: i64,
) -> sqlx::Result<Vec<Fact>> {
    sqlx::query_as!(
        Fact,
        r#"select id as "id!", text as "text!", untrusted as "untrusted!",
                  created_at as "created_at!", standing as "standing!"
           from (select id, text, untrusted, created_at, standing, rank,
                        row_number() over (partition by rank order by id desc) - 1 as place
                 from facts, standing_rank(text, (select name from people where id = $1)) rank
                 where thread_knows($1, $2, facts) and standing and not untrusted) ranked
           where rank in (1, 3) or (rank = 2 and place = 0)
           order by place * rank, rank limit $3"#,
        person.0,
        thread.0,
        limit,
    )
    .fetch_all(conn)
    .await
}

/// The newest fact on where the person lives, if `text` is one too.
pub async fn town_beside(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    text: &str,
) -> sqlx::Result<Option<Fact>> {
    sqlx::query_as!(
        Fact,
        "select id, text, untrusted, created_at, standing from facts
         where thread_knows($1, $2, facts) and standing and standing_rank($3) = 2
           and standing_rank(text, (select name from people where id = $1)) = 2
         order by id desc limit 1",
        person.0,
        thread.0,
        text,
    )
    .fetch_optional(conn)
    .await
}

/// The newest facts with the words of `text`, if those are all too common to be indexed. Some
/// names are, such as Don and Will.
pub async fn with_stop_words(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    text: &str,
    limit: i64,
) -> sqlx::Result<Vec<Fact>> {
    sqlx::query_as!(
        Fact,
        "select id, text, untrusted, created_at, standing from facts
         where thread_knows($1, $2, facts) and (select length(folded_words($3)) = 0)
           and to_tsvector('simple', text) @@ plainto_tsquery('simple', $3)
         order by id desc limit $4",
        person.0,
        thread.0,
        text,
        limit,
    )
    .fetch_all(conn)
    .await
}

/// Those of `ids` that the thread knows, in the same order.
pub async fn among(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    ids: &[i64],
) -> sqlx::Result<Vec<Fact>> {
    sqlx::query_as!(
        Fact,
        "select id, text, untrusted, created_at, standing from facts
         where thread_knows($1, $2, facts) and id = any($3) order by array_position($3, id)",
        person.0,
        thread.0,
        ids,
    )
    .fetch_all(conn)
    .await
}

/// The newest facts that have every word of `text`, each whole.
pub async fn with_all_words(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    text: &str,
    limit: i64,
) -> sqlx::Result<Vec<Fact>> {
    sqlx::query_as!(
        Fact,
        "select id, text, untrusted, created_at, standing from facts
         where thread_knows($1, $2, facts)
           and tsvector_to_array(coalesce(folded, words))
               @> (select nullif(tsvector_to_array(folded_words($3)), '{}'))
         order by id desc limit $4",
        person.0,
        thread.0,
        text,
        limit,
    )
    .fetch_all(conn)
    .await
}
