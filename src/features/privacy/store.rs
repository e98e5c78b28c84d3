//! Each person's one export link.

use chrono::{DateTime, Utc};

use crate::{base::PersonId, db::Conn};

/// Opens the person's one export link, which closes any earlier one.
pub async fn open_export(
    conn: &mut Conn,
    person: PersonId,
    token: &str,
    until: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into exports (person_id, token, expires_at) values ($1, $2, $3)
         on conflict (person_id) do update set token = $2, expires_at = $3",
        person.0,
        token,
        until,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Whose export this token opens, if it still does.
pub async fn exporter(
    conn: &mut Conn,
    token: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<PersonId>> {
    sqlx::query_scalar!(
        r#"select id as "id: PersonId" from exports join people on id = person_id
           where token = $1 and expires_at > $2 and not blocked"#,
        token,
        now,
    )
    .fetch_optional(conn)
    .await
}
