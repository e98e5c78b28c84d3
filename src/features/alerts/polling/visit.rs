//! One turn at a person's mailboxes or calendars, and what follows when one of them fails.

use std::time::Duration;

use chrono::{DateTime, Utc};

use super::{
    pauses::{self, Pause},
    texts::post,
};
use crate::{
    base::{Person, PersonId, Text},
    connectors::{Account, AccountError, Purpose, accounts, mail::Mailbox},
    engine::{
        Services,
        people::{self, quiet},
    },
    features::{
        accounts::{issue_link, link_terms, turned_down},
        alerts::{store, watch::Watch},
    },
};

pub struct Visit<'a> {
    pub services: &'a Services,
    pub person: Person,
    pub now: DateTime<Utc>,
    /// Those that have what is being polled.
    pub accounts: Vec<Account>,
    is_calendar: bool,
    pauses: Vec<Pause>,
}

impl<'a> Visit<'a> {
    /// Also returns all of the person's watches.
    pub async fn begin(
        services: &'a Services,
        person: PersonId,
        is_calendar: bool,
        now: DateTime<Utc>,
    ) -> sqlx::Result<(Self, Vec<Watch>)> {
        let conn = &mut *services.conn().await?;
        let purpose = if is_calendar { Purpose::Calendar } else { Purpose::ReadMail };
        let mut accounts = accounts::of_person(conn, person).await?;
        accounts.retain(|account| account.serves(purpose));
        let pauses = pauses::of_person(conn, person, is_calendar).await?;
        let watches = store::current(conn, person).await?;
        let person = people::get(conn, person).await?;
        Ok((Self { services, person, now, accounts, is_calendar, pauses }, watches))
    }

    pub fn is_quiet(&self) -> bool {
        quiet::held_until(&self.person, self.now).is_some()
    }

    pub fn may_ask(&self, account: &Account) -> bool {
        let is_paused = |it: &Pause| it.account == account.id && it.until > self.now;
        !self.person.held && !account.needs_reconnect && !self.pauses.iter().any(is_paused)
    }

    /// `None` if it may not be asked, or cannot be opened.
    pub async fn mailbox(
        &mut self,
        watch: &Watch,
        account: &Account,
    ) -> anyhow::Result<Option<Box<dyn Mailbox>>> {
        if !self.may_ask(account) {
            return Ok(None);
        }
        match self.services.keyring.mailbox(account) {
            Ok(mailbox) => Ok(Some(mailbox)),
            Err(error) => self.settle(watch, account, Some(&error), None).await.map(|()| None),
        }
    }

    /// Records how an account answered. `asked` is how long its service wants to be left alone.
    pub async fn settle(
        &mut self,
        watch: &Watch,
        account: &Account,
        error: Option<&AccountError>,
        asked: Option<Duration>,
    ) -> anyhow::Result<()> {
        if error == Some(&AccountError::Reconnect) && !self.is_quiet() {
            return self.lock_out(watch, account).await;
        }
        let earlier = self.pauses.extract_if(.., |it| it.account == account.id).next();
        if let Some(error) = error {
            tracing::warn!(account = %account.id, "cannot poll an account: {error}");
        }
        if error.is_some() || asked.is_some() {
            let failures =
                earlier.map_or(0, |it| it.failures).saturating_add(error.is_some().into());
            let pause = Pause::after(
                account.id,
                self.is_calendar,
                failures,
                asked,
                self.services.clock.now(),
            );
            let failure = error.map(|it| (it.to_string(), self.now));
            pauses::save(&mut *self.services.conn().await?, &pause, self.is_calendar, failure)
                .await?;
            self.pauses.push(pause);
        } else if earlier.is_some() {
            pauses::end(&mut *self.services.conn().await?, account.id, self.is_calendar).await?;
        }
        Ok(())
    }

    /// Says, once, that an account has turned its secret down.
    async fn lock_out(&self, watch: &Watch, account: &Account) -> anyhow::Result<()> {
        let services = self.services;
        let (mut tx, _) = services.lock(watch.person).await?;
        if accounts::mark_turned_down(&mut tx, account).await? {
            let now = services.clock.now();
            let path = issue_link(&mut tx, watch.person, watch.thread, &watch.address, now).await?;
            let terms = Text::trusted(link_terms() + " " + phrase!(alert_cannot_watch));
            let text = Text::join([turned_down(account, &services.link(&path)), terms], "\n");
            post(&mut tx, services, watch, &services.harmless(text)).await?;
        }
        Ok(tx.commit().await?)
    }
}
