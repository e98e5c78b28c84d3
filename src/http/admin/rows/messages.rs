//! Messages with the fate of each part, newest first.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::choices;
use crate::{
    base::{PartId, PersonId},
    db::Conn,
    http::admin::paging::Window,
};

/// How many of the newest messages a search reads before it turns to the text index.
const READ_FIRST: i64 = 10_000;

#[derive(Serialize, ToSchema)]
pub struct Message {
    pub id: i64,
    pub person_id: i64,
    pub person_name: Option<String>,
    pub thread_id: i64,
    pub run_id: Option<Uuid>,
    /// `text` is the person's. `acknowledgement`, `answer`, `reminder` and `notice` are ours.
    pub kind: String,
    /// The person's end of it.
    pub address: String,
    pub body: String,
    /// Whether it carries outsiders' words.
    pub untrusted: bool,
    pub sent_at: DateTime<Utc>,
    /// The state of the part that has got least far, leaving out those that were replaced. Null
    /// on the person's own texts.
    pub delivery: Option<String>,
    #[schema(value_type = Vec<Part>)]
    pub parts: Json<Vec<Part>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Part {
    pub id: i64,
    /// `inline` (returned in the webhook's response), `waiting`, `sending`, `sent`, `delivered`
    /// or `failed`.
    pub state: String,
    /// As it was sent: formatted for its channel.
    pub body: String,
    /// Not the message's own after a fallback from WhatsApp to SMS.
    pub address: String,
    /// The failed part that this one is another try at.
    pub replaces: Option<i64>,
    pub attempts: i32,
    /// 0 on any channel but SMS.
    pub segments: i32,
    pub provider_id: Option<String>,
    pub error_code: Option<i32>,
    pub error: Option<String>,
    /// What the provider itself said when it refused the part.
    pub provider_message: Option<String>,
}

choices!(Kind: Text, Acknowledgement, Answer, Reminder, Notice);
choices!(Trouble: Pending, Failed);

impl Trouble {
    pub fn states(self) -> &'static [&'static str] {
        match self {
            Self::Pending => &["waiting", "sending"],
            Self::Failed => &["failed"],
        }
    }
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    pub person: Option<i64>,
    pub thread: Option<i64>,
    pub run: Option<Uuid>,
    #[param(inline)]
    pub kind: Option<Kind>,
    /// Only messages with a part that is still to be sent, or that failed and was not replaced.
    #[param(inline)]
    pub delivery: Option<Trouble>,
    /// Words that the message must all hold, or a phone number in its address or its words. A search
    /// for a number, or for common words alone, may give a short or empty page that has a `next`.
    pub q: Option<String>,
    /// Begin at the message with this id, instead of at the newest.
    pub through: Option<i64>,
}

impl Filter {
    /// The id below which the page lies.
    pub fn start(&self, window: &Window<i64>) -> Option<i64> {
        window.after.or(self.through.map(|id| id.saturating_add(1)))
    }
}

pub async fn list(
    conn: &mut Conn,
    filter: &Filter,
    window: Window<i64>,
) -> sqlx::Result<Vec<Message>> {
    let window = Window { after: filter.start(&window), ..window };
    let ids = match filter.delivery {
        Some(trouble) => in_trouble(conn, trouble, filter, window).await?,
        None => matching(conn, filter, window).await?,
    };
    load(conn, &ids).await
}

pub async fn get(conn: &mut Conn, id: i64) -> sqlx::Result<Message> {
    load(conn, &[id]).await?.pop().ok_or(sqlx::Error::RowNotFound)
}

/// A common word is found soonest by reading back from the newest message, and a rare one by the
/// text index. The planner cannot tell which it has, so this does the one and then the other.
async fn matching(conn: &mut Conn, filter: &Filter, window: Window<i64>) -> sqlx::Result<Vec<i64>> {
    sqlx::query_scalar!(
        r#"with chosen as not materialized (
               select id, words from messages
               where ($1::bigint is null or person_id = $1) and ($2::bigint is null or thread_id = $2)
                 and ($3::uuid is null or run_id = $3) and ($4::text is null or kind = $4)
                 and ($6::bigint is null or id < $6)),
           recent as materialized (
               select id, $5::text is null or words @@ plainto_tsquery('english', $5) as matches
               from chosen order by id desc limit $8),
           older as materialized (
               select id from chosen where words @@ plainto_tsquery('english', $5))
           (select id as "id!" from recent where matches)
           union all
           (select id from older
            where (select count(*) from recent) = $8 and id < (select min(id) from recent)
            order by id desc)
           limit $7"#,
        filter.person,
        filter.thread,
        filter.run,
        filter.kind as Option<Kind>,
        filter.q,
        window.after,
        window.limit,
        if filter.q.is_some() { READ_FIRST } else { window.limit },
    )
    .fetch_all(conn)
    .await
}

async fn in_trouble(
    conn: &mut Conn,
    trouble: Trouble,
    filter: &Filter,
    window: Window<i64>,
) -> sqlx::Result<Vec<i64>> {
    sqlx::query_scalar!(
        r#"select distinct message_id as "id!" from final_parts
           join messages on messages.id = message_id
           where state = any($8)
             and ($1::bigint is null or messages.person_id = $1)
             and ($2::bigint is null or thread_id = $2)
             and ($3::uuid is null or run_id = $3) and ($4::text is null or kind = $4)
             and ($5::text is null or words @@ plainto_tsquery('english', $5))
             and ($6::bigint is null or message_id < $6)
           order by message_id desc limit $7"#,
        filter.person,
        filter.thread,
        filter.run,
        filter.kind as Option<Kind>,
        filter.q,
        window.after,
        window.limit,
        trouble.states() as _,
    )
    .fetch_all(conn)
    .await
}

pub async fn load(conn: &mut Conn, ids: &[i64]) -> sqlx::Result<Vec<Message>> {
    sqlx::query_as!(
        Message,
        r#"select message.id, person_id, thread_id, run_id, kind, address, untrusted, sent_at,
                  unquoted(body) as "body!",
                  (select name from people where id = person_id) as person_name,
                  (select state from final_parts where message_id = message.id
                   order by array_position(array['failed', 'waiting', 'sending', 'sent'], state)
                   limit 1) as delivery,
                  (select coalesce(jsonb_agg(part order by id), '[]')
                   from outbox part where message_id = message.id) as "parts!: _"
           from messages message where id = any($1) order by id desc"#,
        ids
    )
    .fetch_all(conn)
    .await
}

/// The parts of a message that failed and that nothing stands in for.
pub async fn lost_parts(conn: &mut Conn, message: i64) -> sqlx::Result<Vec<PartId>> {
    sqlx::query_scalar!(
        r#"select id as "id!: PartId" from final_parts where message_id = $1 and state = 'failed'
           order by id"#,
        message
    )
    .fetch_all(conn)
    .await
}

/// The person's last message. Under their lock, that is the one just stored.
pub async fn newest(conn: &mut Conn, person: PersonId) -> sqlx::Result<Message> {
    let newest = sqlx::query_scalar!(
        "select id from messages where person_id between $1 and $1
         order by person_id desc, id desc limit 1",
        person.0
    );
    let id = newest.fetch_one(&mut *conn).await?;
    get(conn, id).await
}
