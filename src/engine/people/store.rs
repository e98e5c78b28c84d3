//! People and their addresses.

use chrono::{DateTime, NaiveTime, Utc};
use chrono_tz::Tz;

use crate::{
    base::{Address, LanguageSetting, Person, PersonId, QuietHours, Trip},
    db::{Conn, IfLocked, Transaction},
};

#[derive(serde::Deserialize)]
struct Row {
    id: PersonId,
    name: Option<String>,
    name_untrusted: bool,
    zone: String,
    zone_stated: bool,
    home_zone: Option<String>,
    home_at: Option<DateTime<Utc>>,
    quiet_from: Option<NaiveTime>,
    quiet_until: Option<NaiveTime>,
    language: Option<String>,
    region: Option<String>,
    language_fixed: bool,
    welcomed: bool,
    blocked: bool,
    held: bool,
}

impl TryFrom<Row> for Person {
    type Error = sqlx::Error;

    fn try_from(row: Row) -> sqlx::Result<Self> {
        let read =
            |zone: String| zone.parse::<Tz>().map_err(|it| sqlx::Error::Decode(Box::new(it)));
        let home = row.home_zone.map(read).transpose()?;
        Ok(Self {
            id: row.id,
            name: row.name,
            name_untrusted: row.name_untrusted,
            zone: read(row.zone)?,
            zone_stated: row.zone_stated,
            trip: home.zip(row.home_at).map(|(home, until)| Trip { home, until }),
            quiet: row
                .quiet_from
                .zip(row.quiet_until)
                .map(|(from, until)| QuietHours { from, until }),
            language: LanguageSetting {
                code: row.language,
                region: row.region,
                is_fixed: row.language_fixed,
            },
            welcomed: row.welcomed,
            blocked: row.blocked,
            held: row.blocked || row.held,
        })
    }
}

/// A checked query for whole people.
macro_rules! select {
    ($rest:literal, $($argument:expr),+) => {
        sqlx::query_as!(
            Row,
            "select id, name, zone, zone_stated, home_zone, home_at, quiet_from, quiet_until,
                    name_untrusted, language, region, language_fixed, welcomed, blocked, held
             from people "
                + $rest,
            $($argument),+
        )
    };
}

pub async fn get(conn: &mut Conn, id: PersonId) -> sqlx::Result<Person> {
    select!("where id = $1", id.0).fetch_one(conn).await?.try_into()
}

pub(super) async fn lock(conn: &mut Conn, id: PersonId) -> sqlx::Result<Person> {
    select!("where id = $1 for no key update", id.0).fetch_one(conn).await?.try_into()
}

/// In the order of their ids, so that two transactions that wait cannot deadlock.
pub(super) async fn lock_rows(
    conn: &mut Conn,
    ids: &[PersonId],
    if_locked: IfLocked,
) -> sqlx::Result<Vec<Person>> {
    let ids: Vec<_> = ids.iter().map(|id| id.0).collect();
    let rows = match if_locked {
        IfLocked::Wait => {
            select!("where id = any($1) order by id for no key update", &ids).fetch_all(conn).await
        }
        IfLocked::Skip => {
            select!("where id = any($1) for no key update skip locked", &ids).fetch_all(conn).await
        }
    };
    rows?.into_iter().map(Person::try_from).collect()
}

/// The same for whoever has one of exactly these addresses.
pub(super) async fn lock_owners(
    conn: &mut Conn,
    addresses: &[String],
    if_locked: IfLocked,
) -> sqlx::Result<Vec<Person>> {
    let rows = match if_locked {
        IfLocked::Wait => {
            let owners = select!(
                "where id = any(array(select person_id from addresses where address = any($1)))
                 order by id for no key update",
                addresses
            );
            owners.fetch_all(conn).await
        }
        IfLocked::Skip => {
            let owners = select!(
                "where id = any(array(select person_id from addresses where address = any($1)))
                 for no key update skip locked",
                addresses
            );
            owners.fetch_all(conn).await
        }
    };
    rows?.into_iter().map(Person::try_from).collect()
}

/// Whose address this is. SMS and WhatsApp on one number belong to one person.
pub async fn owner(conn: &mut Conn, address: &Address) -> sqlx::Result<Option<PersonId>> {
    sqlx::query_scalar!(
        r#"select person_id as "id: PersonId" from addresses
           where address in ($1, $2) order by address = $1 desc limit 1"#,
        address.to_string(),
        address.twin().map(String::from),
    )
    .fetch_optional(conn)
    .await
}

/// Makes a person for `address`, with their main thread, unless it already has one.
pub async fn enrol(
    conn: &mut Transaction,
    address: &Address,
    zone: Tz,
    now: DateTime<Utc>,
) -> sqlx::Result<PersonId> {
    // Two first texts at once must not make two people.
    sqlx::query!("select from pg_advisory_xact_lock(hashtextextended($1, 0))", address.id())
        .execute(&mut **conn)
        .await?;
    if let Some(person) = owner(conn, address).await? {
        return Ok(person);
    }
    sqlx::query_scalar!(
        r#"with person as (insert into people (zone, created_at) values ($2, $3) returning id),
           address as (insert into addresses (address, person_id) select $1, id from person),
           thread as (insert into threads (person_id, number, created_at) select id, 0, $3 from person)
           select id as "id!: PersonId" from person"#,
        address.to_string(),
        zone.name(),
        now,
    )
    .fetch_one(&mut **conn)
.await
}

/// Writes the person's name and its mark.
pub async fn set_name(conn: &mut Conn, person: &Person) -> sqlx::Result<()> {
    sqlx::query!(
        "update people set name = $2, name_untrusted = $3 where id = $1",
        person.id.0,
        person.name,
        person.name_untrusted,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Writes the person's zone and trip.
pub async fn set_whereabouts(conn: &mut Conn, person: &Person) -> sqlx::Result<()> {
    sqlx::query!(
        "update people set zone = $2, zone_stated = $3, home_zone = $4, home_at = $5 where id = $1",
        person.id.0,
        person.zone.name(),
        person.zone_stated,
        person.trip.map(|trip| trip.home.name()),
        person.trip.map(|trip| trip.until),
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn set_quiet(
    conn: &mut Conn,
    id: PersonId,
    quiet: Option<QuietHours>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update people set quiet_from = $2, quiet_until = $3 where id = $1",
        id.0,
        quiet.map(|quiet| quiet.from),
        quiet.map(|quiet| quiet.until),
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn mark_welcomed(conn: &mut Conn, id: PersonId) -> sqlx::Result<()> {
    sqlx::query!("update people set welcomed = true where id = $1", id.0)
        .execute(conn)
        .await
        .map(drop)
}

/// Notes that the guess at their zone is being stated, unless it was stated after `since`.
pub async fn note_zone_guess(
    conn: &mut Conn,
    id: PersonId,
    since: DateTime<Utc>,
    now: DateTime<Utc>,
) -> sqlx::Result<bool> {
    sqlx::query!(
        "update people set zone_guessed_at = $3 where id = $1 and (zone_guessed_at > $2) is not true",
        id.0,
        since,
        now,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

/// A person from their row as JSON, which a statement about something else has brought along.
pub fn from_json(row: serde_json::Value) -> sqlx::Result<Person> {
    serde_json::from_value::<Row>(row)
        .map_err(|error| sqlx::Error::Decode(error.into()))?
        .try_into()
}
