//! Takes changes back. To make a new kind of change undoable, add a [`Reversal`] for it.

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::{
    action::ActionResult,
    changes::{self, Change},
    scope::Scope,
};
use crate::{
    base::{
        Address, FactId, ItemId, PageId, PersonId, QuietHours, ReminderId, SkillId, Text, ThreadId,
        WatchId,
    },
    engine::people,
    features::{
        alerts, calendar, contacts,
        lists::{self, ItemState},
        memory,
        pages::{self, Content},
        reminders::{self, Reminder, Whereabouts},
        settings, skills, threads,
    },
    when,
};

/// What to restore. These are stored, so a released variant keeps its shape.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reversal {
    Reminders(Vec<Reminder>),
    Facts {
        added: Option<FactId>,
        forgotten: Vec<FactId>,
    },
    Items(Vec<(ItemId, ItemState)>),
    /// `None` for a page that was new.
    Page(PageId, Option<Content>),
    Name(Option<String>),
    UntrustedName(String),
    Zone(Whereabouts),
    Quiet(Option<QuietHours>),
    Skills {
        added: Option<SkillId>,
        deleted: Option<SkillId>,
    },
    /// A thread, and the reminders that the main one took over from it.
    Closed {
        thread: ThreadId,
        reminders: Vec<ReminderId>,
    },
    /// As `Agreement` with no reminders. It is no longer written.
    Contact(String, Option<Address>),
    /// A contact's name, the address that it had, and the reminders that the change ended.
    Agreement {
        name: String,
        before: Option<Address>,
        ended: Vec<contacts::Ended>,
    },
    /// A reminder that was set for this other person.
    SentReminder(PersonId, ReminderId),
    Watch {
        id: WatchId,
        stopped: bool,
    },
    /// The change that takes an event back. It is applied before the undo's transaction opens.
    Event(Box<calendar::EventChange>),
    /// Recorded all the same, or "undo" would reach past it to an earlier change.
    Impossible,
}

impl Reversal {
    pub fn of(change: &Change) -> anyhow::Result<Self> {
        Self::deserialize(&change.reversal).context("cannot read a stored reversal")
    }

    /// Whether reversing `other` next leaves nothing of what this one puts back.
    pub fn is_overtaken_by(&self, other: &Self) -> bool {
        let first = |reminders: &[Reminder]| reminders.first().map(|it| it.id);
        match (self, other) {
            (Self::Reminders(one), Self::Reminders(other)) => {
                first(one).is_some() && first(one) == first(other)
            }
            (Self::Event(one), Self::Event(other)) => {
                one.revision.item == other.revision.item && other.revision.after.is_none()
            }
            _ => false,
        }
    }
}

/// Reverses one change, and says what is true now, or else which change it was.
pub async fn reverse(scope: &mut Scope<'_>, change: Change) -> ActionResult<Text> {
    changes::mark_undone(scope.conn, change.id).await?;
    let told = |lead: &str| {
        Text::marked(format!("{lead}: {}", change.receipt.body), change.receipt.untrusted)
    };
    let stands = |now: Text| match now.body.is_empty() {
        true => told("Undone"),
        false => Text::join([Text::trusted("Undone."), now], " "),
    };
    let person = scope.person.id;
    match Reversal::of(&change)? {
        Reversal::Reminders(before) => return Ok(stands(reminders::restore(scope, before).await?)),
        Reversal::Facts { added, forgotten } => memory::restore(scope, added, &forgotten).await?,
        Reversal::Items(items) => {
            return Ok(stands(lists::restore(scope, &items).await?));
        }
        Reversal::Page(id, before) => {
            let kept = pages::restore(scope, id, before).await?;
            return Ok(Text::join([told("Undone"), kept], "\n"));
        }
        Reversal::Name(name) => settings::write_name(scope, name, false).await?,
        Reversal::UntrustedName(name) => {
            settings::write_name(scope, Some(name), true).await?;
        }
        Reversal::Zone(before) => {
            let moved = reminders::relocate(scope.conn, scope.person, before, scope.now).await?;
            let moved = reminders::list_moved(&moved, scope.person.zone);
            let here = format!("You are back on {}.", when::zone_name(scope.person.zone));
            return Ok(stands(Text::join([Text::trusted(here), moved], "\n")));
        }
        Reversal::Quiet(before) => people::set_quiet(scope.conn, person, before).await?,
        Reversal::Skills { added, deleted } => skills::restore(scope, added, deleted).await?,
        Reversal::Closed { thread, reminders } => {
            threads::reopen(scope, thread, &reminders).await?
        }
        Reversal::Contact(name, before) => {
            contacts::restore(scope, &name, before.as_ref(), &[]).await?;
        }
        Reversal::Agreement { name, before, ended } => {
            contacts::restore(scope, &name, before.as_ref(), &ended).await?;
        }
        Reversal::SentReminder(to, id) => {
            if !contacts::withdraw(scope.conn, to, id).await? {
                return Ok(told("This cannot be undone"));
            }
        }
        Reversal::Watch { id, stopped } => {
            alerts::set_stopped(scope.conn, id, stopped, scope.now).await?;
        }
        Reversal::Event(back) => return Ok(stands(back.undone.unwrap_or_default())),
        Reversal::Impossible => return Ok(told("This cannot be undone")),
    }
    Ok(told("Undone"))
}
