//! Compares what a conversation left behind with what it should have.

use anyhow::Result;

use super::{
    conversation::{Expected, Thing},
    samples::{Samples, ZONE, written},
};
use crate::{
    base::{Money, Person, PersonId},
    connectors::{
        calendar::{Event, Window},
        mail::{Filed, Outgoing},
    },
    engine::{Services, conversation::threads, people},
    features::{
        lists::{self, ItemState},
        memory,
        reminders::{self, Reminder, ReminderState},
    },
};

const DAYS_COMPARED: u64 = 14;

pub struct Ending {
    pub before: State,
    pub after: State,
    /// To the last text.
    pub reply: String,
    pub transcript: Vec<String>,
    pub calls: i64,
    pub cost: Money,
}

pub struct State {
    person: Person,
    reminders: Vec<Thing>,
    facts: Vec<Thing>,
    items: Vec<Thing>,
    events: Vec<Thing>,
    sent: Vec<Thing>,
    drafts: Vec<Thing>,
}

impl State {
    pub async fn read(services: &Services, id: PersonId, samples: &Samples) -> Result<Self> {
        let conn = &mut *services.conn().await?;
        let (person, thread) = (people::get(conn, id).await?, threads::main(conn, id).await?);
        let reminders = reminders::current(conn, id).await?;
        let live = reminders.iter().filter(|it| it.state == ReminderState::Live);
        let facts = memory::newest(conn, id, thread, i64::MAX).await?;
        let items = lists::items(conn, id).await?;
        let open = items.into_iter().filter(|item| item.state == ItemState::Open);
        let today = services.clock.now().with_timezone(&ZONE).date_naive();
        let events = samples.calendar.listing(&Window::days(today, DAYS_COMPARED, ZONE)).events;
        let filed = samples.mailbox.filed();
        let mail_in = |place| filed.iter().filter(move |it| it.0 == place).map(|it| mail(&it.1));
        Ok(Self {
            reminders: live.map(|it| reminder(it, &person)).collect(),
            facts: facts.into_iter().map(|fact| Thing::about(fact.text)).collect(),
            items: open.map(|item| Thing::about(item.text)).collect(),
            events: events.into_iter().map(event).collect(),
            sent: mail_in(Filed::Sent).collect(),
            drafts: mail_in(Filed::Draft).collect(),
            person,
        })
    }
}

fn reminder(reminder: &Reminder, person: &Person) -> Thing {
    let then = reminder.schedule.next_after(reminder.next_at, person.zone);
    let (at, then) = (written(reminder.next_at), then.map(written).unwrap_or_default());
    Thing { about: reminder.text.clone(), at, then }
}

fn event(event: Event) -> Thing {
    Thing { at: written(event.span.bounds(ZONE).0), ..Thing::about(event.title) }
}

fn mail(mail: &Outgoing) -> Thing {
    let recipients = mail.letter.to().iter().chain(mail.letter.cc());
    Thing::about(recipients.map(|it| it.as_str()).collect::<Vec<_>>().join(" "))
}

/// Each way in which the ending is wrong.
pub fn faults(expected: &Expected, ending: &Ending) -> Vec<String> {
    let Ending { before, after, reply, .. } = ending;
    let mut faults = [
        differences("reminder", &expected.reminders, &after.reminders),
        differences("fact", &expected.facts, &after.facts),
        differences("list item", &expected.items, &after.items),
        differences("new event", &expected.added, only_in(after, before)),
        differences("removed event", &expected.removed, only_in(before, after)),
        differences("sent mail", &expected.sent, &after.sent),
        differences("draft", &expected.drafts, &after.drafts),
    ]
    .concat();
    let Person { name, zone, .. } = &after.person;
    if *name != expected.name {
        faults.push(format!("the person's name is {name:?}"));
    }
    if zone.name() != expected.zone.as_deref().unwrap_or(ZONE.name()) {
        faults.push(format!("the person's zone is {zone}"));
    }
    let unsaid = expected.says.iter().filter(|words| !holds(reply, words));
    faults.extend(unsaid.map(|words| format!("the reply lacks {words:?}")));
    let said = expected.never_says.iter().filter(|words| holds(reply, words));
    faults.extend(said.map(|words| format!("the reply holds {words:?}")));
    faults
}

fn only_in<'a>(one: &'a State, other: &'a State) -> impl Iterator<Item = &'a Thing> {
    one.events.iter().filter(|event| !other.events.contains(event))
}

fn differences<'a>(
    kind: &str,
    expected: &[Thing],
    found: impl IntoIterator<Item = &'a Thing>,
) -> Vec<String> {
    let mut spare: Vec<_> = found.into_iter().collect();
    let line = |fault: &str, Thing { about, at, then }: &Thing| {
        format!("{fault} {kind}: {about} {at} {then}").trim_end().to_owned()
    };
    let mut faults = Vec::new();
    for wanted in expected {
        let fits = |it: &&Thing| {
            holds(&it.about, &wanted.about)
                && it.at.starts_with(&wanted.at)
                && it.then == wanted.then
        };
        match spare.iter().position(fits) {
            Some(position) => drop(spare.remove(position)),
            None => faults.push(line("missing", wanted)),
        }
    }
    faults.extend(spare.into_iter().map(|thing| line("unexpected", thing)));
    faults
}

fn holds(text: &str, words: &str) -> bool {
    text.to_lowercase().contains(&words.to_lowercase())
}
