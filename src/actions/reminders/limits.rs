//! How many reminders a person may have and how often they may fire. Each refusal states its limit.

use chrono::TimeDelta;

use crate::{
    actions::{ActionError, ActionResult, bounded},
    domain::Workflow,
    store::{
        Conn,
        reminders::{self, Reminder, ReminderKind},
    },
};

const LONGEST_TEXT: usize = 1000;
const MOST_REMINDERS: i64 = 500;
/// These two are tighter because each run of a prompt costs model calls.
const MOST_PROMPTS: i64 = 25;
const PROMPT_GAP_MINUTES: i64 = 15;

pub fn text(kind: ReminderKind, text: &str) -> ActionResult<String> {
    if let (ReminderKind::Prompt, Some(Err(unknown))) = (kind, Workflow::of_prompt(text)) {
        return Err(ActionError::Refused(unknown.to_string()));
    }
    bounded("reminder's text", text, LONGEST_TEXT)
}

pub fn check_pace(reminder: &Reminder) -> ActionResult<()> {
    let gap = reminder.schedule.shortest_gap().unwrap_or(TimeDelta::MAX);
    let reason = match reminder.kind {
        ReminderKind::Say if gap.num_minutes() < 1 => {
            "That is too often: a reminder can repeat at most once a minute.".into()
        }
        ReminderKind::Prompt if gap.num_minutes() < PROMPT_GAP_MINUTES => format!(
            "That is too often: a task can repeat at most once in {PROMPT_GAP_MINUTES} minutes."
        ),
        ReminderKind::Prompt if reminder.nags.is_some() => {
            "Only a plain reminder can repeat until done.".into()
        }
        _ => return Ok(()),
    };
    Err(ActionError::Refused(reason))
}

/// Whether there is room for one more like `reminder`.
pub async fn check_room(conn: &mut Conn, reminder: &Reminder) -> ActionResult<()> {
    let count = reminders::count(conn, reminder.person).await?;
    let (most, what) = match reminder.kind {
        _ if count.all >= MOST_REMINDERS => (MOST_REMINDERS, "reminders"),
        ReminderKind::Prompt if count.prompts >= MOST_PROMPTS => (MOST_PROMPTS, "scheduled tasks"),
        _ => return Ok(()),
    };
    Err(ActionError::refused(format!("The limit is {most} {what}. Delete one first.")))
}
