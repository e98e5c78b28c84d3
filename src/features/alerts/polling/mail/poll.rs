//! Runs one watch's search in each of the person's mailboxes. The search starts where the watch
//! last caught up, so a poll that fails or is skipped loses nothing.

use std::collections::HashSet;

use chrono::TimeDelta;

use super::{announce, importance};
use crate::{
    connectors::{
        Account, AccountError,
        mail::{MailId, Mailbox, Query},
    },
    engine::{Services, restore},
    features::alerts::{
        actions,
        polling::visit::Visit,
        store,
        watch::{MAIL_EVERY, Rule, Watch, next_turn},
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
    /// Whether the next poll has to wait, so that fewer batches are judged.
    must_rest: bool,
}

pub async fn poll(visit: &mut Visit<'_>, watch: &Watch) -> anyhow::Result<()> {
    let (services, now) = (visit.services, visit.now);
    let query = actions::query(&watch.query, now.with_timezone(&visit.person.zone))?;
    let query = query.after(watch.since).before(now + LOOK_AHEAD);
    let mut poll = Poll { services, watch, query, must_rest: false };
    let mut is_caught_up = true;
    for account in visit.accounts.clone() {
        is_caught_up &= !visit.is_quiet() && poll.account(visit, &account).await?;
    }
    let rest = if poll.must_rest { importance::REST } else { TimeDelta::zero() };
    let next_at = next_turn(watch.person, MAIL_EVERY, now + rest);
    let caught_up_to = is_caught_up.then(|| now - LOOK_BACK);
    Ok(store::set_checked(&mut *services.conn().await?, watch.id, now, next_at, caught_up_to)
        .await?)
}

impl Poll<'_> {
    /// Whether the person has now been told of every match in this account.
    async fn account(&mut self, visit: &mut Visit<'_>, account: &Account) -> anyhow::Result<bool> {
        let Some(mailbox) = visit.mailbox(self.watch, account).await? else { return Ok(false) };
        let told = match self.tell(account, &*mailbox).await {
            Ok(is_caught_up) => Ok(is_caught_up),
            Err(error) => Err(error.downcast::<AccountError>()?),
        };
        visit.settle(self.watch, account, told.as_ref().err(), mailbox.retry_after()).await?;
        Ok(told == Ok(true))
    }

    async fn tell(&mut self, account: &Account, mailbox: &dyn Mailbox) -> anyhow::Result<bool> {
        let Self { services, watch, .. } = *self;
        let matches = mailbox.search(&self.query, MOST_MATCHES).await?;
        let mut unseen = self.unseen(account, &matches).await?;
        let is_all = matches.len() < MOST_MATCHES || unseen.last() != matches.last();
        if unseen.is_empty() {
            return Ok(true);
        }
        store::forget_old(&mut *services.conn().await?, watch.person).await?;
        let in_doubt = self.before_restore(account, mailbox).await?;
        if *watch.rule == Rule::Important {
            let first = in_doubt.as_ref().map_or(&unseen, |(ids, _)| ids);
            self.tell_important(account, mailbox, first, in_doubt.is_some()).await?;
            return Ok(self.unseen(account, &unseen).await?.is_empty());
        }
        if let Some((ids, is_all)) = in_doubt {
            let newest = mailbox.skim(&ids[..ids.len().min(NAMED_IN_SUMMARY)]).await?;
            let why = announce::restored();
            announce::summary(services, watch, account, (&ids, is_all), &newest, why).await?;
            unseen = self.unseen(account, &unseen).await?;
        }
        let room = self.room().await?;
        if room > 0 && !unseen.is_empty() {
            let oldest: Vec<_> = unseen.iter().rev().take(room).cloned().collect();
            announce::mails(services, watch, account, &mailbox.skim(&oldest).await?).await?;
            unseen = self.unseen(account, &unseen).await?;
        }
        if !unseen.is_empty() && self.room().await? == 0 && self.may_summarise().await? {
            let newest = mailbox.skim(&unseen[..unseen.len().min(NAMED_IN_SUMMARY)]).await?;
            announce::summary(
                services,
                watch,
                account,
                (&unseen, is_all),
                &newest,
                announce::at_the_limit(),
            )
            .await?;
            return Ok(true);
        }
        Ok(unseen.is_empty())
    }

    /// The unseen mail from between a backup and its restore, which may have had its texts and so
    /// is summed up. The flag is false if the search may have left some out.
    async fn before_restore(
        &self,
        account: &Account,
        mailbox: &dyn Mailbox,
    ) -> anyhow::Result<Option<(Vec<String>, bool)>> {
        let restored_at = restore::last(&mut *self.services.conn().await?).await?;
        let Some(at) = restored_at.filter(|at| *at > self.watch.since) else { return Ok(None) };
        let matches = mailbox.search(&self.query.clone().before(at), MOST_MATCHES).await?;
        let unseen = self.unseen(account, &matches).await?;
        Ok((!unseen.is_empty()).then_some((unseen, matches.len() < MOST_MATCHES)))
    }

    /// Has one batch judged, unless the person could not be told of it now.
    async fn tell_important(
        &mut self,
        account: &Account,
        mailbox: &dyn Mailbox,
        unseen: &[String],
        is_in_doubt: bool,
    ) -> anyhow::Result<()> {
        let Self { services, watch, .. } = *self;
        let has_room = self.room().await? > 0;
        if !has_room && !self.may_summarise().await? {
            return Ok(());
        }
        let oldest: Vec<_> = unseen.iter().rev().take(importance::BATCH).cloned().collect();
        let batch = mailbox.skim(&oldest).await?;
        let importance::Sorted { mut kept, must_rest } =
            importance::sort(services, watch, account, batch).await?;
        self.must_rest |= must_rest;
        if has_room && !is_in_doubt {
            return announce::mails(services, watch, account, &kept).await;
        }
        kept.reverse();
        let ids: Vec<_> = kept.iter().map(|email| email.stored.id.clone()).collect();
        kept.truncate(NAMED_IN_SUMMARY);
        let why = if is_in_doubt { announce::restored() } else { announce::at_the_limit() };
        let is_all = oldest.len() == unseen.len();
        announce::summary(services, watch, account, (&ids, is_all), &kept, why).await
    }

    async fn room(&self) -> sqlx::Result<usize> {
        let now = self.services.clock.now();
        announce::room(&mut *self.services.conn().await?, self.watch.person, now).await
    }

    async fn may_summarise(&self) -> sqlx::Result<bool> {
        let last = store::summarised_at(&mut *self.services.conn().await?, self.watch.id).await?;
        Ok(last.is_none_or(|at| self.services.clock.now() - at >= announce::SUMMARY_EVERY))
    }

    /// Those of `ids` that no watch has announced and that this one has not dropped, in order.
    async fn unseen(&self, account: &Account, ids: &[String]) -> sqlx::Result<Vec<String>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let names_of = |id: &String| {
            let name = MailId::new(account.id, id).to_string();
            let dropped = (*self.watch.rule == Rule::Important).then(|| importance::dropped(&name));
            dropped.into_iter().chain([name])
        };
        let names: Vec<_> = ids.iter().flat_map(names_of).collect();
        let seen = store::seen(&mut *self.services.conn().await?, account.person, &names).await?;
        let seen: HashSet<_> = seen.into_iter().collect();
        Ok(ids
            .iter()
            .filter(|id| !names_of(id).any(|name| seen.contains(&name)))
            .cloned()
            .collect())
    }
}
