//! Zones, rules and all-day events as other apps write them, which is not always by the standard.

use chrono_tz::{America::New_York, Tz};
use serde_json::json;
use textaide::connectors::{
    caldav,
    calendar::{Event, Extent},
};

use super::{
    desk::{ADDRESS, Desk, LIST, UPDATE, assert_has},
    fixtures::{Diary, all_day, days, document, expand, lines, move_to, new_event, rename, timed},
};
use crate::support::radicale::Radicale;

const LONDON: &str = "(UTC+00:00) Dublin, Edinburgh, Lisbon, London";

/// One part of a definition, as Outlook writes it. `day` is such as `BYMONTH=3;BYDAY=-1SU`.
fn part(name: &str, [from, to]: [&str; 2], day: &str) -> String {
    let rule = if day.is_empty() { String::new() } else { format!("RRULE:FREQ=YEARLY;{day}\n") };
    let offsets = format!("TZOFFSETFROM:{from}\nTZOFFSETTO:{to}");
    format!("BEGIN:{name}\nDTSTART:16010101T020000\n{offsets}\n{rule}END:{name}\n")
}

fn seasons([winter, summer]: [&str; 2], spring: &str, autumn: &str) -> String {
    part("STANDARD", [summer, winter], autumn) + &part("DAYLIGHT", [winter, summer], spring)
}

fn british() -> String {
    seasons(["+0000", "+0100"], "BYMONTH=3;BYDAY=-1SU", "BYMONTH=10;BYDAY=-1SU")
}

/// A call at 15:00 on `day`, in a zone that these `parts` define.
fn call(id: &str, parts: &str, day: &str, more: &str) -> String {
    let start = format!("DTSTART;TZID=\"{id}\":{}T150000", day.replace('-', ""));
    let name = id.replace(',', "\\,");
    let definition = format!("BEGIN:VTIMEZONE\nTZID:{name}\n{parts}END:VTIMEZONE\nBEGIN:VEVENT");
    document(&[&format!("UID:c\nSUMMARY:Call\n{start}\nDURATION:PT1H{more}")])
        .replace("BEGIN:VEVENT", &definition.replace('\n', "\r\n"))
}

fn only(text: String, day: &str) -> Event {
    let [event] = expand(&[text], days(day, 1)).events.try_into().unwrap();
    event
}

#[test]
fn a_files_definition_of_a_zone_beats_a_guess_from_its_name() {
    let american = seasons(["-0500", "-0400"], "BYMONTH=3;BYDAY=2SU", "BYMONTH=11;BYDAY=1SU");
    let until_2006 = seasons(["-0500", "-0400"], "BYMONTH=4;BYDAY=1SU", "BYMONTH=10;BYDAY=-1SU");
    let southern = seasons(["+0930", "+1030"], "BYMONTH=10;BYDAY=1SU", "BYMONTH=4;BYDAY=1SU");
    let fixed = |offset| part("STANDARD", [offset; 2], "");
    let ended = "BYMONTH=3;BYDAY=-1SU;UNTIL=20100328T000000Z";
    let abolished = part("DAYLIGHT", ["+0300", "+0400"], ended)
        + &part("STANDARD", ["+0400", "+0300"], "").replace("16010101", "20141026");
    for (id, parts, day, utc) in [
        (LONDON, british(), "2027-06-15", "14:00"),
        (LONDON, british(), "2027-01-15", "15:00"),
        ("GMT", british(), "2027-03-28", "14:00"),
        ("EST", american, "2027-03-20", "19:00"),
        ("(UTC+05:30) Chennai, Kolkata", fixed("+0530"), "2027-06-15", "09:30"),
        ("(UTC+09:30) Somewhere", southern, "2027-01-15", "04:30"),
        ("Central Standard Time", fixed("-0600"), "2027-06-15", "21:00"),
        ("Eastern Standard Time", until_2006.clone(), "2027-03-20", "20:00"),
        ("Customized", abolished, "2027-06-15", "12:00"),
        // An IANA name is no guess, and a definition that cannot be read leaves only the name.
        ("America/New_York", until_2006, "2027-03-20", "19:00"),
        ("W. Europe Standard Time", fixed("soon"), "2027-06-15", "13:00"),
    ] {
        let text = call(id, &parts, day, "");
        let listed = expand(&[text], days(day, 1).widened()).events;
        let starts: Vec<_> =
            listed.iter().map(|it| it.span.bounds(Tz::UTC).0.format("%F %R").to_string()).collect();
        assert_eq!(starts, [format!("{day} {utc}")], "{id}");
    }
}

