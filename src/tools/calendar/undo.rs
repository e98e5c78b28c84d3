//! The calendar's part in an undo, which is done before the undo's transaction opens.

use serde_json::json;

use super::reading::opened;
use crate::{
    connectors::{AccountError, accounts},
    engine::{
        run::Work,
        tool::{ActionResult, Change, Reversal},
    },
    tools::accounts::calendars,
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
