//! Looks up who owns a private link.

use crate::{base::PersonId, db::Conn};

/// Those of `paths` that are links made for anyone but `person`.
pub async fn of_others(
    conn: &mut Conn,
    person: PersonId,
    paths: &[String],
) -> sqlx::Result<Vec<String>> {
    let (routes, tokens): (Vec<_>, Vec<_>) =
        paths.iter().filter_map(|it| it.split_once('/')).unzip();
    sqlx::query_scalar!(
        r#"select route || '/' || token as "path!" from private_links
           where token = any($3) and route = any($2) and person_id <> $1"#,
        person.0,
        &routes as _,
        &tokens as _
    )
    .fetch_all(conn)
    .await
}
