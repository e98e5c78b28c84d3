//! Google Calendar's JSON. Unknown fields are ignored here and left alone there.

use std::collections::BTreeSet;

use chrono::{DateTime, FixedOffset, NaiveDate};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::connectors::calendar::{
    CalendarInfo, Event, EventKey, Invitation, Rsvp, Span, clipped, clipped_guests,
};

/// The private property that marks an event whose text came from outsiders.
const UNTRUSTED: &str = "textaideUntrusted";
const ANSWERS: [(Rsvp, &str); 3] =
    [(Rsvp::Accept, "accepted"), (Rsvp::Decline, "declined"), (Rsvp::Tentative, "tentative")];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    #[serde(default = "Vec::new")]
    pub items: Vec<T>,
    pub next_page_token: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CalendarEntry {
    pub id: String,
    summary: String,
    summary_override: Option<String>,
    access_role: String,
    pub primary: bool,
    /// Ticked in Google Calendar's own list.
    pub selected: bool,
}

impl CalendarEntry {
    pub fn info(self) -> CalendarInfo {
        CalendarInfo {
            name: clipped(&self.summary_override.unwrap_or(self.summary)),
            writable: self.access_role == "owner" || self.access_role.starts_with("writer"),
            owned: self.access_role == "owner",
            borrowed: self.access_role != "owner",
            id: self.id,
        }
    }
}

/// Absent halves are written as `null`, which is how a patch clears them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Time {
    date: Option<NaiveDate>,
    date_time: Option<DateTime<FixedOffset>>,
    time_zone: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Someone {
    email: String,
    /// Stands for the calendar that holds this copy.
    #[serde(rename = "self")]
    is_calendar: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    id: String,
    pub etag: String,
    status: String,
    summary: String,
    location: String,
    description: String,
    hangout_link: Option<String>,
    conference_data: Value,
    start: Time,
    end: Time,
    recurrence: Vec<String>,
    recurring_event_id: Option<String>,
    /// Kept whole, because a patch replaces the list.
    attendees: Vec<Value>,
    organizer: Someone,
    creator: Someone,
    guests_can_modify: bool,
    transparency: String,
    event_type: String,
    extended_properties: Value,
}

impl Resource {
    pub fn is_cancelled(&self) -> bool {
        self.status == "cancelled"
    }

    /// Cancelled, declined by the person, or only a note of where they work that day.
    pub fn is_off(&self, with_declined: bool) -> bool {
        let declined =
            |guest: &Value| guest["self"] == true && guest["responseStatus"] == "declined";
        self.is_cancelled()
            || self.event_type == "workingLocation"
            || (!with_declined && self.attendees.iter().any(declined))
    }

    pub fn involves_others(&self) -> bool {
        !self.organizer.is_calendar || self.guests().next().is_some()
    }

    /// `None` unless the calendar that holds this copy is a guest of someone else's event.
    pub fn invitation(&self) -> Option<Invitation> {
        let own = self.attendees.iter().find(|guest| guest["self"] == true);
        let own = own.filter(|_| !self.organizer.is_calendar)?;
        let answer = ANSWERS.into_iter().find(|(_, word)| own["responseStatus"] == *word);
        Some(Invitation {
            organizer: clipped(&self.organizer.email),
            answer: answer.map(|(answer, _)| answer),
            tells_organizer: true,
        })
    }

    /// The patch that gives the person's answer.
    pub fn answering(mut self, answer: Rsvp) -> Value {
        let word = ANSWERS.into_iter().find(|(it, _)| *it == answer).map(|(_, word)| word);
        for own in self.attendees.iter_mut().filter(|guest| guest["self"] == true) {
            own["responseStatus"] = json!(word);
        }
        json!({"attendees": self.attendees})
    }

    fn is_marked(&self) -> bool {
        self.extended_properties["private"][UNTRUSTED] == "true"
    }

    fn guests(&self) -> impl Iterator<Item = String> {
        self.attendees.iter().filter(|guest| guest["self"] != true).map(address)
    }

    fn video_link(&self) -> Option<&str> {
        let mut ways_in = self.conference_data["entryPoints"].as_array().into_iter().flatten();
        let video = ways_in.find(|way| way["entryPointType"] == "video");
        video.and_then(|way| way["uri"].as_str()).or(self.hangout_link.as_deref())
    }

    pub fn fields(&self) -> Fields {
        Fields {
            summary: self.summary.clone(),
            location: self.location.clone(),
            description: self.description.clone(),
            start: self.start.clone(),
            end: self.end.clone(),
            recurrence: self.recurrence.clone(),
            guests: self.guests().collect(),
            untrusted: self.is_marked(),
        }
    }

