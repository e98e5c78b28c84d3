//! People and their addresses.

use chrono::{DateTime, NaiveTime, Utc};
use chrono_tz::Tz;

use crate::{
    base::{Address, Person, PersonId, QuietHours, Trip},
    db::{Conn, queue::Claim},
};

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
                    name_untrusted, welcomed, blocked, held
             from people "
                + $rest,
            $($argument),+
        )
    };
}

pub async fn get(conn: &mut Conn, id: PersonId) -> sqlx::Result<Person> {
    select!("where id = $1", id.0).fetch_one(conn).await?.try_into()
}

/// The first step of every transaction that writes a person's data.
pub async fn lock(conn: &mut Conn, id: PersonId) -> sqlx::Result<Person> {
    select!("where id = $1 for no key update", id.0).fetch_one(conn).await?.try_into()
}

/// Locks the person and then the job, in one round trip. `None` unless `claim` still holds, which
/// it then does until the transaction ends.
pub async fn lock_fenced(
    conn: &mut Conn,
    id: PersonId,
    claim: Claim,
) -> sqlx::Result<Option<Person>> {
    // The job is looked up through the locked row, which settles the order of the two locks.
    let row = select!(
        "where id = (
             select person.id from (select id from people where id = $1 for no key update) person,
             lateral (select from pgmq.q_jobs
                      where msg_id = $2 and read_ct = $3 and person.id = $1 for update) job)
         for no key update",
        id.0,
        claim.job.0,
        claim.token
    );
    row.fetch_optional(conn).await?.map(Person::try_from).transpose()
}

/// Locks those of `ids` whom nobody else has locked. It never waits, so it cannot deadlock.
pub async fn lock_available(conn: &mut Conn, ids: &[PersonId]) -> sqlx::Result<Vec<Person>> {
    let ids: Vec<_> = ids.iter().map(|id| id.0).collect();
    let rows = select!("where id = any($1) for no key update skip locked", &ids).fetch_all(conn);
    rows.await?.into_iter().map(Person::try_from).collect()
}

/// As [`lock_available`], for whoever has one of these addresses.
pub async fn lock_owners(conn: &mut Conn, addresses: &[String]) -> sqlx::Result<Vec<Person>> {
    let rows = select!(
        "where id = any(array(select (select person_id from addresses where address = sender)
                              from unnest(array(select unnest($1::text[]))) sender))
         for no key update skip locked",
        addresses
    );
    rows.fetch_all(conn).await?.into_iter().map(Person::try_from).collect()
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
/// Must run in a transaction.
pub async fn enrol(
    conn: &mut Conn,
    address: &Address,
    zone: Tz,
    now: DateTime<Utc>,
) -> sqlx::Result<PersonId> {
    // Two first texts at once must not make two people.
    sqlx::query!("select from pg_advisory_xact_lock(hashtextextended($1, 0))", address.id())
        .execute(&mut *conn)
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
    .fetch_one(conn)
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
