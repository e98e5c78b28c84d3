//! Works out which alerts are to come, from the rules and a reading of the calendars.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    store::{ACCEPTED, Alert, GRACE},
    text,
};
use crate::{
    base::{AccountId, Person, Text, is_unspaced_script, words},
    connectors::calendar::{AgendaEntry, Span},
    engine::people::quiet,
    features::{
        alerts::watch::{EventRule, Watch},
        calendar::Wording,
    },
};

/// How far ahead alerts are planned, and so how long an outage of a calendar they outlast.
pub const HORIZON: TimeDelta = TimeDelta::hours(12);
/// Outsiders decide how many invitations there are, and how often one repeats or moves.
pub const INVITATIONS_A_DAY: usize = 50;
const OF_ONE_INVITATION_A_DAY: usize = 6;
/// An organiser can make an event repeat or move after it was accepted.
pub const ACCEPTED_A_DAY: usize = 100;
/// The rest are planned as these are sent.
const MOST_PLANNED: usize = 100;

#[derive(Default)]
pub struct Reading {
    pub entries: Vec<AgendaEntry>,
    /// The accounts whose events may be missing for now.
    pub unread: Vec<AccountId>,
    /// The same for single calendars of the other accounts.
    pub unread_calendars: Vec<String>,
    /// Whether an event that is not among the entries is surely not there.
    pub is_complete: bool,
}

/// The alerts that are yet to be sent, in order. `stored` is those planned or sent so far.
pub fn unsent(
    person: &Person,
    watches: &[Watch],
    reading: &Reading,
    stored: &[Alert],
    now: DateTime<Utc>,
) -> Vec<Alert> {
    let events: Vec<_> = reading.entries.iter().map(|it| digest(&json!(it.event.key))).collect();
    let mut wanted = Vec::new();
    for (watch, rule) in watches.iter().filter_map(|it| Some((it, it.event_rule()?))) {
        let query: Vec<_> =
            watch.query.split_whitespace().map(spaced).filter(|it| !it.is_empty()).collect();
        let covered =
            reading.entries.iter().zip(&events).filter(|(it, _)| covers(rule, &query, it));
        wanted.extend(covered.filter_map(|(entry, event)| {
            Some((alert(person, (watch, rule), (entry, event), now)?, Some(entry)))
        }));
    }
    let is_unread = |it: &&Alert| {
        it.sent_at.is_none()
            && (reading.unread.contains(&it.account)
                || reading.unread_calendars.contains(&it.calendar))
            && !events.contains(&it.event)
    };
    wanted.extend(stored.iter().filter(is_unread).map(|it| (it.clone(), None)));
    wanted.retain(|(alert, _)| alert.starts_at + GRACE > now.max(alert.due_at));
    wanted.sort_by(|(one, _), (other, _)| one.order(other));

    let sent = || stored.iter().filter(|it| it.sent_at.is_some());
    // An event that moves to another calendar, or whose series is split, gets a new key.
    let gone: Vec<_> = sent().filter(|it| !events.contains(&it.event)).collect();
    wanted.retain(|(alert, _)| {
        !gone.iter().any(|it| {
            (&it.title, it.starts_at, it.minutes_before)
                == (&alert.title, alert.starts_at, alert.minutes_before)
        })
    });
    let mut taken: HashSet<_> = sent().map(Alert::identity).collect();
    let mut counts = HashMap::<String, usize>::new();
    invitations_today(stored, now).for_each(|it| *counts.entry(it.clone()).or_default() += 1);
    let mut total: usize = counts.values().sum();
    let mut accepted = accepted_today(stored, now);
    let mut is_allowed = |alert: &Alert| {
        if alert.is_accepted() {
            let is_allowed = accepted < ACCEPTED_A_DAY && taken.insert(alert.identity());
            accepted += usize::from(is_allowed);
            return is_allowed;
        }
        let Some(series) = &alert.invitation else { return taken.insert(alert.identity()) };
        let count = counts.entry(series.clone()).or_default();
        let has_room = total < INVITATIONS_A_DAY && *count < OF_ONE_INVITATION_A_DAY;
        let is_allowed = has_room && taken.insert(alert.identity());
        *count += usize::from(is_allowed);
        total += usize::from(is_allowed);
        is_allowed
    };
    let chosen = wanted.into_iter().filter(|(alert, _)| is_allowed(alert)).take(MOST_PLANNED);
    let worded = chosen.map(|(alert, entry)| {
        let Some(entry) = entry else { return alert };
        let Text { body, untrusted } =
            text::event_line(&entry.event, Wording { zone: person.zone, now });
        let (words, call_link) = (body.to_stored(), text::call_link(&entry.event));
        Alert { body: body.into(), words, call_link, untrusted, ..alert }
    });
    worded.collect()
}

