//! iCalendar as other programs really write it lists the right occurrences, at a bounded cost.

use chrono_tz::America::New_York;
use proptest::{prelude::*, test_runner::RngSeed};

use super::fixtures::{days, document, expand, lines};

fn march_of(text: String) -> Vec<String> {
    let listing = expand(&[text], days("2027-03-01", 31));
    assert!(!listing.incomplete);
    lines(&listing.events, New_York)
}

fn march(events: &[&str]) -> Vec<String> {
    march_of(document(events))
}

const SWIM: &str = "UID:s\nSUMMARY:Swim\nDTSTART;TZID=America/New_York:20270309T070000
    DTEND;TZID=America/New_York:20270309T080000\nRRULE:FREQ=WEEKLY;COUNT=3";

#[test]
fn a_repeat_keeps_its_own_clock_through_either_zones_change() {
    let london = "SUMMARY:Sync\nDTSTART;TZID=Europe/London:20270310T150000\nDURATION:PT30M
        RRULE:FREQ=WEEKLY;BYDAY=WE";
    assert_eq!(
        march(&[london]),
        [
            "03-10 10:00-10:30 Sync",
            "03-17 11:00-11:30 Sync",
            "03-24 11:00-11:30 Sync",
            "03-31 10:00-10:30 Sync"
        ]
    );
}

#[test]
fn an_invitation_cannot_fill_each_occurrence_with_an_endless_guest() {
    let guests = format!("ATTENDEE:mailto:{}\nATTENDEE:mailto:jo@example.com", "x".repeat(100_000));
    let listing = expand(&[document(&[&format!("{SWIM}\n{guests}")])], days("2027-03-01", 31));
    let guests: Vec<_> = listing.events.into_iter().map(|event| event.guests).collect();
    assert_eq!(guests, vec![vec!["x".repeat(254), "jo@example.com".to_owned()]; 3]);
}

#[test]
fn a_time_that_the_clock_skips_moves_forward() {
    let nightly =
        "SUMMARY:N\nDTSTART;TZID=America/New_York:20270313T023000\nRRULE:FREQ=DAILY;COUNT=3";
    assert_eq!(
        march(&[nightly]),
        ["03-13 02:30-02:30 N", "03-14 03:30-03:30 N", "03-15 02:30-02:30 N"]
    );
}

#[test]
fn an_end_may_be_missing_a_duration_or_both() {
    let events = [
        "SUMMARY:Day\nDTSTART;VALUE=DATE:20270302",
        "SUMMARY:Days\nDTSTART:20270303\nDURATION:P3D",
        "SUMMARY:Floating\nDTSTART:20270307T100000\nDURATION:PT1H30M",
        "SUMMARY:Both\nDTSTART:20270308T100000\nDTEND:20270308T110000\nDURATION:PT0S",
        "SUMMARY:Backwards\nDTSTART:20270309T100000\nDTEND:20270309T090000",
        "SUMMARY:Midnight\nDTSTART:20270301T000000",
    ];
    assert_eq!(
        march(&events),
        [
            "03-01 00:00-00:00 Midnight",
            "03-02 1d Day",
            "03-03 3d Days",
            "03-07 10:00-11:30 Floating",
            "03-08 10:00-11:00 Both",
            "03-09 10:00-10:00 Backwards"
        ]
    );
}

#[test]
fn exclusions_count_in_whatever_form_they_are_written() {
    for exclusion in [
        "EXDATE:20270316T110000Z",
        "EXDATE;VALUE=DATE:20270316",
        "EXDATE;TZID=Europe/London:20270101T110000,20270316T110000",
    ] {
        let listed = march(&[&format!("{SWIM}\n{exclusion}")]);
        assert_eq!(listed, ["03-09 07:00-08:00 Swim", "03-23 07:00-08:00 Swim"], "{exclusion}");
    }
}

