//! How many reminders a person may have, how often they may fire and what they may cost. Each
//! refusal states its limit.

use chrono::TimeDelta;

use crate::{
    base::{Locale, Money, TextPrices},
    channels,
    db::Conn,
    engine::{
        budget::{self, Repeat, TooExpensive, rules},
        plan::workflow,
        tool::{ActionError, ActionResult, Scope, bounded},
    },
    features::reminders::{
        store::{self, Reminder, ReminderKind},
        wording::fired,
    },
    when,
};

const LONGEST_TEXT: usize = 1000;
const MOST_REMINDERS: i64 = 500;
/// These two are tighter because each run of a prompt costs model calls.
const MOST_PROMPTS: i64 = 25;
const PROMPT_GAP_MINUTES: i64 = 15;
/// "At 8 and at 8:30" is not frequent, however close its times are.
const A_FEW_A_DAY: i64 = 4;
pub const NAG_GAP: TimeDelta = TimeDelta::minutes(15);
/// The first text is one of them.
pub const MOST_NAGS: i16 = 5;

pub fn text(scope: &Scope<'_>, kind: ReminderKind, text: &str) -> ActionResult<String> {
    if let (ReminderKind::Prompt, Some(Err(unknown))) =
        (kind, workflow::of_prompt(&scope.services.abilities().workflows, text))
    {
        return Err(ActionError::Refused(unknown));
    }
    bounded(phrase!(reminder_field_text), text, LONGEST_TEXT)
}

pub fn check_pace(reminder: &Reminder) -> ActionResult<()> {
    let gap = reminder.schedule.shortest_gap().unwrap_or(TimeDelta::MAX);
    let reason = match reminder.kind {
        ReminderKind::Say if gap.num_minutes() < 1 => {
            phrase!(reminder_too_often)
        }
        ReminderKind::Prompt if gap.num_minutes() < PROMPT_GAP_MINUTES => {
            phrase!(reminder_task_too_often, minutes = PROMPT_GAP_MINUTES)
        }
        ReminderKind::Prompt if reminder.nags.is_some() => {
            phrase!(reminder_task_cannot_nag)
        }
        _ => return Ok(()),
    };
    Err(ActionError::refused(reason))
}

/// Whether there is room for one more like `reminder`.
pub async fn check_room(conn: &mut Conn, reminder: &Reminder) -> ActionResult<()> {
    let count = store::count(conn, reminder.person).await?;
    let reason = match reminder.kind {
        _ if count.all >= MOST_REMINDERS => phrase!(reminders_too_many, most = MOST_REMINDERS),
        ReminderKind::Prompt if count.prompts >= MOST_PROMPTS => {
            phrase!(reminders_too_many_tasks, most = MOST_PROMPTS)
        }
        _ => return Ok(()),
    };
    Err(ActionError::refused(reason))
}

/// Whether it repeats more often than hourly, and so pauses at a cap.
pub fn is_frequent(reminder: &Reminder) -> bool {
    reminder.schedule.shortest_gap().is_some_and(|gap| gap < TimeDelta::hours(1))
        && reminder.schedule.most_in_a_day() > A_FEW_A_DAY
}

/// Whether its payer can afford the texts of a reminder that is new or has changed.
pub async fn check_cost(scope: &mut Scope<'_>, reminder: &Reminder) -> ActionResult<()> {
    let (settings, payer) = (&scope.services.config.budgets, reminder.payer());
    let (prices, locale) = (settings.prices.texts, scope.person.locale());
    let Some(new) = repeat(reminder, prices, &locale) else { return Ok(()) };
    let mut others = store::current(scope.conn, payer).await?;
    others.extend(store::sent_by(scope.conn, payer).await?);
    others.retain(|other| other.payer() == payer && other.id != reminder.id);
    let others: Vec<_> = others.iter().filter_map(|other| repeat(other, prices, &locale)).collect();
    let cap = budget::daily_cap(scope.conn, settings, payer).await?;
    rules::rule_on_repeat(new, &others, cap).map_err(|why| {
        ActionError::told(match why {
            TooExpensive::Alone { cost, cap } => phrase!(too_expensive_alone, cost, cap),
            TooExpensive::Together { cost, cap } => phrase!(too_expensive_together, cost, cap),
            TooExpensive::FromOutside { cost, cap } => {
                phrase!(too_expensive_from_outside, cost, cap)
            }
        })
    })
}

/// Refuses a new reminder that would be paused from its first time on, and so never be heard of.
pub async fn check_not_paused(scope: &mut Scope<'_>, reminder: &Reminder) -> ActionResult<()> {
    let (settings, renewal) = (&scope.services.config.budgets, budget::renewal(scope.now));
    if !is_frequent(reminder) || reminder.next_at >= renewal {
        return Ok(());
    }
    let (payer, today) = (reminder.payer(), scope.now.date_naive());
    match budget::cap_on_texts(scope.conn, settings, payer, &reminder.address, today).await? {
        None => Ok(()),
        Some(_) => {
            let until = when::show(renewal, scope.person.zone);
            Err(ActionError::told(phrase!(reminder_over_budget, until)))
        }
    }
}

/// `None` for a one-off, and for a task, which the caps on model calls bound.
fn repeat(reminder: &Reminder, prices: TextPrices, locale: &Locale) -> Option<Repeat> {
    if reminder.kind != ReminderKind::Say || !reminder.schedule.repeats() {
        return None;
    }
    let channel = reminder.address.channel();
    let text = fired(phrase!(reminder_heading), reminder).in_locale(locale);
    let parts = channels::render(&text, channel);
    let each: Money = parts.iter().map(|part| budget::text_cost(prices, channel, part).cost).sum();
    let times = reminder.schedule.most_in_a_day();
    // Only one round of nags goes on at a time.
    let most_nags = TimeDelta::days(1).num_minutes() / NAG_GAP.num_minutes();
    let nags = reminder.nags.map_or(0, |_| most_nags.min(times * i64::from(MOST_NAGS - 1)));
    let busiest_day = each * (times + nags);
    let days_apart = reminder.schedule.shortest_gap().map_or(1, |gap| gap.num_days().max(1));
    Some(Repeat {
        busiest_day,
        average_day: Money(busiest_day.0 / days_apart),
        is_frequent: is_frequent(reminder),
        is_untrusted: reminder.untrusted && reminder.sender.is_none(),
    })
}
