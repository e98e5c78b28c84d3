//! Connected accounts. A secret is here only in its sealed form.

use chrono::{DateTime, Utc};
use serde_json::Value;
use uuid::Uuid;

use crate::{
    base::{AccountId, PersonId},
    db::Conn,
};

/// What an account can be wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Purpose {
    ReadMail,
    SendMail,
    Calendar,
    /// Those of an MCP server.
    Tools,
}

#[derive(Clone)]
pub struct Account {
    pub id: AccountId,
    pub person: PersonId,
    /// That of its provider.
    pub kind: String,
    /// The mail address, or the name of the MCP server, by which the person knows it.
    pub address: String,
    pub servers: Value,
    pub secret: Vec<u8>,
    /// Outlasts a secret that the provider replaces, and changes when the person reconnects.
    pub sign_in: Uuid,
    pub reads_mail: bool,
    pub sends_mail: bool,
    pub has_calendar: bool,
    /// Its secret was turned down, and is not tried again.
    pub needs_reconnect: bool,
}

impl Account {
    pub fn serves(&self, purpose: Purpose) -> bool {
        match purpose {
            Purpose::ReadMail => self.reads_mail,
            Purpose::SendMail => self.sends_mail,
            Purpose::Calendar => self.has_calendar,
            Purpose::Tools => !(self.reads_mail || self.sends_mail || self.has_calendar),
        }
    }

    /// Whether both sign in to one address in the same way.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.kind, &self.address) == (&other.kind, &other.address)
    }

    /// What is left for this sign-in to do once there is a `newer` one. A working calendar on
    /// another server is another calendar.
    fn beside(self, newer: &Self) -> Self {
        let is_elsewhere = |key: &&str| self.servers[*key] != newer.servers[*key];
        let is_other = !self.needs_reconnect && ["caldav", "username"].iter().any(is_elsewhere);
        Self {
            reads_mail: self.reads_mail && !newer.reads_mail,
            sends_mail: self.sends_mail && !newer.sends_mail,
            has_calendar: self.has_calendar && (!newer.has_calendar || is_other),
            ..self
        }
    }
}