#[test]
fn extra_dates_are_listed_once_and_can_be_excluded() {
    let extra = "RDATE:20270316T110000Z,20270326T110000Z\nEXDATE:20270326T110000Z
        RDATE;VALUE=PERIOD:20270327T110000Z/PT2H";
    let listed = march(&[&format!("{SWIM}\n{extra}")]);
    assert_eq!(
        listed[1..],
        ["03-16 07:00-08:00 Swim", "03-23 07:00-08:00 Swim", "03-27 07:00-09:00 Swim"]
    );
}

#[test]
fn an_edited_occurrence_replaces_its_slot_whatever_its_sequence_or_place() {
    let edit = |sequence, hour| {
        format!(
            "UID:s\nSUMMARY:Late\nSEQUENCE:{sequence}\nRECURRENCE-ID:20270316T110000Z
             DTSTART;TZID=America/New_York:20270302T{hour}0000"
        )
    };
    let cancelled = "UID:s\nSTATUS:CANCELLED\nRECURRENCE-ID;TZID=America/New_York:20270323T070000";
    assert_eq!(
        march(&[&edit(5, 19), SWIM, &edit(4, 18), cancelled]),
        ["03-02 19:00-19:00 Late", "03-09 07:00-08:00 Swim"]
    );
    assert_eq!(
        march(&[&edit(1, 19)]),
        ["03-02 19:00-19:00 Late"],
        "invited to one occurrence only"
    );
}

#[test]
fn an_edit_of_this_and_future_occurrences_carries_on() {
    let onwards = "UID:s\nSUMMARY:Run\nRECURRENCE-ID;RANGE=THISANDFUTURE:20270316T110000Z
        DTSTART:20270317T130000Z\nDURATION:PT20M";
    assert_eq!(
        march(&[SWIM, onwards]),
        ["03-09 07:00-08:00 Swim", "03-17 09:00-09:20 Run", "03-24 09:00-09:20 Run"]
    );
}

#[test]
fn exchanges_all_day_series_with_timed_ids_and_ends_is_understood() {
    let series = "UID:b\nSUMMARY:Bins\nDTSTART;VALUE=DATE:20270304\nDTEND;VALUE=DATE:20270305
        RRULE:FREQ=WEEKLY;UNTIL=20270318T000000Z;BYDAY=TH;WKST=MO";
    let moved = "UID:b\nSUMMARY:Bins\nRECURRENCE-ID;TZID=Tokyo Standard Time:20270311T000000
        DTSTART;VALUE=DATE:20270312";
    assert_eq!(march(&[series, moved]), ["03-04 1d Bins", "03-12 1d Bins", "03-18 1d Bins"]);
}

#[test]
fn until_includes_its_own_moment_or_day() {
    for until in ["20270316T110000Z", "20270316", "20270316T070000"] {
        assert_eq!(
            march(&[&SWIM.replace("COUNT=3", &format!("UNTIL={until}"))]).len(),
            2,
            "{until}"
        );
    }
    assert_eq!(march(&[&SWIM.replace("COUNT=3", "UNTIL=20270316T105959Z")]).len(), 1);
}

#[test]
fn zones_are_known_by_windows_names_and_by_their_definitions() {
    let event = |zone| document(&[&format!("SUMMARY:Z\nDTSTART;TZID={zone}:20270330T150000")]);
    assert_eq!(march_of(event("W. Europe Standard Time")), ["03-30 09:00-09:00 Z"]);

    let definition = "BEGIN:VTIMEZONE\nTZID:Customized\nBEGIN:STANDARD\nDTSTART:16010101T030000
TZOFFSETFROM:+0200\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD
BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\nEND:DAYLIGHT\nEND:VTIMEZONE\nBEGIN:VEVENT";
    let defined = event("\"Customized\"").replace("BEGIN:VEVENT", definition);
    assert_eq!(march_of(defined), ["03-30 09:00-09:00 Z"]);
}

#[test]
fn folded_escaped_text_with_a_byte_order_mark_reads_as_written() {
    let text = "\u{feff}begin:vcalendar\nbegin:vevent\ndtstart:20270302\n\
                summary;altrep=\"cid:a;b\":Caf\n é\\, 5\\; \\\\ok\nend:vevent\nend:vcalendar";
    assert_eq!(march_of(text.to_owned()), ["03-02 1d Café, 5; \\ok"]);
}

