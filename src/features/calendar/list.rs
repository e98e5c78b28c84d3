//! Lists events or free time. The person gets the list from code, so a model needs to read no
//! invitation for it, and cannot hide that a calendar failed.

use std::cell::LazyCell;

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    reading::{self, id_of},
    wording::{Wording, brief},
};
use crate::{
    base::{Text, Trust, Words, clip, one_line, words},
    connectors::calendar::{Agenda, AgendaEntry, Span, Window, free_time},
    engine::{
        reply::{PartKind, Reply},
        tool::{ActionError, ActionResult, Call, Outcome, Tool, given},
    },
    features::accounts::calendars,
    when,
};

const LONGEST_WINDOW: TimeDelta = TimeDelta::days(400);
const MOST_LINES: usize = 60;
/// Of an event's notes, in characters.
const LONGEST_EXCERPT: usize = 600;
/// The hours in which free time is looked for, unless the person named others.
const WORKING_DAY: [i64; 2] = [9, 18];

pub struct List;

#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    /// "tomorrow", "next week", "Friday 2 to 5pm".
    when: Option<String>,
    /// Words to match, or a calendar's name.
    query: Option<String>,
    /// False when you only need ids. Otherwise they are sent the list.
    show: Option<bool>,
    /// Also read invitations' text and guests, only if needed.
    read_invitations: Option<bool>,
    /// List free gaps at least this long, not events.
    free_minutes: Option<u32>,
}

impl Tool for List {
    const NAME: &str = "list_calendar_events";
    const DESCRIPTION: &str = "List events with their ids, or free time.";
    const ONLY_READS: bool = true;
    type Args = ListArgs;

    async fn perform(&self, call: &mut Call<'_>, args: ListArgs) -> ActionResult<Outcome> {
        let wording = Wording { zone: call.person().await?.zone, now: call.said_at };
        let calendars = calendars(call.work).await?;
        let window = args.window(wording)?;
        let reading = reading::read(&calendars, &window).await?;
        let caveat = reading.caveat();
        if reading.needs_reconnect() {
            return Err(ActionError::refused(caveat.unwrap_or_default()));
        }
        if args.read_invitations == Some(true) {
            call.work.note_links(reading.agenda.texts(false)).await?;
        }
        let mut listed = match args.free_minutes.filter(|minutes| *minutes > 0) {
            _ if !reading.agenda.is_read => Outcome::default(),
            Some(minutes) => gaps(&reading.agenda, &window, minutes, wording),
            None => args.events(&reading.agenda, &window, wording),
        };
        if args.show == Some(false) {
            listed.shown = Reply::default();
        }
        if let Some(caveat) = caveat {
            listed.content = format!("{}\n{caveat}", listed.content).trim_start().to_owned();
            listed.shown.push(PartKind::Notice, Text::trusted(caveat));
        }
        Ok(listed)
    }
}

impl ListArgs {
    fn window(&self, Wording { zone, now }: Wording) -> ActionResult<Window> {
        let Some(phrase) = given(&self.when) else {
            let days = if given(&self.query).is_some() { 90 } else { 7 };
            return Ok(Window::days(when::wall_clock(now, zone).date(), days, zone));
        };
        let range = when::range(phrase, now, zone)?;
        if range.end - range.start > LONGEST_WINDOW {
            let most = LONGEST_WINDOW.num_days();
            return Err(ActionError::refused(format!("List at most {most} days at a time.")));
        }
        Ok(Window { from: range.start, to: range.end, zone, with_declined: false })
    }

