//! Times, documents and listings in a form short enough to read in a test.

use chrono::{DateTime, NaiveDateTime, TimeDelta, TimeZone, Utc};
use chrono_tz::{America::New_York, Tz};
use textaide::connectors::calendar::{
    Calendar, CalendarInfo, Edit, Event, Expansion, Extent, Listing, NewEvent, Revision, Span,
    Window,
};
use uuid::Uuid;

/// `2027-03-08 10:00` in New York.
pub fn at(local: &str) -> DateTime<Utc> {
    let local = NaiveDateTime::parse_from_str(local, "%F %R").unwrap();
    New_York.from_local_datetime(&local).unwrap().to_utc()
}

pub fn timed(start: &str, minutes: i64) -> Span {
    Span::Timed { start: at(start), end: at(start) + TimeDelta::minutes(minutes), zone: New_York }
}

pub fn all_day(day: &str, days: i64) -> Span {
    let start = day.parse().unwrap();
    Span::AllDay { start, end: start + TimeDelta::days(days) }
}

pub fn days(first: &str, count: u64) -> Window {
    Window::days(first.parse().unwrap(), count, New_York)
}

pub fn new_event(title: &str, span: Span) -> NewEvent {
    let (location, notes, guests, untrusted) = Default::default();
    NewEvent { title: title.to_owned(), span, rule: None, location, notes, guests, untrusted }
}

/// A document of events, each given as its lines.
pub fn document(events: &[&str]) -> String {
    let events = events.iter().map(|lines| format!("BEGIN:VEVENT\n{lines}\nEND:VEVENT\n"));
    let text =
        format!("BEGIN:VCALENDAR\nVERSION:2.0\n{}END:VCALENDAR\n", events.collect::<String>());
    text.lines().flat_map(|line| [line.trim_start(), "\r\n"]).collect()
}

/// `03-08 16:00-17:00 Soccer`, in order, on the clock of `zone`.
pub fn lines(events: &[Event], zone: Tz) -> Vec<String> {
    let line = |event: &Event| match event.span {
        Span::Timed { start, end, .. } => {
            let [start, end] = [start, end].map(|moment| moment.with_timezone(&zone));
            format!("{}-{} {}", start.format("%m-%d %R"), end.format("%R"), event.title)
        }
        Span::AllDay { start, end } => {
            format!("{} {}d {}", start.format("%m-%d"), (end - start).num_days(), event.title)
        }
    };
    let mut lines: Vec<_> = events.iter().map(line).collect();
    lines.sort();
    lines
}

/// An account's first calendar, used as the tools use it.
pub struct Diary(pub Box<dyn Calendar>);

impl Diary {
    pub async fn events(&self, window: Window) -> Vec<Event> {
        let calendar = &self.0.calendars().await.unwrap()[0];
        let listing = self.0.list(calendar, &window).await.unwrap();
        assert!(!listing.incomplete);
        listing.events
    }

    pub async fn march(&self) -> Vec<String> {
        lines(&self.events(days("2027-03-01", 31)).await, New_York)
    }

    /// The one event of a day.
    pub async fn on(&self, day: &str) -> Event {
        let [event] = self.events(days(day, 1)).await.try_into().unwrap();
        event
    }

    pub async fn plan(&self, new: &NewEvent) -> Revision {
        let calendar = &self.0.calendars().await.unwrap()[0];
        self.0.plan_create(calendar, Uuid::new_v4(), new).await.unwrap()
    }

    pub async fn apply(&self, revision: &Revision) -> Revision {
        self.0.apply(revision, Utc::now()).await.unwrap()
    }

    pub async fn create(&self, new: &NewEvent) -> Revision {
        self.apply(&self.plan(new).await).await
    }

    pub async fn update(&self, day: &str, scope: Extent, edit: Edit) -> Revision {
        self.apply(&self.0.plan_update(&self.on(day).await, scope, &edit).await.unwrap()).await
    }

    pub async fn delete(&self, day: &str, scope: Extent) -> Revision {
        self.apply(&self.0.plan_delete(&self.on(day).await, scope).await.unwrap()).await
    }
}

pub fn move_to(span: Span) -> Edit {
    Edit { span: Some(span), ..Edit::default() }
}

pub fn rename(title: &str) -> Edit {
    Edit { title: Some(title.to_owned()), ..Edit::default() }
}

/// What Ann's own calendar lists if it holds these documents.
pub fn expand(documents: &[String], window: Window) -> Listing {
    let calendar = CalendarInfo {
        id: "c".into(),
        name: "C".into(),
        writable: true,
        owned: true,
        borrowed: false,
    };
    let addresses = ["ann@example.com".to_owned()];
    let mut expansion = Expansion::new(&calendar, &addresses, &window);
    documents.iter().for_each(|text| expansion.add("item", text));
    expansion.finish()
}
