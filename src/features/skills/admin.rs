//! Skills: the operator's files, and people's own.

use axum::{
    extract::{Path, Query, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{actions, files};
use crate::{
    db::Conn,
    engine::library::Loaded,
    http::{
        Shared,
        admin::{ApiResult, Endpoint, Listed, Operator, Page, Paging, Snapshot, Window, endpoints},
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_skills, delete_skill]
}

/// List skills
#[utoipa::path(get, path = "/skills", tag = "Agents", params(SkillFilter, Paging), responses(
    (status = 200, description = "The files by name, then people's own", body = Page<Skill>)))]
async fn list_skills(
    State(services): State<Shared>,
    Query(filter): Query<SkillFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Skill> {
    let key = |skill: &Skill| (skill.id, skill.name.clone());
    let Window { after, limit } = paging.window::<(Option<i64>, String)>()?;
    let window = Window { after: after.and_then(|(id, _)| id), limit };
    let mut all = list(&mut tx, &filter, window).await?;
    if filter.person.is_none() {
        all.extend(files(services.get()));
    }
    Ok(paging.page(paging.pick(all, key)?, key))
}

fn files(all: &Loaded<files::Skill>) -> impl Iterator<Item = Skill> {
    let loaded = all.loaded.iter().cloned().map(|file| Skill {
        name: file.name,
        description: file.description,
        triggers: file.triggers,
        instructions: file.instructions,
        ..Skill::default()
    });
    loaded.chain(all.broken.iter().cloned().map(|broken| Skill {
        name: broken.file,
        problem: Some(broken.problem),
        ..Skill::default()
    }))
}

/// Delete a person's own skill
#[utoipa::path(delete, path = "/skills/{id}", tag = "Agents",
    responses((status = 204, description = "Deleted")))]
async fn delete_skill(operator: Operator, Path(id): Path<i64>) -> ApiResult<StatusCode> {
    let person = owner(&mut *operator.services.conn().await?, id).await?;
    let mut change = operator.change(person).await?;
    let receipt = actions::delete(&mut change.scope(), id.into()).await?;
    change.commit("skill.delete", &receipt.body).await?;
    Ok(StatusCode::NO_CONTENT)
}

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
pub struct SkillFilter {
    /// Only this person's own.
    pub person: Option<i64>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &SkillFilter,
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