#[test]
fn a_guessed_zone_is_one_that_the_name_mentions() {
    let event = only(call(LONDON, &british(), "2027-06-15", ""), "2027-06-15");
    assert_eq!(event.span.zone(), Some(Tz::Europe__Dublin));
}

#[tokio::test]
async fn a_series_in_a_defined_zone_is_listed_and_changed_on_that_zones_clock() {
    let server = Radicale::start().await;
    let weekly = "\nRRULE:FREQ=WEEKLY;COUNT=3";
    server.put("call", &call(LONDON, &british(), "2027-03-16", weekly)).await;
    let diary = Diary(Box::new(server.client()));
    diary.delete("2027-03-23", Extent::Occurrence).await;
    assert_eq!(diary.march().await, ["03-16 11:00-12:00 Call", "03-30 10:00-11:00 Call"]);
    diary.update("2027-03-30", Extent::Occurrence, rename("Last")).await;
    assert_eq!(diary.march().await, ["03-16 11:00-12:00 Call", "03-30 10:00-11:00 Last"]);
    diary.update("2027-03-16", Extent::Series, move_to(timed("2027-03-16 12:00", 60))).await;
    assert_eq!(diary.march().await, ["03-16 12:00-13:00 Call", "03-30 11:00-12:00 Last"]);
}

/// The days of 2027 on which an all-day event occurs, and whether that is sure to be all.
fn days_of(first: &str, rule: &str) -> (Vec<String>, bool) {
    let event = document(&[&format!("DTSTART;VALUE=DATE:{first}\nRRULE:{rule}")]);
    let listing = expand(&[event], days("2027-01-01", 365));
    let found = lines(&listing.events, New_York).iter().map(|line| line[..5].to_owned()).collect();
    (found, !listing.incomplete)
}

#[test]
fn a_yearly_rule_with_only_a_day_of_the_month_is_yearly() {
    assert_eq!(days_of("19850412", "FREQ=YEARLY;BYMONTHDAY=12"), (vec!["04-12".into()], true));
    assert_eq!(days_of("20200229", "FREQ=YEARLY;BYMONTHDAY=-1"), (vec!["02-28".into()], true));
}

#[test]
fn an_empty_rule_is_a_single_event_and_an_unreadable_one_keeps_the_first_occurrence() {
    for (rule, is_whole) in
        [("", true), (" ", true), ("FREQ=FORTNIGHTLY", false), ("FREQ=WEEKLY;BYDAY=XX", false)]
    {
        assert_eq!(days_of("20270531", rule), (vec!["05-31".into()], is_whole), "{rule}");
    }
}

#[test]
fn an_event_with_an_empty_rule_can_be_moved() {
    let text = document(&["UID:h\nSUMMARY:Holiday\nDTSTART;VALUE=DATE:20270531\nRRULE:"]);
    let (before, event) = (caldav::parse(&text).unwrap(), only(text, "2027-05-31"));
    let edit = move_to(all_day("2027-06-01", 1));
    let change = caldav::update(&before, &event, Extent::Series, &edit, &[]).unwrap();
    assert_eq!(only(change.after.unwrap(), "2027-06-01").title, "Holiday");
}

