//! Who is held, and the reminders that wait for them.

use futures::stream::BoxStream;

use crate::{base::PersonId, db::Conn};

/// All that decides whether a person may text, apart from `ALLOWED_SENDERS`.
pub struct Access {
    pub person: PersonId,
    pub blocked: bool,
    pub invited: bool,
    pub addresses: Vec<String>,
    pub held: bool,
}

/// Of one person, or of everyone.
pub fn access(conn: &mut Conn, person: Option<PersonId>) -> BoxStream<'_, sqlx::Result<Access>> {
    sqlx::query_as!(
        Access,
        r#"select id as person, blocked, held, bool_or(invited) as "invited!",
                  array_agg(address) as "addresses!"
           from people join addresses on person_id = id
           where id between coalesce($1::bigint, 0) and coalesce($1, 9223372036854775807)
           group by id"#,
        person.map(|person| person.0),
    )
    .fetch(conn)
}

/// Holds or releases a person, with their reminders and those that they set for others. One that
/// two people have a part in stays held while either is.
pub async fn set(conn: &mut Conn, person: PersonId, held: bool) -> sqlx::Result<()> {
    sqlx::query!(
        "with person as (update people set held = $2 where id = $1)
         update reminders set state = case when $2 then 'held' else 'live' end
         where (person_id = $1 or sender_id = $1)
           and state = case when $2 then 'live' else 'held' end
           and ($2 or not exists(select from people other where other.held and other.id <> $1
                                 and other.id in (person_id, sender_id)))",
        person.0,
        held,
    )
    .execute(conn)
    .await
    .map(drop)
}
