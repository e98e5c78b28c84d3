//! Graph's JSON for events. Unknown fields are ignored here and left alone there.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;
use serde_json::{Map, Value, json};

use super::{
    recurrence::{from_graph, to_graph},
    snapshot::{Fields, Master, Snapshot, plain},
};
use crate::{
    connectors::{
        calendar::{
            CalendarInfo, Event, EventKey, Rsvp, Span, clipped, clipped_guests, zone_named,
        },
        error::AccountError,
    },
    when,
};

/// The private property that marks an event whose text came from outsiders.
const UNTRUSTED: &str = "String {5b1c7e0a-3f52-4d8e-9a64-c27d10e4b8f3} Name textaideUntrusted";
/// The private property that holds [`Snapshot::aliases`].
pub const ALIASES: &str = "String {5b1c7e0a-3f52-4d8e-9a64-c27d10e4b8f3} Name textaideAliases";
/// Stands for the id of the default calendar, which Graph serves directly under `/me`.
pub const DEFAULT: &str = "default";
const PROPERTIES: &str = "singleValueExtendedProperties";

pub const FIELDS: &str = "subject,body,location,start,end,isAllDay,originalStart,\
    originalStartTimeZone,type,seriesMasterId,recurrence,attendees,organizer,isOrganizer,\
    isCancelled,responseStatus,showAs,onlineMeeting";
/// What a snapshot holds as [`Snapshot::kept`].
pub const KEPT: &str = "body,attendees,categories,hideAttendees,importance,isOnlineMeeting,\
    isReminderOn,reminderMinutesBeforeStart,responseRequested,sensitivity,showAs";

/// The `$expand` that brings our private properties.
pub fn own_properties() -> String {
    format!("{PROPERTIES}($filter=id eq '{UNTRUSTED}' or id eq '{ALIASES}')")
}

/// Outlook makes events in the person's name out of other people's mail, such as flights. Graph has
/// no field for that. But their notes link to the mail or to the setting, or have a line which says
/// that Outlook added the event automatically from a mail.
pub fn is_from_mail(notes: &str) -> bool {
    const AUTOMATICALLY: &str = "autom otomat автомат αυτόματ 自動 自动 자동 تلقائ אוטומט";
    const MAIL: &str =
        "mail post correo courri почт письм ταχυδρομ メール 邮件 郵件 메일 بريد דואר";
    notes.to_lowercase().lines().any(|line| {
        let has = |stems: &str| stems.split(' ').any(|stem| line.contains(stem));
        (has("://outlook.") && has("itemid= eventsfromemail"))
            || (has("outlook") && has(AUTOMATICALLY) && has(MAIL))
    })
}

pub fn calendar_info(calendar: &Value) -> Option<CalendarInfo> {
    let writable = calendar["canEdit"] == true;
    let is_default = calendar["isDefaultCalendar"] == true;
    // Only the person who made a calendar can share it.
    let owned = is_default || (writable && calendar["canShare"] == true);
    Some(CalendarInfo {
        id: if is_default { DEFAULT } else { calendar["id"].as_str()? }.to_owned(),
        name: clipped(text(&calendar["name"])),
        writable,
        owned,
        borrowed: !owned,
    })
}

/// An event, a series or an occurrence. Graph writes `null` for almost anything that is missing.
#[derive(serde::Deserialize)]
pub struct Resource(pub Value);

impl Resource {
    pub fn id(&self) -> &str {
        text(&self.0["id"])
    }

    pub fn etag(&self) -> &str {
        self.0["@odata.etag"].as_str().unwrap_or("*")
    }

    pub fn series(&self) -> Option<&str> {
        self.0["seriesMasterId"].as_str()
    }

    pub fn is_organizer(&self) -> bool {
        self.0["isOrganizer"] == true
    }

    pub fn organizer(&self) -> String {
        address(&self.0["organizer"])
    }

    pub fn is_cancelled(&self) -> bool {
        self.0["isCancelled"] == true
    }

    pub fn is_exception(&self) -> bool {
        self.0["type"] == "exception"
    }

    pub fn answer(&self) -> Option<Rsvp> {
        match text(&self.0["responseStatus"]["response"]) {
            "accepted" => Some(Rsvp::Accept),
            "tentativelyAccepted" => Some(Rsvp::Tentative),
            "declined" => Some(Rsvp::Decline),
            _ => None,
        }
    }

    pub fn is_marked(&self) -> bool {
        self.property(UNTRUSTED) == "true"
    }

    pub fn has_alias(&self, alias: &str) -> bool {
        self.0["transactionId"] == alias
            || self.property(ALIASES).split_whitespace().any(|it| it == alias)
    }

