//! Connects and disconnects accounts. A secret arrives only through a link that is made here.

use chrono::{DateTime, TimeDelta, Utc};
use uuid::Uuid;

use super::{
    connect_links::{self, Link},
    waiting_requests,
};
use crate::{
    base::{Address, MessageKind, PersonId, Run, Text, ThreadId, fresh_token},
    connectors::{Account, accounts},
    db::Conn,
    engine::{
        self,
        conversation::NewMessage,
        outbox,
        people::Locked,
        tool::{ActionError, ActionResult, Scope, quote},
    },
};

const MOST_ACCOUNTS: usize = 10;
/// A request that has waited longer for an account is no longer wanted.
const LONGEST_WAIT: TimeDelta = TimeDelta::days(1);
const LINK_LIFETIME: TimeDelta = TimeDelta::hours(1);
pub const LINK_TERMS: &str = "The link works once, for an hour.";

/// Stores an account that has been seen to work, texts the receipt to `address`, and starts the
/// requests that waited for it. Says whether there were any.
pub async fn connect(
    scope: &mut Scope<'_>,
    account: &Account,
    address: &Address,
) -> ActionResult<bool> {
    let person = scope.person.id;
    let kept = accounts::save(scope.conn, account, scope.now).await?;
    if accounts::of_person(scope.conn, person).await?.len() > MOST_ACCOUNTS {
        return Err(ActionError::refused(format!(
            "You can connect at most {MOST_ACCOUNTS} accounts. Text /disconnect to remove one."
        )));
    }
    connect_links::close_all(scope.conn, person).await?;
    let receipt = Text::trusted(format!("Connected {}.{}", describe(account), still(&kept)));
    let receipt = scope.record_final(receipt).await?;

    let waiting = waiting_requests::take(scope.conn, account, scope.now - LONGEST_WAIT).await?;
    let mut resumed = 0;
    for run in &waiting {
        resumed += usize::from(resume(scope.conn, run).await?);
    }
    let rest = if resumed < waiting.len() { "Ask me again for what I couldn't do." } else { "" };
    let notice = NewMessage {
        person,
        thread: scope.thread,
        run: None,
        kind: MessageKind::Notice,
        address,
        text: &Text::join([receipt, Text::trusted(rest)], " "),
        sent_at: scope.now,
    };
    outbox::post(scope.conn, &notice).await?;
    Ok(resumed > 0)
}

/// Deletes the account with its secret, which is why there is no way back but to connect again.
pub async fn disconnect(scope: &mut Scope<'_>, account: &Account) -> ActionResult<Text> {
    accounts::delete(scope.conn, account.id).await?;
    let mut kept = accounts::of_person(scope.conn, account.person).await?;
    kept.retain(|other| other.is_same_as(account));
    let advice = scope.services.keyring.parting_advice(account);
    let receipt = match kept.is_empty() {
        true => format!("Disconnected {}.{advice}", quote(&account.address)),
        false => format!("Disconnected {}.{}", describe(account), still(&kept)),
    };
    Ok(scope.record_final(Text::trusted(receipt)).await?)
}

fn still(kept: &[Account]) -> String {
    kept.iter().map(|account| format!(" I still have {}.", describe(account))).collect()
}

/// What an account is good for, such as "mail and calendar".
pub fn uses(account: &Account) -> String {
    let mail = match (account.reads_mail, account.sends_mail) {
        (true, true) => Some("mail"),
        (true, false) => Some("reading mail"),
        (false, true) => Some("sending mail"),
        (false, false) => None,
    };
    let calendar = account.has_calendar.then_some("calendar");
    mail.into_iter().chain(calendar).collect::<Vec<_>>().join(" and ")
}

pub fn describe(account: &Account) -> String {
    let state = if account.needs_reconnect { ", needs connecting again" } else { "" };
    format!("{} ({}{state})", quote(&account.address), uses(account))
}

/// Makes a link to the connect page, and returns its path with no leading slash.
pub async fn issue_link(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    address: &Address,
    now: DateTime<Utc>,
) -> sqlx::Result<String> {
    let token = fresh_token();
    let link =
        Link { token, person, thread, address: address.clone(), expires_at: now + LINK_LIFETIME };
    connect_links::insert(conn, &link, now).await?;
    Ok(format!("connect/{}", link.token))
}

/// Lists the connected accounts and offers a link to add one.
pub async fn offer_link(scope: &mut Scope<'_>, address: &Address) -> sqlx::Result<Text> {
    let all = accounts::of_person(scope.conn, scope.person.id).await?;
    let path = issue_link(scope.conn, scope.person.id, scope.thread, address, scope.now).await?;
    let lead = match all.as_slice() {
        [] => "Connect your mail and calendar".into(),
        all => format!("Connected:\n{}\nAdd or renew an account", numbered(all)),
    };
    Ok(Text::trusted(format!("{lead} here: {}\n{LINK_TERMS}", scope.services.link(&path))))
}

pub fn numbered(all: &[Account]) -> String {
    let lines = (1..).zip(all).map(|(number, it)| format!("{number}. {}", describe(it)));
    lines.collect::<Vec<_>>().join("\n")
}

/// Tells the person that an account's secret has stopped working.
pub fn turned_down(account: &Account, link: &str) -> Text {
    let address = quote(&account.address);
    Text::trusted(format!("{address} no longer lets me in. Connect it again here: {link}"))
}

/// Opens a new run for what `waited` left undone. Its time phrases count from when it was asked.
async fn resume(conn: &mut Locked, waited: &Run) -> sqlx::Result<bool> {
    let Some(request) = waiting_requests::left_to_do(conn, waited).await? else {
        return Ok(false);
    };
    let run = Run { id: Uuid::now_v7().into(), request, ..waited.clone() };
    engine::open_run(conn, &run).await?;
    waiting_requests::pass_on_approval(conn, waited.id, run.id).await?;
    Ok(true)
}
