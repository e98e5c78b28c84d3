//! People's own skills, and the one that each thread may be in the middle of writing.

use chrono::{DateTime, Utc};
use sqlx::PgPool;

use crate::{
    base::{PersonId, ThreadId, id},
    db::{Batched, Conn, IfLocked, by_place},
    engine::conversation::threads,
};

id!(SkillId, i64);

#[derive(Debug, Clone)]
pub struct OwnSkill {
    pub id: SkillId,
    pub name: String,
    pub description: String,
    pub triggers: Vec<String>,
    pub instructions: String,
    pub version: i32,
}

#[derive(Debug, Default)]
pub struct Draft {
    pub name: Option<String>,
    pub description: Option<String>,
    pub triggers: Option<Vec<String>>,
}

/// Stores a new skill. Its `id` is the database's to choose.
pub async fn insert(
    conn: &mut Conn,
    person: PersonId,
    skill: &OwnSkill,
    now: DateTime<Utc>,
) -> sqlx::Result<SkillId> {
    sqlx::query_scalar!(
        r#"insert into skills
               (person_id, name, description, triggers, instructions, version, created_at)
           values ($1, $2, $3, $4, $5, $6, $7) returning id as "id: SkillId""#,
        person.0,
        skill.name,
        skill.description,
        &skill.triggers,
        skill.instructions,
        skill.version,
        now,
    )
    .fetch_one(conn)
    .await
}

pub async fn of_person(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<OwnSkill>> {
    Ok(of_people(conn, &[person.0]).await?.concat())
}

async fn of_people(conn: &mut Conn, people: &[i64]) -> sqlx::Result<Vec<Vec<OwnSkill>>> {
    let rows = sqlx::query!(
        r#"select place as "place!", id, name, description, triggers, instructions, version
           from unnest($1::bigint[]) with ordinality asked(person, place)
           join skills on person_id = person
           where person_id = any($1) and not deleted order by name"#,
        people
    )
    .map(|it| {
        let skill = OwnSkill {
            id: it.id.into(),
            name: it.name,
            description: it.description,
            triggers: it.triggers,
            instructions: it.instructions,
            version: it.version,
        };
        (it.place, skill)
    });
    Ok(by_place(people.len(), rows.fetch_all(conn).await?))
}

/// Every prompt lists the person's skills, so they are read in batches.
pub struct SkillsOf(pub PersonId);

impl Batched for SkillsOf {
    type Outcome = Vec<OwnSkill>;

    async fn run(
        pool: &PgPool,
        batch: &[&Self],
        _: IfLocked,
    ) -> anyhow::Result<Vec<Option<Self::Outcome>>> {
        let people: Vec<_> = batch.iter().map(|Self(person)| person.0).collect();
        Ok(of_people(&mut *pool.acquire().await?, &people).await?.into_iter().map(Some).collect())
    }
}

pub async fn delete(conn: &mut Conn, id: SkillId) -> sqlx::Result<()> {
    sqlx::query!("update skills set deleted = true where id = $1", id.0)
        .execute(conn)
        .await
        .map(drop)
}

/// False if another skill has taken its name meanwhile.
pub async fn restore(conn: &mut Conn, id: SkillId) -> sqlx::Result<bool> {
    sqlx::query!(
        "update skills skill set deleted = false
         where id = $1 and not exists(select from skills where person_id = skill.person_id
                                      and name = skill.name and not deleted)",
        id.0
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

/// Removes the thread's draft, and returns it unless it had expired.
pub async fn take_draft(
    conn: &mut Conn,
    thread: ThreadId,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<Draft>> {
    threads::set_dialogue(conn, thread, None).await?;
    sqlx::query_as!(
        Draft,
        "with taken as (delete from skill_drafts where thread_id = $1 returning *)
         select name, description, triggers from taken where expires_at > $2",
        thread.0,
        now,
    )
    .fetch_optional(conn)
    .await
}

pub async fn put_draft(
    conn: &mut Conn,
    thread: ThreadId,
    draft: &Draft,
    expires_at: DateTime<Utc>,
) -> sqlx::Result<()> {
    threads::set_dialogue(conn, thread, Some(expires_at)).await?;
    sqlx::query!(
        "insert into skill_drafts (thread_id, name, description, triggers, expires_at)
         values ($1, $2, $3, $4, $5)
         on conflict (thread_id) do update
         set name = $2, description = $3, triggers = $4, expires_at = $5",
        thread.0,
        draft.name,
        draft.description,
        draft.triggers.as_deref(),
        expires_at,
    )
    .execute(conn)
    .await
    .map(drop)
}