    fn property(&self, id: &str) -> &str {
        let found = items(&self.0[PROPERTIES]).find(|it| text(&it["id"]).eq_ignore_ascii_case(id));
        found.map_or("", |it| text(&it["value"]))
    }

    pub fn exceptions(&self) -> impl Iterator<Item = Self> {
        items(&self.0["exceptionOccurrences"]).cloned().map(Self)
    }

    /// The clock that it was made on, or `home` if Outlook names one of its own making.
    fn zone(&self, home: Tz) -> Tz {
        let of_series = &self.0["recurrence"]["range"]["recurrenceTimeZone"];
        let named = |name: &Value| match text(name) {
            "tzone://Microsoft/Utc" => Some(Tz::UTC),
            name => name.parse().ok().or_else(|| zone_named(name)),
        };
        named(of_series).or_else(|| named(&self.0["originalStartTimeZone"])).unwrap_or(home)
    }

    /// Times come in UTC, except that an all-day event runs between midnights in every zone.
    fn span(&self, home: Tz) -> Option<Span> {
        let (start, end) = (moment(&self.0["start"])?, moment(&self.0["end"])?);
        Some(if self.0["isAllDay"] == true {
            Span::AllDay { start: start.date(), end: end.date().max(start.date().succ_opt()?) }
        } else {
            let (start, end) = (start.and_utc(), end.max(start).and_utc());
            Span::Timed { start, end, zone: self.zone(home) }
        })
    }

    /// Where an occurrence stands in its series, wherever it has been moved to.
    pub fn slot(&self) -> Option<DateTime<Utc>> {
        let original = text(&self.0["originalStart"]).parse().ok();
        original.or_else(|| Some(moment(&self.0["start"])?.and_utc()))
    }

    /// The day of this series that has an occurrence at `slot`.
    pub fn day_of(&self, slot: DateTime<Utc>, home: Tz) -> NaiveDate {
        let local = when::wall_clock(slot, self.zone(home));
        match self.0["isAllDay"] == true {
            true if slot.time() == NaiveTime::MIN => slot.date_naive(),
            // The midnight of a zone that Graph may not have named.
            true => (local + TimeDelta::hours(12)).date(),
            false => local.date(),
        }
    }

    fn guests(&self, person: &str) -> impl Iterator<Item = String> {
        let all = items(&self.0["attendees"]).map(address);
        all.filter(move |guest| !guest.is_empty() && guest != person)
    }

    /// `person` is the account's address.
    pub fn fields(&self, person: &str, home: Tz) -> Option<Fields> {
        Some(Fields {
            title: plain(text(&self.0["subject"])),
            location: plain(text(&self.0["location"]["displayName"])),
            notes: plain(text(&self.0["body"]["content"])),
            span: self.span(home)?,
            guests: self.guests(person).collect(),
        })
    }

    /// All of a snapshot but what is [`KEPT`].
    pub fn snapshot(&self, person: &str, home: Tz) -> Option<Snapshot> {
        let rule = match &self.0["recurrence"] {
            Value::Null => None,
            recurrence => Some(from_graph(recurrence)?),
        };
        let fields = self.fields(person, home)?;
        let mut snapshot = Snapshot {
            is_organizer: self.is_organizer(),
            aliases: self.property(ALIASES).split_whitespace().map(str::to_owned).collect(),
            ..Snapshot::blank(fields.span)
        };
        snapshot.master = Master { fields, rule, untrusted: self.is_marked() };
        for exception in self.exceptions() {
            let day = self.day_of(exception.slot()?, home);
            snapshot.set_occurrence(day, Some(exception.fields(person, home)?));
        }
        // Each is written `OID.{the series' id}.{day}`.
        for cancelled in items(&self.0["cancelledOccurrences"]) {
            snapshot.set_occurrence(text(cancelled).rsplit('.').next()?.parse().ok()?, None);
        }
        Some(snapshot)
    }

    pub fn event(&self, calendar: &CalendarInfo, person: &str, home: Tz) -> Option<Event> {
        let span = self.span(home)?;
        let occurrence = match self.series() {
            Some(_) => Some(self.slot()?.to_rfc3339()),
            None => None,
        };
        let item = self.series().unwrap_or(self.id()).to_owned();
        let notes = text(&self.0["body"]["content"]);
        Some(Event {
            key: EventKey { calendar: calendar.id.clone(), item, occurrence },
            title: clipped(text(&self.0["subject"])),
            span,
            location: clipped(text(&self.0["location"]["displayName"])),
            notes: plain(&clipped(notes)),
            video_link: self.0["onlineMeeting"]["joinUrl"].as_str().map(clipped),
            guests: clipped_guests(self.guests(person)),
            busy: match text(&self.0["showAs"]) {
                "oof" => true,
                "free" | "workingElsewhere" => false,
                // Other apps leave a birthday as busy as a meeting.
                _ => span.zone().is_some(),
            },
            own: calendar.owned && self.is_organizer() && !self.is_marked() && !is_from_mail(notes),
            // In someone else's calendar, the organiser and the answer are its owner's.
            chosen: calendar.owned
                && !is_from_mail(notes)
                && (self.is_organizer()
                    || matches!(
                        text(&self.0["responseStatus"]["response"]),
                        "accepted" | "tentativelyAccepted"
                    )),
        })
    }
}

