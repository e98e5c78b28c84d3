//! What a text about reminders can ask for with no model, and the tool call that each comes to.

use serde_json::json;

use super::context::Context;
use crate::{
    engine::{
        command::{Meaning, Shortcut, ShortcutAction},
        run::Work,
        tool::AnyTool,
    },
    features::reminders::tools::{Create, Delete, Finish, List, Snooze, Update},
};

/// What a text asks for. Some hold only in context, as "done" does after a reminder.
#[derive(Clone, Debug, PartialEq)]
pub enum ReminderShortcut {
    Remind {
        text: String,
        when: String,
        nag: bool,
    },
    /// A reminder for a time that has passed.
    Passed,
    List,
    /// When to send the last reminder again.
    Snooze(String),
    Done,

    /// Positions in the list last shown, from 1.
    Delete(Vec<usize>),
    Pause(Vec<usize>),
    Resume(Vec<usize>),
    Skip(Vec<usize>),
    /// Positions, and "home" or the zone whose clock they are to keep.
    Keep(Vec<usize>, String),
    /// A new time for the reminder last spoken of.
    Change(String),
}

impl Shortcut for ReminderShortcut {
    fn meaning(&self) -> Meaning {
        match self {
            Self::Remind { .. } | Self::Passed => Meaning::Certain,
            Self::List => Meaning::NumberedList,
            Self::Snooze(_) | Self::Done => Meaning::Likely,
            Self::Delete(_) | Self::Pause(_) | Self::Resume(_) | Self::Skip(_) | Self::Keep(..) => {
                Meaning::RefersBack
            }
            Self::Change(_) => Meaning::Correction,
        }
    }

    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        let context = Context(work);
        let call =
            |tool: &'static dyn AnyTool, arguments| Some(ShortcutAction::Call(tool, arguments));
        Ok(match self {
            Self::Remind { text, when, nag } => {
                call(&Create, json!({"schedule": when, "text": text, "nag": nag}))
            }
            Self::Passed => Some(ShortcutAction::Say(phrase!(reminder_passed_ask_again))),
            Self::List => call(&List, json!({})),
            Self::Snooze(until) => {
                let ids = context.to_snooze().await?;
                ids.and_then(|ids| call(&Snooze, json!({"ids": ids, "until": until})))
            }
            Self::Done => {
                context.to_finish().await?.and_then(|ids| call(&Finish, json!({"ids": ids})))
            }
            Self::Change(when) => {
                let id = context.to_move(when).await?;
                id.and_then(|id| call(&Update, json!({"id": id, "schedule": when})))
            }
            Self::Delete(numbers) => by_number(context, numbers, &Delete, None).await?,
            Self::Pause(numbers) => {
                by_number(context, numbers, &Update, Some(("action", "pause"))).await?
            }
            Self::Resume(numbers) => {
                by_number(context, numbers, &Update, Some(("action", "resume"))).await?
            }
            Self::Skip(numbers) => {
                by_number(context, numbers, &Update, Some(("action", "skip"))).await?
            }
            Self::Keep(numbers, zone) => {
                by_number(context, numbers, &Update, Some(("zone", zone.as_str()))).await?
            }
        })
    }
}

pub async fn by_number(
    context: Context<'_>,
    numbers: &[usize],
    tool: &'static dyn AnyTool,
    argument: Option<(&str, &str)>,
) -> sqlx::Result<Option<ShortcutAction>> {
    let Some(list) = context.list().await? else { return Ok(None) };
    let arguments = |number: &usize| {
        let id = list.get(number.checked_sub(1)?)?;
        Some(argument.map_or(json!({"id": id}), |(name, value)| json!({"id": id, name: value})))
    };
    Ok(Some(match numbers.iter().map(arguments).collect() {
        Some(each) => ShortcutAction::Calls(tool, each),
        None => ShortcutAction::Say(phrase!(reminders_list_ends, last = list.len())),
    }))
}