/// Oldest first.
pub async fn of_person(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Account>> {
    sqlx::query_as!(
        Account,
        r#"select id, person_id as person, kind, address, servers, secret, sign_in, reads_mail,
                  sends_mail, has_calendar, needs_reconnect
           from accounts where person_id = $1 order by id"#,
        person.0
    )
    .fetch_all(conn)
    .await
}

/// The owner and the sealed secret of each account that its provider has not turned down. There
/// are none in a database that has yet to be migrated.
pub async fn working_secrets(conn: &mut Conn) -> sqlx::Result<Vec<(PersonId, Vec<u8>)>> {
    let exists = sqlx::query_scalar!(r#"select to_regclass('accounts') is not null as "it!""#);
    if !exists.fetch_one(&mut *conn).await? {
        return Ok(Vec::new());
    }
    sqlx::query!("select person_id, secret from accounts where not needs_reconnect")
        .map(|row| (PersonId(row.person_id), row.secret))
        .fetch_all(conn)
        .await
}

/// The owner and the sealed secret of the account that was connected last.
pub async fn newest_secret(conn: &mut Conn) -> sqlx::Result<Option<(PersonId, Vec<u8>)>> {
    sqlx::query!("select person_id, secret from accounts order by connected_at desc limit 1")
        .map(|row| (PersonId(row.person_id), row.secret))
        .fetch_optional(conn)
        .await
}

/// Stores a sign-in, and returns the earlier ones for its address that still serve something.
/// It takes over from them only what it can do itself, so a calendar never disconnects the mail.
pub async fn save(
    conn: &mut Conn,
    account: &Account,
    now: DateTime<Utc>,
) -> sqlx::Result<Vec<Account>> {
    let mut earlier = of_person(conn, account.person).await?;
    earlier.retain(|old| old.is_same_as(account));
    let (kept, replaced): (Vec<_>, Vec<_>) = earlier
        .into_iter()
        .map(|old| old.beside(account))
        .partition(|old| old.reads_mail || old.sends_mail || old.has_calendar);
    for old in &kept {
        sqlx::query!(
            "update accounts set reads_mail = $2, sends_mail = $3, has_calendar = $4 where id = $1",
            old.id.0,
            old.reads_mail,
            old.sends_mail,
            old.has_calendar,
        )
        .execute(&mut *conn)
        .await?;
    }
    for old in &replaced {
        delete(conn, old.id).await?;
    }
    // A renewed account keeps its id, which the ids of its mails and events hold.
    sqlx::query!(
        "insert into accounts (id, person_id, kind, address, servers, secret, reads_mail, sends_mail,
                               has_calendar, connected_at, sign_in)
         overriding system value
         values (coalesce($10, nextval(pg_get_serial_sequence('accounts', 'id'))),
                 $1, $2, $3, $4, $5, $6, $7, $8, $9, $11)",
        account.person.0,
        account.kind,
        account.address,
        account.servers,
        account.secret,
        account.reads_mail,
        account.sends_mail,
        account.has_calendar,
        now,
        replaced.first().map(|old| old.id.0),
        account.sign_in,
    )
    .execute(conn)
    .await?;
    Ok(kept)
}

/// The ids of all of one person's sign-ins to the same account as `id`, itself included.
pub async fn sign_ins(conn: &mut Conn, id: AccountId) -> sqlx::Result<Vec<AccountId>> {
    sqlx::query_scalar!(
        r#"select other.id as "id: AccountId"
           from accounts one join accounts other using (person_id, address, kind) where one.id = $1"#,
        id.0
    )
    .fetch_all(conn)
    .await
}

/// False if that was known already, or if the account has been reconnected meanwhile.
pub async fn mark_turned_down(conn: &mut Conn, account: &Account) -> sqlx::Result<bool> {
    sqlx::query!(
        "update accounts set needs_reconnect = true
         where id = $1 and sign_in = $2 and not needs_reconnect",
        account.id.0,
        account.sign_in,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

/// Does nothing if the account has been disconnected or reconnected meanwhile.
pub async fn replace_secret(conn: &mut Conn, account: &Account, sealed: &[u8]) -> sqlx::Result<()> {
    sqlx::query!(
        "update accounts set secret = $3 where id = $1 and sign_in = $2",
        account.id.0,
        account.sign_in,
        sealed,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Takes the sole right to exchange the account's secret, for longer than an exchange can last.
/// False if another has that right, or if the secret is no longer the stored one.
pub async fn begin_renewal(conn: &mut Conn, account: &Account) -> sqlx::Result<bool> {
    sqlx::query!(
        "update accounts set renewing_until = now() + interval '45 seconds'
         where id = $1 and secret = $2 and (renewing_until is null or renewing_until < now())",
        account.id.0,
        account.secret,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

/// Gives that right up, and stores the new secret if there is one.
pub async fn end_renewal(
    conn: &mut Conn,
    account: &Account,
    sealed: Option<&[u8]>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update accounts set secret = coalesce($3, secret), renewing_until = null
         where id = $1 and sign_in = $2",
        account.id.0,
        account.sign_in,
        sealed,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn delete(conn: &mut Conn, id: AccountId) -> sqlx::Result<()> {
    sqlx::query!("delete from accounts where id = $1", id.0).execute(conn).await.map(drop)
}

/// Whether someone else here has connected the same account, as a family may.
pub async fn is_shared(conn: &mut Conn, account: &Account) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from accounts where address = $1 and kind = $2 and person_id <> $3)
           as "shared!""#,
        account.address,
        account.kind,
        account.person.0,
    )
    .fetch_one(conn)
    .await
}

/// Whether anyone here, its own person included, has another sign-in to the same account.
pub async fn has_other_sign_in(conn: &mut Conn, account: &Account) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from accounts where address = $1 and kind = $2 and id <> $3)
           as "other!""#,
        account.address,
        account.kind,
        account.id.0,
    )
    .fetch_one(conn)
    .await
}
