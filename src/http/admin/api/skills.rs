//! Skills: the operator's files, and people's own.

use axum::{
    extract::{Path, Query, State},
    http::StatusCode,
};

use crate::{
    actions,
    engine::library::{self, Loaded},
    http::{
        Shared,
        admin::{
            change::Operator,
            endpoint::{Endpoint, endpoints},
            paging::{Listed, Page, Paging},
            problem::ApiResult,
            snapshot::Snapshot,
        },
    },
    store::admin::{
        Skill, Window,
        skills::{self, Filter},
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_skills, delete_skill]
}

/// List skills
#[utoipa::path(get, path = "/skills", tag = "Agents", params(Filter, Paging), responses(
    (status = 200, description = "The files by name, then people's own", body = Page<Skill>)))]
async fn list_skills(
    State(services): State<Shared>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Skill> {
    let key = |skill: &Skill| (skill.id, skill.name.clone());
    let Window { after, limit } = paging.window::<(Option<i64>, String)>()?;
    let window = Window { after: after.and_then(|(id, _)| id), limit };
    let mut all = skills::list(&mut tx, &filter, window).await?;
    if filter.person.is_none() {
        all.extend(files(&services.library.skills));
    }
    Ok(paging.page(paging.pick(all, key)?, key))
}

fn files(shelf: &Loaded<library::Skill>) -> impl Iterator<Item = Skill> {
    let loaded = shelf.loaded.iter().cloned().map(|file| Skill {
        name: file.name,
        description: file.description,
        triggers: file.triggers,
        instructions: file.instructions,
        ..Skill::default()
    });
    loaded.chain(shelf.broken.iter().cloned().map(|broken| Skill {
        name: broken.file,
        problem: Some(broken.problem),
        ..Skill::default()
    }))
}

/// Delete a person's own skill
#[utoipa::path(delete, path = "/skills/{id}", tag = "Agents",
    responses((status = 204, description = "Deleted")))]
async fn delete_skill(operator: Operator, Path(id): Path<i64>) -> ApiResult<StatusCode> {
    let person = skills::owner(&mut *operator.services.conn().await?, id).await?;
    let mut change = operator.change(person).await?;
    let receipt = actions::skills::delete(&mut change.scope(), id.into()).await?;
    change.commit("skill.delete", &receipt.body).await?;
    Ok(StatusCode::NO_CONTENT)
}