#[test]
fn only_events_that_the_person_made_are_their_own() {
    let own = |people: &str| {
        let event = document(&[&format!("DTSTART:20270302\n{people}")]);
        expand(&[event], days("2027-03-02", 1)).events.pop().map(|event| event.own)
    };
    assert_eq!(own("SUMMARY:Mine"), Some(true));
    assert_eq!(own("ORGANIZER:MAILTO:Ann@example.com\nATTENDEE:mailto:jo@example.com"), Some(true));
    assert_eq!(own("ORGANIZER;EMAIL=ann@example.com:/1234/principal/"), Some(true));
    assert_eq!(own("ORGANIZER;CN=ann@example.com:mailto:eve@example.net"), Some(false));
    assert_eq!(own("ATTENDEE:mailto:ann@example.com"), Some(false));
    let forged =
        "ORGANIZER:mailto:ann@example.com\nATTENDEE;PARTSTAT=ACCEPTED:mailto:ann@example.com";
    assert_eq!(own(forged), Some(false));
    let host = "ATTENDEE;ROLE=CHAIR;PARTSTAT=ACCEPTED:mailto:ann@example.com";
    for organizer in [
        "",
        "ORGANIZER:mailto:ann@example.com",
        "ORGANIZER;EMAIL=ann@example.com:/1234/principal/\nATTENDEE:mailto:jo@example.com",
        "ORGANIZER:mailto:eve@example.net",
        "ORGANIZER;SCHEDULE-STATUS=1.2:mailto:ann@example.com",
    ] {
        assert_eq!(own(&format!("{host}\n{organizer}")), Some(false), "{organizer}");
    }
    assert_eq!(own("ATTENDEE;PARTSTAT=DECLINED:mailto:ann@example.com"), None);
}

#[test]
fn an_old_series_is_still_within_the_budget() {
    let birthday = "SUMMARY:B\nDTSTART;VALUE=DATE:16040310\nRRULE:FREQ=YEARLY";
    let daily = "SUMMARY:D\nDTSTART:19900101T090000\nRRULE:FREQ=DAILY";
    assert_eq!(march(&[birthday, daily]).len(), 32);
}

#[test]
fn a_hostile_event_is_left_out_and_reported_and_the_others_are_listed() {
    let sixty = (0..60).map(|n| n.to_string()).collect::<Vec<_>>().join(",");
    let series = |rule: &str| document(&[&format!("DTSTART:00010101T000000Z\nRRULE:{rule}")]);
    for hostile in [
        series("FREQ=SECONDLY"),
        series("FREQ=HOURLY;COUNT=4000000000"),
        series(&format!("FREQ=YEARLY;BYDAY=MO;BYMINUTE={sixty};BYSECOND={sixty}")),
        series("FREQ=DAILY;INTERVAL=OFTEN"),
        series("nonsense"),
        document(&["DTSTART:20271340"]),
        "BEGIN:VCALENDAR\n".repeat(100_000),
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270302".to_owned(),
    ] {
        let listing = expand(&[hostile, document(&[SWIM])], days("2027-03-01", 31));
        assert!(listing.incomplete);
        assert_eq!((listing.events.len(), listing.skipped.len()), (3, 1));
    }
}

#[test]
fn a_flood_of_occurrences_is_cut_off_and_reported() {
    let hourly = document(&["DTSTART:20270101T000000Z\nRRULE:FREQ=HOURLY"]);
    let listing = expand(&[hourly], days("2027-01-01", 365));
    assert_eq!((listing.events.len(), listing.incomplete), (2_500, true));
}

