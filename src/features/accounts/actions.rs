//! Connects and disconnects accounts. A secret arrives only through a link that is made here.

use chrono::{DateTime, TimeDelta, Utc};
use uuid::Uuid;

use super::{
    connect_links::{self, Link},
    waiting_requests,
};
use crate::{
    base::{Address, MessageKind, PersonId, Run, Text, ThreadId, Words, fresh_token},
    connectors::{Account, Purpose, accounts},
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

pub fn link_terms() -> Words {
    phrase!(connect_link_terms)
}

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
        return Err(ActionError::refused(phrase!(accounts_too_many, most = MOST_ACCOUNTS)));
    }
    connect_links::close_all(scope.conn, person).await?;
    let connected = phrase!(account_connected, account = describe(account));
    let receipt = Text::trusted(Words::join([connected, still(&kept)], " "));
    let receipt = scope.record_final(receipt).await?;

    let waiting = waiting_requests::take(scope.conn, account, scope.now - LONGEST_WAIT).await?;
    let mut resumed = 0;
    for run in &waiting {
        resumed += usize::from(resume(scope.conn, run).await?);
    }
    let rest = if resumed < waiting.len() { phrase!(account_ask_again) } else { Words::default() };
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
    let sentences = match kept.is_empty() {
        true => [phrase!(account_disconnected, account = quote(&account.address)), advice],
        false => [phrase!(account_disconnected, account = describe(account)), still(&kept)],
    };
    Ok(scope.record_final(Text::trusted(Words::join(sentences, " "))).await?)
}

fn still(kept: &[Account]) -> Words {
    Words::join(kept.iter().map(|it| phrase!(account_still_kept, account = describe(it))), " ")
}

/// What an account is good for, such as "mail and calendar".
pub fn uses(account: &Account) -> Words {
    let mail = match (account.reads_mail, account.sends_mail) {
        (true, true) => Some(phrase!(account_use_mail)),
        (true, false) => Some(phrase!(account_use_reading)),
        (false, true) => Some(phrase!(account_use_sending)),
        (false, false) => None,
    };
    let calendar = account.has_calendar.then(|| phrase!(account_use_calendar));
    let tools = account.serves(Purpose::Tools).then(|| phrase!(account_use_tools));
    Words::list(mail.into_iter().chain(calendar).chain(tools))
}

pub fn describe(account: &Account) -> Words {
    let (address, uses) = (quote(&account.address), uses(account));
    match account.needs_reconnect {
        true => phrase!(account_signed_out, address, uses),
        false => phrase!(account_described, address, uses),
    }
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
    let link = scope.services.link(&path);
    let offer = match all.as_slice() {
        [] => phrase!(connect_first, link),
        all => Words::join(
            [phrase!(accounts_heading), numbered(all), phrase!(connect_another, link)],
            "\n",
        ),
    };
    Ok(Text::trusted(Words::join([offer, link_terms()], "\n")))
}

pub fn numbered(all: &[Account]) -> Words {
    let lines =
        (1..).zip(all).map(|(number, it)| Words::from(format!("{number}. ")) + describe(it));
    Words::join(lines, "\n")
}

/// Tells the person that an account's secret has stopped working.
pub fn turned_down(account: &Account, link: &str) -> Text {
    let address = quote(&account.address);
    Text::trusted(phrase!(account_turned_down, address, link))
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
