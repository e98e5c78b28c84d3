//! The calendar's part in an undo, which is done before the undo's transaction opens.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::reading::opened;
use crate::{
    base::{AccountId, Text},
    connectors::{
        AccountError, accounts,
        calendar::{Calendar, Revision},
    },
    engine::{
        run::Work,
        tool::{ActionResult, Change, Reversal, Scope},
    },
    features::accounts::calendars,
};

/// Whether guests would hear of it.
pub fn undoing_reaches_others(change: &Change) -> bool {
    matches!(Reversal::of(change), Ok(Reversal::Event(back)) if back.revision.reaches_others)
}

/// Reverses `change` in its calendar, if it was made in one. If that can never work it becomes a
/// change that cannot be undone, and if it may work later the undo is refused.
pub async fn take_back(work: &Work, change: &mut Change) -> ActionResult<()> {
    let Reversal::Event(back) = Reversal::of(change)? else { return Ok(()) };
    let connected = accounts::of_person(&mut *work.services.conn().await?, work.run.person).await?;
    let obstacle = if connected.iter().any(|account| account.id == back.account) {
        let calendars = calendars(work).await?;
        let calendar = opened(&calendars, back.account)?;
        match back.apply(&**calendar, false, work.services.clock.now()).await {
            Err(AccountError::Conflict) => "The event has been changed elsewhere since.".into(),
            Err(AccountError::Gone | AccountError::NotFound) => "The event is gone.".into(),
            Err(AccountError::Refused(reason)) => format!("The calendar refused: {reason}."),
            applied => return calendar.checked(applied).await.map(drop),
        }
    } else {
        "Its account is no longer connected.".to_owned()
    };
    change.reversal = json!(Reversal::Impossible);
    change.receipt.body += &format!("\n{obstacle}");
    Ok(())
}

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
        Ok(scope.record(receipt, Reversal::Event(Box::new(self.reversed()))).await?)
    }
}
