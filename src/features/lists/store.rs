//! Lists and their members. All of a person's threads share their lists.

use super::names::list_key;
use crate::{
    base::{PersonId, Text, Words, id},
    db::Conn,
    engine::{people::Locked, tool::quote},
};

id!(ListId, i64);

/// The first half of the advisory locks on people's lists.
const LOCK_CLASS: i32 = 21;

/// A list as one of its members sees it.
#[derive(Debug, Clone)]
pub struct List {
    pub id: ListId,
    pub name: String,
    /// Whether someone else chose the name.
    pub untrusted: bool,
    /// What this member calls the others. `None` is someone who is not their contact.
    pub others: Vec<Option<String>>,
}

impl List {
    pub fn is_shared(&self) -> bool {
        !self.others.is_empty()
    }

    /// A line about the list. `write` is given its name.
    pub fn line(&self, write: impl FnOnce(&str) -> Words) -> Text {
        Text::marked(write(&quote(&self.name)), self.untrusted)
    }

    /// "Sam and Kim", with each name as `write` gives it.
    pub fn others_as(&self, write: fn(&str) -> String) -> Words {
        let names = self.others.iter().map(|name| member(name.as_deref().map(write)));
        names.reduce(|others, last| phrase!(list_and, others, last)).unwrap_or_default()
    }
}

/// Another member, by their name if the reader has one for them.
pub fn member(name: Option<String>) -> Words {
    name.map_or_else(|| phrase!(list_someone_else), Words::from)
}

/// Locks all lists of `people`. Call it before reading what is to be changed.
///
/// A list may be another person's too, so the lock on the acting person is not enough. Every writer
/// takes these locks in one order, people and then lists, each by id, so none can deadlock. The
/// first kind keeps anyone from adding to a person's lists meanwhile.
pub async fn lock(conn: &mut Locked, people: &[PersonId]) -> sqlx::Result<()> {
    let mut people: Vec<_> = people.iter().map(|person| person.0).collect();
    people.sort_unstable();
    for person in &people {
        sqlx::query!(
            "select from pg_advisory_xact_lock($1, ($2::bigint % 2147483647)::integer)",
            LOCK_CLASS,
            person
        )
        .execute(&mut **conn)
        .await?;
    }
    sqlx::query!(
        "select from lists where id in (select list_id from list_members where person_id = any($1))
         order by id for no key update",
        &people
    )
    .execute(&mut **conn)
    .await
    .map(drop)
}

/// The person's lists, by name.
pub async fn lists(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<List>> {
    sqlx::query_as!(
        List,
        r#"select lists.id, me.name, me.untrusted, array(
               select (select name from contact_names
                       where person_id = $1 and other_id = other.person_id)
               from list_members other
               where other.list_id = lists.id and other.is_current and other.person_id <> $1
               order by 1) as "others!: Vec<Option<String>>"
           from list_members me join lists on lists.id = me.list_id
           where me.person_id = $1 and me.is_current
             and (is_kept or exists(select from list_items
                                    where list_id = lists.id and state <> 'removed'))
           order by lower(me.name), lists.id"#,
        person.0,
    )
    .fetch_all(conn)
    .await
}

/// The list that `said` names. Whoever has just said its name may be shown that name.
pub async fn named(conn: &mut Conn, person: PersonId, said: &str) -> sqlx::Result<Option<List>> {
    let key = list_key(said);
    let alike = lists(conn, person).await?.into_iter().filter(|list| list_key(&list.name) == key);
    let found = alike.min_by_key(|list| list.name != said.trim());
    Ok(found.map(|list| List { untrusted: false, ..list }))
}

pub async fn insert(conn: &mut Conn, person: PersonId, name: &Text) -> sqlx::Result<List> {
    let id = sqlx::query_scalar!(
        r#"insert into lists (person_id) values ($1) returning id as "id: ListId""#,
        person.0
    )
    .fetch_one(&mut *conn)
    .await?;
    join(conn, id, person, name).await?;
    Ok(List { id, name: name.body.to_string(), untrusted: name.untrusted, others: Vec::new() })
}

/// From now on these lists stay when they are empty.
pub async fn keep(conn: &mut Conn, lists: &[ListId]) -> sqlx::Result<()> {
    sqlx::query!("update lists set is_kept = true where id = any($1) and not is_kept", lists as _)
        .execute(conn)
        .await
        .map(drop)
}

/// Makes the person a member who calls the list `name`, whether or not they were one.
pub async fn join(
    conn: &mut Conn,
    list: ListId,
    person: PersonId,
    name: &Text,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into list_members (list_id, person_id, name, untrusted) values ($1, $2, $3, $4)
         on conflict (list_id, person_id) do update set name = $3, untrusted = $4, is_current = true",
        list.0,
        person.0,
        name.body.as_str(),
        name.untrusted,
    )
    .execute(&mut *conn)
    .await?;
    hand_on(conn, list).await
}

pub async fn part(conn: &mut Conn, list: ListId, person: PersonId) -> sqlx::Result<()> {
    sqlx::query!(
        "update list_members set is_current = false where list_id = $1 and person_id = $2",
        list.0,
        person.0
    )
    .execute(&mut *conn)
    .await?;
    hand_on(conn, list).await
}

/// A list goes when its owner is erased, so it must belong to a member as long as it has one.
async fn hand_on(conn: &mut Conn, list: ListId) -> sqlx::Result<()> {
    sqlx::query!(
        "update lists set person_id = members[1]
         from (select array_agg(person_id) as members from list_members
               where list_id = $1 and is_current) current
         where id = $1 and members is not null and person_id <> all(members)",
        list.0
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn members(conn: &mut Conn, list: ListId) -> sqlx::Result<Vec<PersonId>> {
    sqlx::query_scalar!(
        r#"select person_id as "id: PersonId" from list_members where list_id = $1 and is_current"#,
        list.0
    )
    .fetch_all(conn)
    .await
}

/// Everyone else who is or was on a list that the person was on, or that has an item of theirs.
pub async fn readers_of(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<PersonId>> {
    sqlx::query_scalar!(
        r#"select distinct person_id as "id!: PersonId" from list_members
           where person_id <> $1 and list_id in (
               select list_id from list_members where person_id = $1
               union select list_id from list_items where person_id = $1)"#,
        person.0
    )
    .fetch_all(conn)
    .await
}

/// What a present or former member called the list. `None` if the list is gone.
pub async fn last_name(
    conn: &mut Conn,
    list: ListId,
    person: PersonId,
) -> sqlx::Result<Option<Text>> {
    sqlx::query_as!(
        Text,
        "select name as body, untrusted from list_members where list_id = $1 and person_id = $2",
        list.0,
        person.0
    )
    .fetch_optional(conn)
    .await
}
