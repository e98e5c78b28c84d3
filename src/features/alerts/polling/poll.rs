//! Runs one watch's search in each of the person's mailboxes. The search starts where the watch
//! last caught up, so a poll that fails or is skipped loses nothing.

use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};

use super::announce;
use crate::{
    connectors::{
        Account, AccountError, accounts,
        mail::{MailId, Query},
    },
    engine::{
        Services,
        people::{self, quiet},
    },
    features::alerts::{
        actions,
        store::{self, Watch},
    },
};

/// For mail that shows up in a search some time after it arrived.
const LOOK_BACK: TimeDelta = TimeDelta::days(3);
/// For servers whose clocks are ahead of ours.
const LOOK_AHEAD: TimeDelta = TimeDelta::days(1);
const MOST_MATCHES: usize = 800;
const NAMED_IN_SUMMARY: usize = 5;

struct Poll<'a> {
    services: &'a Services,
    watch: &'a Watch,
    query: Query,
    may_summarise: bool,
}

pub async fn poll(services: &Services, watch: &Watch, now: DateTime<Utc>) -> anyhow::Result<()> {
    let mut conn = services.conn().await?;
    let person = people::get(&mut conn, watch.person).await?;
    let accounts = accounts::of_person(&mut conn, person.id).await?;
    let summarised_at = store::summarised_at(&mut conn, watch.id).await?;
    store::forget_old(&mut conn, person.id).await?;
    drop(conn);

    let query = actions::query(&watch.query, now.with_timezone(&person.zone))?;
    let poll = Poll {
        services,
        watch,
        query: query.after(watch.since).before(now + LOOK_AHEAD),
        may_summarise: summarised_at.is_none_or(|at| now - at >= announce::SUMMARY_EVERY),
    };
    let may_text = !person.held && quiet::held_until(&person, now).is_none();
    let mut is_caught_up = true;
    for account in accounts.iter().filter(|account| account.reads_mail) {
        is_caught_up &= may_text && !account.needs_reconnect && poll.account(account).await?;
    }
    let caught_up_to = is_caught_up.then(|| now - LOOK_BACK);
    Ok(store::set_checked(&mut *services.conn().await?, watch.id, now, caught_up_to).await?)
}

impl Poll<'_> {
    /// Whether the person has now been told of every match in this account.
    async fn account(&self, account: &Account) -> anyhow::Result<bool> {
        match self.tell(account).await.map_err(anyhow::Error::downcast) {
            Ok(is_caught_up) => return Ok(is_caught_up),
            Err(Ok(AccountError::Reconnect)) => {
                announce::lockout(self.services, self.watch, account).await?;
            }
            Err(Ok(error)) => tracing::warn!(account = %account.id, "cannot search mail: {error}"),
            Err(Err(error)) => return Err(error),
        }
        Ok(false)
    }

    async fn tell(&self, account: &Account) -> anyhow::Result<bool> {
        let Self { services, watch, .. } = *self;
        let mailbox = services.keyring.mailbox(account)?;
        let matches = mailbox.search(&self.query, MOST_MATCHES).await?;
        let mut unseen = self.unseen(account, &matches).await?;
        let is_all = matches.len() < MOST_MATCHES || unseen.last() != matches.last();
        if unseen.is_empty() {
            return Ok(true);
        }
        let room = self.room().await?;
        if room > 0 {
            let oldest: Vec<_> = unseen.iter().rev().take(room).cloned().collect();
            announce::mails(services, watch, account, &mailbox.skim(&oldest).await?).await?;
            unseen = self.unseen(account, &unseen).await?;
        }
        if !unseen.is_empty() && self.may_summarise && self.room().await? == 0 {
            let newest = mailbox.skim(&unseen[..unseen.len().min(NAMED_IN_SUMMARY)]).await?;
            announce::summary(services, watch, account, (&unseen, is_all), &newest).await?;
            return Ok(true);
        }
        Ok(unseen.is_empty())
    }

    async fn room(&self) -> sqlx::Result<usize> {
        let now = self.services.clock.now();
        announce::room(&mut *self.services.conn().await?, self.watch.person, now).await
    }

    /// Those of `ids` that no watch has met before, in the same order.
    async fn unseen(&self, account: &Account, ids: &[String]) -> sqlx::Result<Vec<String>> {
        let named = |id: &String| MailId::new(account.id, id).to_string();
        let names: Vec<_> = ids.iter().map(named).collect();
        let seen = store::seen(&mut *self.services.conn().await?, account.person, &names).await?;
        let seen: HashSet<_> = seen.into_iter().collect();
        Ok(ids.iter().filter(|id| !seen.contains(&named(id))).cloned().collect())
    }
}