/// What must be sent to turn `current` into `wanted`, and nothing else. `known` has the guests'
/// roles and, unless the notes are new, their formatting.
pub fn patch(
    current: Option<&Fields>,
    wanted: &Fields,
    known: &Map<String, Value>,
) -> Map<String, Value> {
    let mut patch = Map::new();
    let mut put = |name: &str, differs: &dyn Fn(&Fields) -> bool, value: Value| {
        if current.is_none_or(differs) {
            patch.insert(name.to_owned(), value);
        }
    };
    put("subject", &|it| it.title != wanted.title, json!(wanted.title));
    let place = json!({"displayName": wanted.location});
    put("location", &|it| it.location != wanted.location, place);
    let body = json!({"contentType": "text", "content": wanted.notes});
    put("body", &|it| it.notes != wanted.notes, known.get("body").cloned().unwrap_or(body));

    let attendee = |guest: &String| {
        let mut all = known.get("attendees").into_iter().flat_map(items);
        match all.find(|it| address(it) == *guest) {
            Some(it) => json!({"emailAddress": it["emailAddress"], "type": it["type"]}),
            None => json!({"emailAddress": {"address": guest}, "type": "required"}),
        }
    };
    put(
        "attendees",
        &|it| it.guests != wanted.guests,
        wanted.guests.iter().map(attendee).collect(),
    );
    if current.is_none_or(|it| it.span.in_zone(Tz::UTC) != wanted.span.in_zone(Tz::UTC)) {
        patch.extend(timing(&wanted.span));
    }
    patch
}

/// The same for a whole event or series.
pub fn patch_master(
    current: Option<&Master>,
    wanted: &Snapshot,
) -> Result<Map<String, Value>, AccountError> {
    let master = &wanted.master;
    let mut patch = patch(current.map(|it| &it.fields), &master.fields, &wanted.kept);
    if current.is_none_or(|it| !it.has_timing_of(master)) {
        let span = &master.fields.span;
        let recurrence = master.rule()?.map(|rule| to_graph(&rule, span)).transpose()?;
        if recurrence.is_some() || current.is_some_and(|it| it.rule.is_some()) {
            // Graph reads a recurrence on the clock of the times that come with it.
            patch.extend(timing(span));
            patch.insert("recurrence".to_owned(), json!(recurrence));
        }
    }
    let mut properties = Vec::new();
    if current.is_some_and(|it| it.untrusted) != master.untrusted {
        properties.push(json!({"id": UNTRUSTED, "value": master.untrusted.to_string()}));
    }
    if current.is_none() {
        properties.push(json!({"id": ALIASES, "value": wanted.aliases.join(" ")}));
    }
    if !properties.is_empty() {
        patch.insert(PROPERTIES.to_owned(), properties.into());
    }
    Ok(patch)
}

fn timing(span: &Span) -> [(String, Value); 3] {
    let time = |local: NaiveDateTime, zone: Tz| json!({"dateTime": local.format("%FT%T").to_string(), "timeZone": zone.name()});
    let [start, end] = match *span {
        Span::AllDay { start, end } => {
            [start, end].map(|day| time(day.and_time(NaiveTime::MIN), Tz::UTC))
        }
        Span::Timed { start, end, zone } => [start, end].map(|at| {
            let local = when::wall_clock(at, zone);
            // Graph takes no offset, so the second pass of a repeated hour is written in UTC.
            match zone.from_local_datetime(&local).earliest() {
                Some(first) if first == at => time(local, zone),
                _ => time(at.naive_utc(), Tz::UTC),
            }
        }),
    };
    [("start", start), ("end", end), ("isAllDay", json!(span.zone().is_none()))]
        .map(|(name, value)| (name.to_owned(), value))
}

fn moment(time: &Value) -> Option<NaiveDateTime> {
    text(&time["dateTime"]).parse().ok()
}

fn address(someone: &Value) -> String {
    text(&someone["emailAddress"]["address"]).to_lowercase()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
