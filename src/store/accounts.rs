//! Connected accounts. A secret is here only in its sealed form.

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::Conn;
use crate::domain::{AccountId, PersonId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum AccountKind {
    Google,
    /// IMAP, SMTP and CalDAV with an app password.
    Password,
}

/// What an account can be wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Purpose {
    ReadMail,
    SendMail,
    Calendar,
}

#[derive(Clone)]
pub struct Account {
    pub id: AccountId,
    pub person: PersonId,
    pub kind: AccountKind,
    /// The mail address by which the person knows it.
    pub address: String,
    pub servers: Value,
    pub secret: Vec<u8>,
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
        }
    }
}

/// Oldest first.
pub async fn of_person(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Account>> {
    sqlx::query_as!(
        Account,
        r#"select id, person_id as person, kind as "kind: _", address, servers, secret, reads_mail,
                  sends_mail, has_calendar, needs_reconnect
           from accounts where person_id = $1 order by id"#,
        person.0
    )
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

/// Adds an account, or renews the one with the same address and kind, which keeps its id.
pub async fn save(
    conn: &mut Conn,
    account: &Account,
    now: DateTime<Utc>,
) -> sqlx::Result<AccountId> {
    sqlx::query_scalar!(
        r#"insert into accounts (person_id, kind, address, servers, secret, reads_mail, sends_mail,
                                 has_calendar, connected_at)
           values ($1, $2, $3, $4, $5, $6, $7, $8, $9)
           on conflict (person_id, address, kind) do update
           set servers = $4, secret = $5, reads_mail = $6, sends_mail = $7, has_calendar = $8,
               connected_at = $9, needs_reconnect = false
           returning id as "id: AccountId""#,
        account.person.0,
        account.kind as AccountKind,
        account.address,
        account.servers,
        account.secret,
        account.reads_mail,
        account.sends_mail,
        account.has_calendar,
        now,
    )
    .fetch_one(conn)
    .await
}

/// False if that was known already, or if the account has had a new secret meanwhile.
pub async fn mark_turned_down(conn: &mut Conn, account: &Account) -> sqlx::Result<bool> {
    sqlx::query!(
        "update accounts set needs_reconnect = true
         where id = $1 and secret = $2 and not needs_reconnect",
        account.id.0,
        account.secret,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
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
        account.kind as AccountKind,
        account.person.0,
    )
    .fetch_one(conn)
    .await
}
