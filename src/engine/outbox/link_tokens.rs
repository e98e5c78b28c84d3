//! Whose private links are whose.

use crate::{base::PersonId, db::Conn};

/// Those of `paths` that are links made for anyone but `person`.
pub async fn of_others(
    conn: &mut Conn,
    person: PersonId,
    paths: &[String],
) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        r#"select path as "path!" from unnest($2::text[]) as path, split_part(path, '/', 2) as given
           where case split_part(path, '/', 1)
               when 'p' then exists(select from pages where token = given and person_id <> $1)
               when 'connect' then
                   exists(select from connect_links where token = given and person_id <> $1)
               when 'export' then exists(select from exports where token = given and person_id <> $1)
           end"#,
        person.0,
        paths,
    )
    .fetch_all(conn)
    .await
}
