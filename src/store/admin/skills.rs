//! People's own skills, oldest first.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Window;
use crate::db::Conn;

#[derive(Default, Serialize, ToSchema)]
pub struct Skill {
    /// Null, as is `person_id`, for a file in `SKILLS_DIR`.
    pub id: Option<i64>,
    pub person_id: Option<i64>,
    pub name: String,
    pub description: String,
    pub triggers: Vec<String>,
    pub instructions: String,
    /// Why the file did not load. `name` is then its path.
    pub problem: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    /// Only this person's own.
    pub person: Option<i64>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &Filter,
    window: Window<i64>,
) -> sqlx::Result<Vec<Skill>> {
    sqlx::query_as!(
        Skill,
        "select id, person_id, name, description, triggers, instructions, null as problem from skills
         where not deleted and ($1::bigint is null or person_id = $1)
           and ($2::bigint is null or id > $2)
         order by id limit $3",
        filter.person,
        window.after,
        window.limit,
    )
    .fetch_all(conn)
    .await
}

pub async fn owner(conn: &mut Conn, id: i64) -> sqlx::Result<i64> {
    sqlx::query_scalar!("select person_id from skills where id = $1 and not deleted", id)
        .fetch_one(conn)
        .await
}
