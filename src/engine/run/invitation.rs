//! A run that lacks something, such as an account, sends one link where the person can supply it.

use super::{path::JournalPath, work::Work};
use crate::{
    base::Text,
    engine::{
        reply::{PartKind, Reply},
        tool::CallStatus,
    },
};

/// `reply` with the link that the run asked for, if it did. A run that got nowhere without the
/// account has nothing else worth saying.
pub fn with_invitation(work: &Work, reply: Reply) -> anyhow::Result<Reply> {
    let Some(invitation) = work.journal.get::<Text>(&INVITATION)? else { return Ok(reply) };
    let calls = work.calls()?;
    let got_nowhere = !calls.is_empty() && calls.iter().all(|it| it.status == CallStatus::Refused);
    Ok(if got_nowhere { Reply::default() } else { reply }.with(PartKind::Link, invitation))
}

/// Whether the run waits for an account to be connected.
pub fn has_invited(work: &Work) -> bool {
    work.journal.entries().iter().any(|entry| entry.path == INVITATION)
}

/// Where a run's journal keeps the words that carry its link.
pub const INVITATION: JournalPath = JournalPath::named("invitation");
