//! Looks up who owns a private link.

use crate::{base::PersonId, db::Conn};

/// Those of `paths` that are links made for anyone but `person`.
pub async fn of_others(
    conn: &mut Conn,
    person: PersonId,
    paths: &[String],
) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        r#"select path as "path!" from unnest($2::text[]) as path, split_part(path, '/', 2) as given
           where exists(select from private_links
                        where route = split_part(path, '/', 1) and token = given and person_id <> $1)"#,
        person.0,
        paths,
    )
    .fetch_all(conn)
    .await
}
