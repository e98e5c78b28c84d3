//! Changes events, and takes the changes back. Events are kept outside the database, so a change is
//! applied first and recorded after, and applying it again does nothing.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::reading::opened;
use crate::{
    base::{AccountId, Text, Words},
    connectors::{
        AccountError, accounts,
        calendar::{Calendar, Revision},
    },
    engine::{
        run::Work,
        tool::{ActionResult, Change, Reversal, Scope, Undone},
    },
    features::accounts::calendars,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EventChange {
    pub account: AccountId,
    pub revision: Revision,
    /// What is true again once it is undone.
    pub undone: Option<Text>,
}

impl EventChange {
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { revision: self.revision.reversed(), ..self }
    }

    /// Returns the change as it was stored. Once a try may have worked, a service that is down no
    /// longer means that nothing happened, and the error is `OutcomeUnknown`.
    pub async fn apply(
        &self,
        calendar: &dyn Calendar,
        mut may_have_worked: bool,
        now: DateTime<Utc>,
    ) -> Result<Self, AccountError> {
        let mut applied = calendar.apply(&self.revision, now).await;
        if applied == Err(AccountError::OutcomeUnknown) {
            (applied, may_have_worked) = (calendar.apply(&self.revision, now).await, true);
        }
        match applied {
            Ok(revision) => {
                Ok(Self { account: self.account, revision, undone: self.undone.clone() })
            }
            Err(AccountError::Unavailable) if may_have_worked => Err(AccountError::OutcomeUnknown),
            Err(error) => Err(error),
        }
    }

    pub async fn record(self, scope: &mut Scope<'_>, receipt: Text) -> ActionResult<Text> {
        Ok(scope.record(receipt, self.reversed()).await?)
    }
}

impl Reversal for EventChange {
    fn tag() -> &'static str {
        "event"
    }

    async fn reverse(self, _: &mut Scope<'_>) -> ActionResult<Undone> {
        Ok(Undone::Now(self.undone.unwrap_or_default()))
    }

    async fn reverse_outside(&self, work: &Work) -> ActionResult<Option<Words>> {
        let connected =
            accounts::of_person(&mut *work.services.conn().await?, work.run.person).await?;
        if connected.iter().all(|account| account.id != self.account) {
            return Ok(Some(phrase!(calendar_account_gone)));
        }
        let calendars = calendars(work).await?;
        let calendar = opened(&calendars, self.account)?;
        Ok(Some(match self.apply(&**calendar, false, work.services.clock.now()).await {
            Err(AccountError::Conflict) => phrase!(calendar_changed_elsewhere),
            Err(AccountError::Gone | AccountError::NotFound) => phrase!(calendar_event_gone),
            Err(AccountError::Refused(reason)) => phrase!(calendar_refused, reason),
            applied => return calendar.checked(applied).await.map(|_| None),
        }))
    }

    fn reaches_others(&self) -> bool {
        self.revision.reaches_others
    }

    fn is_overtaken_by(&self, next: &Change) -> bool {
        let removes_it =
            |next: Self| next.revision.item == self.revision.item && next.revision.after.is_none();
        next.reversal().is_some_and(removes_it)
    }
}