#[test]
fn floods_of_any_kind_leave_every_occurrence_of_another_series() {
    let flood = |rule: &str| document(&[&format!("DTSTART:20270101T000000Z\nRRULE:{rule}")]);
    let daily = document(&["SUMMARY:Pills\nDTSTART:20200101T090000\nRRULE:FREQ=DAILY"]);
    for rule in ["FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "FREQ=HOURLY"] {
        let documents = [vec![flood(rule); 20], vec![daily.clone()]].concat();
        let listing = expand(&documents, days("2027-03-01", 31));
        assert_eq!(listing.events.iter().filter(|event| event.title == "Pills").count(), 31);
        assert_eq!(listing.incomplete, rule == "FREQ=HOURLY");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn repeats_agree_with_the_rrule_crate(
        day in 1..=28,
        pattern in "FREQ=(DAILY(;BYDAY=MO,FR)?|HOURLY;BYDAY=SU;BYHOUR=2,3,4,5,6,7\
            |WEEKLY(;BYDAY=SU,TU(;BYSETPOS=-1)?)?(;WKST=SU)?\
            |MONTHLY(;BYDAY=-?[1-5]WE|;BYMONTHDAY=-?(1|15|31)|;BYDAY=MO,TU,WE;BYSETPOS=-?[1-3])?\
            |YEARLY(;BYMONTH=2,7(;BYDAY=-?[1-4]SA)?|;BYYEARDAY=-?[1-9]0|;BYDAY=-?[1-4]0TH|;BYWEEKNO=-?[2-9];BYDAY=FR)?)",
        limits in "(;INTERVAL=[2-5])?(;COUNT=[1-9][0-9]?|;UNTIL=20270615T090000Z)?",
    ) {
        let event = format!("DTSTART:202511{day:02}T090000Z\nRRULE:{pattern}{limits}");
        let window = days("2026-12-01", 400);
        let listing = expand(&[document(&[&event])], window);
        let ours: Vec<_> = listing.events.iter().map(|event| event.span.bounds(New_York).0).collect();
        let set: rrule::RRuleSet = event.parse().unwrap();
        let starts = set.into_iter().map(|start| start.to_utc());
        let theirs = starts.skip_while(|at| *at < window.from).take_while(|at| *at < window.to);
        prop_assert_eq!(ours, theirs.collect::<Vec<_>>());
    }

    #[test]
    fn odd_values_never_panic_and_stay_inside_the_window(
        start in "(2027030[1-9]|99991231|00010101)(T(000000|023000|235960)Z?)?",
        duration in "-?P[0-9]{0,11}[WD]?T?[0-9]{0,11}[HMSé]?",
        rule in "FREQ=(WEEKLY|MONTHLY|YEARLY)(;(INTERVAL|COUNT|BYSETPOS|BYDAY|BYWEEKNO|BYHOUR)=-?[0-9]{1,2}(MO)?){0,2};COUNT=3",
    ) {
        let event = format!("DTSTART:{start}\nDURATION:{duration}\nRRULE:{rule}");
        let window = days("2027-03-01", 31);
        let listing = expand(&[document(&[&event])], window);
        prop_assert!(listing.events.iter().all(|event| window.overlaps(&event.span)));
    }
}

#[test]
fn invitations_share_one_budget_and_the_persons_own_series_do_not() {
    let by_eve = |lines: &str| document(&[&format!("ORGANIZER:mailto:eve@example.net\n{lines}")]);
    let costly = by_eve("DTSTART:19000101\nRRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=2");
    let hourly = "DTSTART:20270302T150000Z\nRRULE:FREQ=HOURLY;COUNT=100";
    let mut documents = vec![costly; 41];
    documents.push(by_eve(&format!("SUMMARY:Cut\n{hourly}")));
    documents.push(by_eve("SUMMARY:Weekly\nDTSTART:20270105T150000Z\nRRULE:FREQ=WEEKLY"));
    documents.push(document(&[&format!("SUMMARY:Own\n{hourly}")]));
    let listing = expand(&documents, days("2027-03-01", 7));
    let count = |title| listing.events.iter().filter(|event| event.title == title).count();
    assert_eq!(["Cut", "Weekly", "Own"].map(count), [1, 1, 100]);
    assert!(listing.incomplete && !listing.skipped.is_empty());
}
