//! The reminder editor: each reminder's full text, its schedule in words and its next times.

use std::iter::successors;

use askama::Template;
use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use super::{
    actions::{self, Edit, NewReminder},
    store::{self, Reminder, ReminderKind, ReminderState},
};
use crate::{
    base::{Address, Text, Words},
    engine::tool::{ActionError, ActionResult, Scope},
    http::page::{
        Document, Feedback, Fields, Intent, LivePage, PageVisit, Rejection, Submission, live, rows,
    },
    when::{self, Refusal, Schedule},
};

const TIMES_SHOWN: usize = 3;

#[derive(Template)]
#[template(path = "features/reminders/page.html")]
struct View<'a> {
    cards: Vec<Card>,
    new: Fields,
    new_label: Words,
    zone: Words,
    feedback: &'a Feedback,
}

struct Card {
    reminder: Reminder,
    heading: Words,
    /// The times after the next one.
    times: Words,
    fields: Fields,
}

impl Card {
    fn new(reminder: Reminder, zone: Tz, feedback: &Feedback) -> Self {
        let fields = feedback.refused(Some(reminder.id.0)).unwrap_or_else(|| Fields {
            text: reminder.text.clone(),
            when: reminder.schedule.describe(zone),
            ..Fields::default()
        });
        let (heading, times) = match reminder.state {
            ReminderState::Live => (
                when::show(reminder.next_at, zone),
                times(
                    |times| phrase!(reminders_page_then, times),
                    &reminder.schedule,
                    reminder.next_at,
                    zone,
                ),
            ),
            ReminderState::Held => (phrase!(reminders_page_held), Words::default()),
            _ => (phrase!(reminders_page_paused), Words::default()),
        };
        Self { reminder, heading, times, fields }
    }

    fn is_paused(&self) -> bool {
        self.reminder.state == ReminderState::Paused
    }

    fn label(&self) -> Words {
        match self.reminder.kind {
            ReminderKind::Say => phrase!(reminders_page_text),
            ReminderKind::Prompt => phrase!(reminders_page_task),
        }
    }
}

pub struct RemindersPage;

impl LivePage for RemindersPage {
    fn names(&self) -> &'static [&'static str] {
        &["reminders", "reminder", "reminder_editor"]
    }

    fn title(&self) -> Words {
        phrase!(reminders_page_title)
    }

    async fn show(&self, visit: &PageVisit<'_>) -> anyhow::Result<Document> {
        let (PageVisit { person, feedback, .. }, conn) =
            (*visit, &mut *visit.services.conn().await?);
        let all = store::current(conn, person.id).await?;
        live::framed(
            self,
            visit,
            &View {
                cards: all.into_iter().map(|it| Card::new(it, person.zone, feedback)).collect(),
                new: feedback.refused(None).unwrap_or_default(),
                new_label: phrase!(reminders_page_text),
                zone: when::zone_name(person.zone),
                feedback,
            },
        )
    }

    async fn submit(
        &self,
        scope: &mut Scope<'_>,
        address: &Address,
        form: &Submission,
    ) -> Result<Text, Rejection> {
        if form.intent == Intent::Add {
            let new = NewReminder::new(ReminderKind::Say, &form.text, &form.when, address.clone());
            return Ok(actions::create(scope, new).await?.1);
        }
        let old = match actions::find(scope.conn, scope.person.id, form.entry.into()).await {
            Ok(old) if old.version.to_string() == form.seen => old,
            Ok(_) | Err(ActionError::Refused(_) | ActionError::Told(_)) => {
                return Err(Rejection::Stale);
            }
            Err(failure) => return Err(failure.into()),
        };
        // Changing a word does not make the rest of an outsider's text the person's own.
        scope.untrusted = old.untrusted;
        // Pausing and resuming save the fields too, so that nothing typed is lost.
        let receipts = match form.intent {
            Intent::Delete => vec![actions::delete(scope, old.id).await?],
            Intent::Save => {
                let saved = save(scope, &old, form).await?;
                vec![saved.unwrap_or_else(|| Text::trusted(phrase!(reminders_page_unchanged)))]
            }
            Intent::Pause => {
                let saved = save(scope, &old, form).await?.unwrap_or_default();
                vec![saved, actions::pause(scope, old.id).await?]
            }
            Intent::Resume => {
                let saved = save(scope, &old, form).await?.unwrap_or_default();
                vec![saved, actions::resume(scope, old.id).await?]
            }
            Intent::Add | Intent::ClearTicked => return Err(Rejection::not_offered()),
        };
        Ok(Text::join(receipts, "\n"))
    }

    /// When a reminder would be due if `phrase` were saved.
    async fn preview(
        &self,
        visit: &PageVisit<'_>,
        phrase: &str,
        id: Option<i64>,
    ) -> ActionResult<Option<Words>> {
        let (person, now) = (visit.person, visit.services.clock.now());
        if phrase.trim().is_empty() {
            return Ok(Some(Words::default()));
        }
        let schedule = match id {
            Some(id) => {
                let old =
                    actions::find(&mut *visit.services.conn().await?, person.id, id.into()).await?;
                when::adjust(phrase, &old.schedule.without_zone(), old.next_at, now, person.zone)
            }
            None => when::parse(phrase, now, person.zone),
        };
        let schedule = schedule.map_err(|it: Refusal| ActionError::refused(it.reason()))?;
        Ok(Some(times(|times| phrase!(reminders_page_next, times), &schedule, now, person.zone)))
    }
}

/// Applies only the fields that differ: an untouched schedule keeps its skips and its count.
async fn save(
    scope: &mut Scope<'_>,
    old: &Reminder,
    form: &Submission,
) -> ActionResult<Option<Text>> {
    let text = Some(form.text.trim()).filter(|text| *text != old.text);
    let old_phrase = old.schedule.describe(scope.person.zone);
    let when = Some(form.when.trim()).filter(|phrase| *phrase != old_phrase);
    if text.is_none() && when.is_none() {
        return Ok(None);
    }
    actions::rewrite(scope, old.id, Edit { text, when, ..Edit::default() }).await.map(Some)
}

/// What `lead` says of the first few times after `after`, or nothing if there are none.
fn times(lead: fn(Words) -> Words, schedule: &Schedule, after: DateTime<Utc>, zone: Tz) -> Words {
    let later = successors(Some(after), |at| schedule.next_after(*at, zone)).skip(1);
    // Lines break only between times.
    let unbroken = |at| when::show(at, zone).edited(|time| time.replace(' ', "\u{a0}"));
    let shown = Words::join(later.take(TIMES_SHOWN).map(unbroken), " · ");
    if shown.is_empty() { shown } else { lead(shown) }
}