#[test]
fn a_carelessly_written_rule_is_read_as_apps_read_it() {
    for rule in [
        "FREQ=WEEKLY; BYDAY=TU, TH; COUNT=3",
        "freq=weekly;byday=tu,th;count=3;",
        "FREQ=WEEKLY\\;BYDAY=TU\\,TH\\;COUNT=3",
        "FREQ=WEEKLY;INTERVAL=;UNTIL=;WKST=;BYDAY=TU,TH;COUNT=3;X-NOTE",
        "FREQ=WEEKLY;INTERVAL=0;BYDAY=TU,TH;COUNT=3",
        "FREQ=DAILY;INTERVAL=-1;BYDAY=TU,TH;COUNT=3",
        "FREQ=WEEKLY;BYDAY=TU,TH;COUNT=-1;UNTIL=2027-03-09",
        "FREQ=WEEKLY;BYDAY=TU,TH;COUNT=0;UNTIL=20270309Z",
        "FREQ=WEEKLY;BYDAY=1TU,1TH;UNTIL=2027-03-09T23:59:59Z",
    ] {
        let wanted = ["03-02", "03-04", "03-09"].map(String::from).to_vec();
        assert_eq!(days_of("20270302", rule), (wanted, true), "{rule}");
    }
}

#[tokio::test]
async fn a_birthday_with_only_a_day_of_the_month_can_be_moved() {
    let server = Radicale::start().await;
    let birthday =
        "UID:b\nSUMMARY:Jo\nDTSTART;VALUE=DATE:20250312\nRRULE:FREQ=YEARLY;BYMONTHDAY=12";
    server.put("birthday", &document(&[birthday])).await;
    let diary = Diary(Box::new(server.client()));
    diary.update("2027-03-12", Extent::Series, move_to(all_day("2027-03-13", 1))).await;
    assert_eq!(lines(&diary.events(days("2027-01-01", 365)).await, New_York), ["03-13 1d Jo"]);
}

#[test]
fn an_all_day_event_takes_up_the_day_only_if_the_person_is_away() {
    let whole_day = "DTSTART:20270310T000000\nDURATION:P1D";
    for (event, busy) in [
        ("DTSTART;VALUE=DATE:20270310".to_owned(), false),
        ("DTSTART;VALUE=DATE:20270309\nDURATION:P3D\nTRANSP:OPAQUE".to_owned(), false),
        (format!("{whole_day}\nX-MICROSOFT-CDO-ALLDAYEVENT:TRUE"), false),
        ("DTSTART;VALUE=DATE:20270310\nX-MICROSOFT-CDO-BUSYSTATUS:OOF".to_owned(), true),
        (whole_day.to_owned(), true),
    ] {
        assert_eq!(only(document(&[&event]), "2027-03-10").busy, busy, "{event}");
    }
}

#[tokio::test]
async fn another_apps_all_day_event_is_no_clash_on_caldav() {
    let desk = Desk::caldav().await;
    let half_day = "UID:h\nSUMMARY:School half day\nDTSTART;VALUE=DATE:20270310";
    desk.server.put("half-day", &document(&[half_day])).await;
    wednesday_is_free(desk).await;
}

#[tokio::test]
async fn another_apps_all_day_event_is_no_clash_on_google() {
    let desk = Desk::google().await;
    desk.server.calendars.lock().unwrap().primary(ADDRESS).put(json!({
        "id": "halfday", "summary": "School half day",
        "start": {"date": "2027-03-10"}, "end": {"date": "2027-03-11"},
    }));
    wednesday_is_free(desk).await;
}

async fn wednesday_is_free<S>(desk: Desk<S>) {
    desk.diary.create(&new_event("Dentist", timed("2027-03-09 16:00", 60))).await;
    let receipt = desk.call_on("tomorrow", UPDATE, json!({"start": "Wednesday"})).await;
    assert_has(&receipt, "Moved Dentist to Wed 10 Mar, 4:00 PM");
    assert!(!receipt.contains("clash"), "{receipt}");
    let free = desk.call(LIST, json!({"when": "Wednesday", "free_minutes": 30})).await;
    assert_has(&free, "Free Wed 10 Mar, 9:00 AM to 4:00 PM");
}