    fn events(&self, agenda: &Agenda, window: &Window, wording: Wording) -> Outcome {
        let wanted = words(self.query.as_deref().unwrap_or_default());
        let matches = |AgendaEntry { event, calendar, .. }: &&AgendaEntry| {
            let texts = [&event.title, &event.location, &event.notes, &calendar.name];
            // Thousands of events may have long notes, so these are not split into words.
            let texts =
                LazyCell::new(|| texts.map(|it| it.to_lowercase().replace(['\'', '’'], "")));
            wanted.iter().all(|word| texts.iter().any(|text| text.contains(word)))
        };
        let mut found: Vec<_> = agenda.entries.iter().filter(matches).collect();
        if found.is_empty() {
            let period = period(window, wording);
            return Outcome::listing(match wanted.is_empty() {
                true => phrase!(calendar_no_events, period),
                false => phrase!(calendar_no_such_events, period),
            });
        }
        let more = cut(&mut found);
        let reads = self.read_invitations == Some(true);
        let lines = found.iter().map(|entry| for_model(entry, reads, wording));
        let content = Text::join(lines.chain([more.clone()]), "\n");
        let day = only_day(window, wording);
        let heading = day.map(|day| Text::trusted(wording.day(day) + ":"));
        let shown = found.iter().map(|AgendaEntry { event, .. }| match day {
            Some(day) => wording.event_on(day, event),
            None => wording.event(event),
        });
        Outcome {
            shown: PartKind::List
                .of(Text::join(heading.into_iter().chain(shown).chain([more]), "\n")),
            mentions: found.iter().map(|entry| wording.mention(&entry.event)).collect(),
            ..Outcome::read(content.body, Trust::stored(content.untrusted))
        }
    }
}

fn for_model(
    AgendaEntry { event, calendar, .. }: &AgendaEntry,
    reads: bool,
    wording: Wording,
) -> Text {
    let mut facts = Vec::new();
    if event.own || reads {
        facts.push(brief(&event.title));
        let notes = clip(&one_line(&event.notes), LONGEST_EXCERPT);
        let texts = [("place", brief(&event.location)), ("notes", notes)];
        let given = texts.into_iter().filter(|(_, text)| !text.is_empty());
        facts.extend(given.map(|(label, text)| format!("{label}: {text}")));
    } else {
        facts.push("(an invitation, text not read)".into());
    }
    match event.guests.len() {
        0 => {}
        _ if reads => facts.push(format!("guests: {}", brief(&event.guests.join(", ")))),
        count => facts.push(format!("guests: {count}")),
    }
    let flags = [(event.repeats(), "repeats"), (!calendar.writable, "read-only")];
    facts.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag.to_string()));
    let line = format!("id {}, {}: {}", id_of(event), wording.span(&event.span), facts.join("; "));
    Text::marked(line, reads && !(event.own && event.guests.is_empty()))
}

fn gaps(agenda: &Agenda, window: &Window, minutes: u32, wording: Wording) -> Outcome {
    let names_hours = window.to - window.from < TimeDelta::hours(23);
    let [opens, closes] = match names_hours {
        true => [TimeDelta::zero(), TimeDelta::days(1)],
        false => WORKING_DAY.map(TimeDelta::hours),
    };
    let ahead = Window { from: window.from.max(wording.now), ..*window };
    let shortest = TimeDelta::minutes(minutes.into());
    let mut gaps = free_time(agenda.events(), &ahead, (opens, closes), shortest);
    if gaps.is_empty() {
        let period = period(window, wording);
        return Outcome::listing(phrase!(calendar_no_gap, minutes, period));
    }
    let more = cut(&mut gaps);
    let line = |&(start, end): &(_, _)| {
        let span = wording.span(&Span::Timed { start, end, zone: window.zone });
        Text::trusted(phrase!(calendar_free, span))
    };
    Outcome::listing(Text::join(gaps.iter().map(line).chain([more]), "\n").body)
}

/// Keeps what fits in a list, and says how much did not.
fn cut<T>(lines: &mut Vec<T>) -> Text {
    match lines.drain(lines.len().min(MOST_LINES)..).count() {
        0 => Text::default(),
        more => Text::trusted(phrase!(calendar_more_lines, count = more)),
    }
}

fn period(window: &Window, wording: Wording) -> Words {
    let Window { from, to, zone, .. } = *window;
    let [first, end] = [from, to].map(|at| when::wall_clock(at, zone));
    match first.time() == NaiveTime::MIN && end.time() == NaiveTime::MIN {
        true => wording.days(first.date(), end.date()),
        false => wording.span(&Span::Timed { start: from, end: to, zone }),
    }
}

/// The day that holds the whole window, if one does.
fn only_day(window: &Window, wording: Wording) -> Option<NaiveDate> {
    let [first, last] = [window.from, window.to - TimeDelta::seconds(1)]
        .map(|at| when::wall_clock(at, wording.zone).date());
    (first == last).then_some(first)
}