/// The series of each alert for an unanswered invitation that was sent in the last 24 hours.
pub fn invitations_today(stored: &[Alert], now: DateTime<Utc>) -> impl Iterator<Item = &String> {
    let is_recent = move |it: &&Alert| it.was_sent_today(now) && !it.is_accepted();
    stored.iter().filter(is_recent).filter_map(|it| it.invitation.as_ref())
}

pub fn accepted_today(stored: &[Alert], now: DateTime<Utc>) -> usize {
    stored.iter().filter(|it| it.was_sent_today(now) && it.is_accepted()).count()
}

/// Being able to edit a colleague's calendar does not make its events the person's.
pub fn is_persons(AgendaEntry { event, calendar, .. }: &AgendaEntry) -> bool {
    !calendar.borrowed || (calendar.writable && event.chosen)
}

fn covers(rule: &EventRule, query: &[String], entry: &AgendaEntry) -> bool {
    let AgendaEntry { event, calendar, .. } = entry;
    if let Some(key) = rule.key() {
        return *key == event.key;
    }
    if query.is_empty() {
        return is_persons(entry);
    }
    let texts = [&event.title, &event.location, &event.notes, &calendar.name];
    let texts = texts.map(|text| format!(" {} ", spaced(text)));
    query.iter().all(|term| {
        // "Emma" is in "Emma's recital".
        let forms = [format!(" {term} "), format!(" {term}s ")];
        texts.iter().any(|text| forms.iter().any(|form| text.contains(form.as_str())))
    })
}

/// Its words with one space between them. In a script without spaces, each letter is a word.
fn spaced(text: &str) -> String {
    let mut apart = String::new();
    for letter in text.chars() {
        match is_unspaced_script(letter) {
            true => apart.extend([' ', letter, ' ']),
            false => apart.push(letter),
        }
    }
    words(&apart).join(" ")
}

/// Without its words. `None` for an event that lasts all day or is beyond the horizon.
fn alert(
    person: &Person,
    (watch, rule): (&Watch, &EventRule),
    (entry, event): (&AgendaEntry, &String),
    now: DateTime<Utc>,
) -> Option<Alert> {
    let Span::Timed { start, .. } = entry.event.span else { return None };
    let due_at = start - TimeDelta::minutes(rule.minutes_before.into());
    let is_outsiders = !entry.event.chosen && rule.only.is_none();
    let is_limited = !entry.event.own && rule.only.is_none();
    // An outsider must not be able to wake someone.
    let held_until = quiet::held_until(person, due_at.max(now)).filter(|_| is_outsiders);
    (due_at <= now + HORIZON).then(|| Alert {
        due_at: held_until.unwrap_or(due_at),
        event: event.clone(),
        starts_at: start,
        minutes_before: rule.minutes_before,
        watch: watch.id,
        account: entry.account,
        calendar: entry.calendar.id.clone(),
        title: digest(&json!(entry.event.title)),
        invitation: match is_outsiders {
            true => Some(digest(&json!(entry.event.key.item))),
            false => is_limited.then(|| ACCEPTED.to_owned()),
        },
        body: String::new(),
        words: None,
        call_link: None,
        untrusted: false,
        sent_at: None,
    })
}

/// Whoever sends an invitation chooses its id, which may be of any length.
fn digest(key: &Value) -> String {
    hex::encode(&Sha256::digest(key.to_string())[..16])
}