    /// `person` is the account's address, where Google has told it.
    pub fn event(&self, calendar: &CalendarInfo, person: Option<&str>, home: Tz) -> Option<Event> {
        let created = self.creator.is_calendar || person == Some(&self.creator.email);
        // Google makes `fromGmail` events in the person's name out of other people's mail.
        let outsiders_wrote =
            self.guests_can_modify || self.event_type == "fromGmail" || self.is_marked();
        // In someone else's calendar, `self` stands for them.
        let is_person = |email: &str, is_calendar: bool| {
            (is_calendar && calendar.owned)
                || person.is_some_and(|it| it.eq_ignore_ascii_case(email))
        };
        let agreed = self.attendees.iter().any(|guest| {
            is_person(&address(guest), guest["self"] == true)
                && matches!(guest["responseStatus"].as_str(), Some("accepted" | "tentative"))
        });
        let made = is_person(&self.creator.email, self.creator.is_calendar);
        Some(Event {
            key: EventKey {
                calendar: calendar.id.clone(),
                item: self.recurring_event_id.as_ref().unwrap_or(&self.id).clone(),
                occurrence: self.recurring_event_id.as_ref().map(|_| self.id.clone()),
            },
            title: clipped(&self.summary),
            span: span(&self.start, &self.end, home)?,
            location: clipped(&self.location),
            notes: clipped(&self.description),
            video_link: self.video_link().map(clipped),
            guests: clipped_guests(self.guests()),
            // Other apps leave a birthday or a half day at school as opaque as a meeting.
            busy: self.transparency != "transparent"
                && (self.start.date.is_none() || self.event_type == "outOfOffice"),
            own: calendar.owned && self.organizer.is_calendar && created && !outsiders_wrote,
            chosen: (made || agreed) && self.event_type != "fromGmail",
        })
    }

    /// The fields that must be sent to make this event look like `wanted`, and no others.
    pub fn patch_to(&self, wanted: &Fields) -> Map<String, Value> {
        let current = self.fields();
        let mut patch = Map::new();
        let mut put = |name: &str, differs: bool, value: Value| {
            if differs {
                patch.insert(name.to_owned(), value);
            }
        };
        put("status", self.is_cancelled(), json!("confirmed"));
        put("summary", current.summary != wanted.summary, json!(wanted.summary));
        put("location", current.location != wanted.location, json!(wanted.location));
        put("description", current.description != wanted.description, json!(wanted.description));
        put("start", current.start != wanted.start, json!(wanted.start));
        put("end", current.end != wanted.end, json!(wanted.end));
        put("recurrence", current.recurrence != wanted.recurrence, json!(wanted.recurrence));
        let mark = json!({"private": {UNTRUSTED: wanted.untrusted.to_string()}});
        put("extendedProperties", current.untrusted != wanted.untrusted, mark);

        let stays =
            |guest: &&Value| guest["self"] == true || wanted.guests.contains(&address(guest));
        let added = wanted.guests.difference(&current.guests).map(|email| json!({"email": email}));
        let attendees = self.attendees.iter().filter(stays).cloned().chain(added).collect();
        put("attendees", current.guests != wanted.guests, attendees);
        patch
    }
}

/// What a new series takes over from `series`, beside its [`Fields`].
pub fn inherited(mut series: Value) -> Map<String, Value> {
    const KEPT: [&str; 12] = [
        "attachments",
        "attendees",
        "colorId",
        "conferenceData",
        "extendedProperties",
        "guestsCanInviteOthers",
        "guestsCanModify",
        "guestsCanSeeOtherGuests",
        "reminders",
        "source",
        "transparency",
        "visibility",
    ];
    // With this, Google would make another video link.
    if let Some(conference) = series.get_mut("conferenceData").and_then(Value::as_object_mut) {
        conference.remove("createRequest");
    }
    let kept = |name: &str| Some((name.to_owned(), series.get_mut(name)?.take()));
    KEPT.into_iter().filter_map(kept).collect()
}

/// The part of an event that Textaide may change, and so all that a snapshot needs.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Fields {
    pub summary: String,
    pub location: String,
    pub description: String,
    start: Time,
    end: Time,
    pub recurrence: Vec<String>,
    pub guests: BTreeSet<String>,
    pub untrusted: bool,
}

impl Fields {
    /// The same with the parts of its repeats sorted, since Google may store them in another order.
    pub fn sorted(&self) -> Self {
        let parts = self.recurrence.iter().flat_map(|line| line.split([':', ';']));
        let mut recurrence: Vec<_> = parts.map(str::to_owned).collect();
        recurrence.sort();
        Self { recurrence, ..self.clone() }
    }

    pub fn span(&self, home: Tz) -> Option<Span> {
        span(&self.start, &self.end, home)
    }

    pub fn set_span(&mut self, span: &Span) {
        let [start, end] = match *span {
            Span::AllDay { start, end } => {
                [start, end].map(|day| Time { date: Some(day), ..Time::default() })
            }
            Span::Timed { start, end, zone } => [start, end].map(|moment| Time {
                date: None,
                date_time: Some(moment.with_timezone(&zone).fixed_offset()),
                time_zone: Some(zone.name().to_owned()),
            }),
        };
        (self.start, self.end) = (start, end);
    }
}

fn span(start: &Time, end: &Time, home: Tz) -> Option<Span> {
    if let Some(day) = start.date {
        return Some(Span::AllDay { start: day, end: end.date?.max(day.succ_opt()?) });
    }
    let zone = start.time_zone.as_ref().and_then(|name| name.parse().ok()).unwrap_or(home);
    let start = start.date_time?.to_utc();
    Some(Span::Timed { start, end: end.date_time?.to_utc().max(start), zone })
}

fn address(guest: &Value) -> String {
    guest["email"].as_str().unwrap_or_default().to_lowercase()
}
