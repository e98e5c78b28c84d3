//! Each person's names for others.

use crate::{
    base::{Address, PersonId, Words},
    channels,
    db::Conn,
    engine::{people::Locked, run::attempts},
};

#[derive(Clone)]
pub struct Contact {
    pub name: String,
    /// A second word for them, such as "partner".
    pub relation: Option<String>,
    pub address: Address,
}

pub async fn of(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Contact>> {
    sqlx::query_as!(
        Contact,
        r#"select name, relation, address as "address: _" from contacts
           where person_id = $1 order by name"#,
        person.0
    )
    .fetch_all(conn)
    .await
}

/// Gives the name this address, or with none removes it.
pub async fn set(
    conn: &mut Conn,
    person: PersonId,
    name: &str,
    relation: Option<&str>,
    address: Option<&Address>,
) -> sqlx::Result<()> {
    let query = match address {
        Some(address) => sqlx::query!(
            "insert into contacts (person_id, name, address, relation) values ($1, $2, $3, $4)
             on conflict (person_id, name) do update set address = $3, relation = $4",
            person.0,
            name,
            address.to_string(),
            relation,
        ),
        None => {
            sqlx::query!("delete from contacts where person_id = $1 and name = $2", person.0, name)
        }
    };
    query.execute(conn).await.map(drop)
}

/// Takes the person out of everyone else's contacts, and out of their stored model requests.
pub async fn remove_everywhere(conn: &mut Locked, person: PersonId) -> sqlx::Result<()> {
    let query = sqlx::query_scalar!(
        r#"delete from contacts where address in (
             select unnest(array[address, 'whatsapp:' || address, replace(address, 'whatsapp:', '')])
             from addresses where person_id = $1)
           returning person_id as "id!: PersonId""#,
        person.0
    );
    let others = query.fetch_all(&mut **conn).await?;
    attempts::queue_drop(conn, &others).await
}

/// Whether each of the two has named an address of the other's, on SMS or WhatsApp alike.
pub async fn agree(conn: &mut Conn, one: PersonId, other: PersonId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select count(distinct contact.person_id) = 2 as "agree!"
           from contacts contact join addresses named
             on replace(named.address, 'whatsapp:', '') = replace(contact.address, 'whatsapp:', '')
           where (contact.person_id, named.person_id) in (($1, $2), ($2, $1))"#,
        one.0,
        other.0,
    )
    .fetch_one(conn)
    .await
}

/// What `person` calls `other`.
pub async fn name_of(
    conn: &mut Conn,
    person: PersonId,
    other: PersonId,
) -> sqlx::Result<Option<String>> {
    let name = sqlx::query_scalar!(
        "select name from contact_names where person_id = $1 and other_id = $2",
        person.0,
        other.0
    );
    Ok(name.fetch_optional(conn).await?.flatten())
}

/// The same, ready to stand in a sentence, and "Someone" if they have no name for them.
pub async fn quoted_name_of(
    conn: &mut Conn,
    person: PersonId,
    other: PersonId,
) -> sqlx::Result<Words> {
    Ok(match name_of(conn, person, other).await? {
        Some(name) => channels::literal(&name).into(),
        None => phrase!(someone_unnamed),
    })
}
