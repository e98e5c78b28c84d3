//! Reads all of a person's calendars, and notes the accounts that fail.

use chrono::{DateTime, Utc};

use super::plan::Reading;
use crate::{
    connectors::calendar::{Agenda, Window},
    features::{
        alerts::{polling::visit::Visit, watch::Watch},
        calendar::mark_accepted,
    },
};

/// If an account has to be connected again, `watch` says so.
pub async fn read(
    visit: &mut Visit<'_>,
    watch: &Watch,
    from: DateTime<Utc>,
    until: DateTime<Utc>,
) -> anyhow::Result<Reading> {
    let window = Window { from, to: until, zone: visit.person.zone, with_declined: false };
    let (mut parts, mut unread) = (Vec::new(), Vec::new());
    for account in visit.accounts.clone() {
        if !visit.may_ask(&account) {
            unread.push(account.id);
            continue;
        }
        let (failure, asked) = match visit.services.keyring.calendar(&account) {
            Ok(calendar) => {
                let mut agenda = Agenda::of(account.id, &*calendar, &window).await;
                // One calendar that fails must not keep the others from being read.
                let failure =
                    agenda.failures.pop().map(|(_, error)| error).filter(|_| !agenda.is_read);
                parts.push(agenda);
                (failure, calendar.retry_after())
            }
            Err(error) => (Some(error), None),
        };
        unread.extend(failure.is_some().then_some(account.id));
        visit.settle(watch, &account, failure.as_ref(), asked).await?;
    }
    let Agenda { mut entries, unread_calendars, incomplete, .. } = Agenda::merge(parts, &window);
    mark_accepted(&mut *visit.services.conn().await?, &visit.person, &mut entries).await?;
    let is_complete = !incomplete && unread.is_empty();
    Ok(Reading { entries, unread, unread_calendars, is_complete })
}
