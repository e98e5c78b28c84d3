//! Changes events. They are kept outside the database, so a change is applied first and recorded
//! after, and applying it again does nothing.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{
    base::{AccountId, Text},
    connectors::{
        AccountError,
        calendar::{Calendar, Revision},
    },
    engine::tool::{ActionResult, Reversal, Scope},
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
        Ok(scope.record(receipt, Reversal::Event(Box::new(self.reversed()))).await?)
    }
}
