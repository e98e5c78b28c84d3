//! A run's way to the person's mailboxes and calendars. When an account is missing or its secret
//! is turned down, the run's answer gets one link to connect it, and the request waits for that.

use std::ops::Deref;

use super::{
    actions::{issue_link, link_terms, turned_down},
    waiting_requests,
};
use crate::{
    base::{Text, Words},
    connectors::{
        Account, AccountError, Keyring, Purpose, accounts, calendar::Calendar, mail::Mailbox,
    },
    engine::{
        run::{INVITATION, Work},
        tool::{ActionError, ActionResult, quote},
    },
};

/// One account's mailbox or calendars. Pass the result of each call through [`Self::checked`].
pub struct Opened<'a, T: ?Sized> {
    pub account: Account,
    service: Box<T>,
    purpose: Purpose,
    pub work: &'a Work,
}

/// The accounts that serve one purpose, oldest first. There is at least one that is open.
pub struct Sources<'a, T: ?Sized> {
    pub open: Vec<Opened<'a, T>>,
    /// For each of the others, its address and why it cannot be used.
    pub failures: Vec<Words>,
}

/// Like all here, call it before [`Call::scope`](super::Call::scope): it may write by itself.
pub async fn mailboxes(work: &Work, purpose: Purpose) -> ActionResult<Sources<'_, dyn Mailbox>> {
    sources(work, purpose, Keyring::mailbox).await
}

pub async fn calendars(work: &Work) -> ActionResult<Sources<'_, dyn Calendar>> {
    sources(work, Purpose::Calendar, Keyring::calendar).await
}

/// Invites the person to connect an MCP server, or to renew the `earlier` account there.
pub async fn ask_to_sign_in(
    work: &Work,
    server: &str,
    earlier: Option<&Account>,
) -> anyhow::Result<()> {
    let lack = phrase!(connect_lacks_server, server = quote(server));
    let words = |link: &str| match earlier {
        Some(account) => turned_down(account, link),
        None => Text::trusted(phrase!(connect_to_carry_on, lack, link)),
    };
    invite(work, Purpose::Tools, &server.to_lowercase(), words).await
}

impl<T: ?Sized> Opened<'_, T> {
    /// Turns the service's failure into a refusal that names the account. One that needs
    /// connecting again is remembered, and is not called again until then.
    pub async fn checked<R>(&self, result: Result<R, AccountError>) -> ActionResult<R> {
        match result {
            Ok(value) => Ok(value),
            Err(error) => Err(ActionError::refused(
                failure(self.work, &self.account, self.purpose, error).await?,
            )),
        }
    }
}

impl<T: ?Sized> Deref for Opened<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.service
    }
}

async fn sources<T: ?Sized>(
    work: &Work,
    purpose: Purpose,
    open: fn(&Keyring, &Account) -> Result<Box<T>, AccountError>,
) -> ActionResult<Sources<'_, T>> {
    let mut all = accounts::of_person(&mut *work.services.conn().await?, work.run.person).await?;
    all.retain(|account| account.serves(purpose));
    if all.is_empty() {
        let lack = match purpose {
            Purpose::ReadMail => phrase!(connect_lacks_reading),
            Purpose::SendMail => phrase!(connect_lacks_sending),
            Purpose::Calendar => phrase!(connect_lacks_calendar),
            Purpose::Tools => phrase!(account_none_for_that),
        };
        let words = |link: &str| Text::trusted(phrase!(connect_to_carry_on, lack, link));
        invite(work, purpose, "", words).await?;
        return Err(ActionError::refused(phrase!(account_none_for_that)));
    }
    let mut sources = Sources { open: Vec::new(), failures: Vec::new() };
    for account in all {
        match open(&work.services.keyring, &account) {
            Ok(service) => sources.open.push(Opened { account, service, purpose, work }),
            Err(error) => sources.failures.push(failure(work, &account, purpose, error).await?),
        }
    }
    if sources.open.is_empty() {
        return Err(ActionError::refused(Words::join(sources.failures, "\n")));
    }
    Ok(sources)
}

async fn failure(
    work: &Work,
    account: &Account,
    purpose: Purpose,
    error: AccountError,
) -> anyhow::Result<Words> {
    let reason = phrase!(account_failed, address = account.address, error);
    if error == AccountError::NotGranted {
        let address = quote(&account.address);
        let words = |link: &str| Text::trusted(phrase!(account_not_permitted, address, link));
        invite(work, purpose, "", words).await?;
        return Ok(reason);
    }
    if error != AccountError::Reconnect {
        return Ok(reason);
    }
    accounts::mark_turned_down(&mut *work.services.conn().await?, account).await?;
    invite(work, purpose, "", |link| turned_down(account, link)).await?;
    Ok(reason)
}

async fn invite(
    work: &Work,
    purpose: Purpose,
    server: &str,
    words: impl FnOnce(&str) -> Text,
) -> anyhow::Result<()> {
    let (run, services) = (&work.run, &work.services);
    let (mut tx, _) = work.begin().await?;
    if !waiting_requests::put(&mut tx, run, purpose, server).await? {
        return Ok(tx.commit().await?);
    }
    let now = services.clock.now();
    let path = issue_link(&mut tx, run.person, run.thread, &run.address, now).await?;
    let invitation = Text::join([words(&services.link(&path)), Text::trusted(link_terms())], "\n");
    work.journal.commit(tx, &INVITATION, &invitation).await
}
