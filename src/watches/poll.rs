//! Runs one watch's search in each of the person's mailboxes. Every poll covers the last few days,
//! so one that fails or is skipped loses nothing.

use chrono::{DateTime, TimeDelta, Utc};

use super::announce;
use crate::{
    accounts::{
        AccountError,
        mail::{Email, MailId, Query},
    },
    actions::{self, quiet},
    services::Services,
    store::{
        accounts::{self, Account},
        people,
        watches::{self, Watch},
    },
};

const LOOK_BACK: TimeDelta = TimeDelta::days(3);
/// For servers whose clocks are ahead of ours.
const LOOK_AHEAD: TimeDelta = TimeDelta::days(1);
/// By then no search can return the mail again.
const REMEMBER: TimeDelta = TimeDelta::days(5);
const MOST_MATCHES: usize = 100;

pub async fn poll(services: &Services, watch: &Watch, now: DateTime<Utc>) -> anyhow::Result<()> {
    let mut conn = services.conn().await?;
    let person = people::get(&mut conn, watch.person).await?;
    let mut accounts = accounts::of_person(&mut conn, person.id).await?;
    watches::forget_before(&mut conn, person.id, now - REMEMBER).await?;
    drop(conn);

    let may_text = !person.held && quiet::held_until(&person, now).is_none();
    accounts.retain(|account| may_text && account.reads_mail && !account.needs_reconnect);
    let query = actions::watches::query(&watch.query, now.with_timezone(&person.zone))?;
    let query = query.after(watch.since.max(now - LOOK_BACK)).before(now + LOOK_AHEAD);
    for account in &accounts {
        match unseen(services, account, &query).await.map_err(anyhow::Error::downcast) {
            Ok(emails) if emails.is_empty() => {}
            Ok(emails) => announce::mails(services, watch, account, &emails).await?,
            Err(Ok(AccountError::Reconnect)) => announce::lockout(services, watch, account).await?,
            Err(Ok(error)) => tracing::warn!(account = %account.id, "cannot search mail: {error}"),
            Err(Err(error)) => return Err(error),
        }
    }
    Ok(watches::set_checked(&mut *services.conn().await?, watch.id, now).await?)
}

/// The matches that no watch has met before, oldest first.
async fn unseen(
    services: &Services,
    account: &Account,
    query: &Query,
) -> anyhow::Result<Vec<Email>> {
    let mailbox = services.keyring.mailbox(account)?;
    let mut ids = mailbox.search(query, MOST_MATCHES).await?;
    let named = |id: &String| MailId::new(account.id, id).to_string();
    let names: Vec<_> = ids.iter().map(named).collect();
    let seen = watches::seen(&mut *services.conn().await?, account.person, &names).await?;
    ids.retain(|id| !seen.contains(&named(id)));
    ids.reverse();
    Ok(mailbox.skim(&ids).await?)
}
