//! What holds for every phrase, clock and zone. The cases are random but seeded.

use chrono::{DateTime, NaiveDate, Offset, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::string::string_regex;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use textaide::when;

use crate::features::reminders::upcoming;
use crate::fuzzed::checks;

/// Lord Howe shifts by half an hour, Santiago and Havana at midnight, and Nuuk just before it.
const ZONES: &[Tz] = &[
    Tz::America__New_York,
    Tz::Europe__London,
    Tz::Australia__Lord_Howe,
    Tz::America__Santiago,
    Tz::America__Havana,
    Tz::America__Nuuk,
    Tz::Pacific__Chatham,
    Tz::Asia__Kolkata,
];

const TIME: &str = "( at ([1-9]|1[0-2])(:[0-5][05])?(am|pm)?| at 0[0-3]:30| noon| midnight| morning| after lunch| first thing| 330| 20 minutes before 5| at 8am and 9:30pm)?";
const DAY: &str = "today|tomorrow|the (day|friday) (before|after) oct [12][0-9]|in [1-9] business days|(next )?(mon|thurs|sunday)|the (1st|15th|31st)|(feb|march|oct) [12][0-9]|in [1-9][0-9]? (minutes|hours|days|weeks|months)";
const REPEAT: &str = "every (other )?(day|week|month|year|friday)|every [2-9] (days|weeks|months|years)|weekdays|weekends|\
    every (tue and sat|feb 29)|(first|third|last) (day|monday) of the month|the (29th|30th|31st) of each month|last weekday of the month";
const STEP: &str =
    "every [1-9][05]? (minutes|hours)( from [6-9] to [1-5]| from 10pm to 3am)?( on weekdays)?";
const BOUNDS: &str = "( starting (tomorrow|friday|june 3))?( until (sunday|dec 20)| for [2-9] (days|weeks)|, [1-9] times)?";
const ZONE: &str = "( PT| Tokyo time| Lord Howe time| UTC)?";
const CRON: &str = r"(\*|\*/[1-9]|[0-5]?[0-9]|5,20,50) (\*|[0-9]|9-17|\*/[2-7]) (\*|[1-9]|3[01]|1,15|L) (\*|[1-9]|3-6) (\*|[0-7]|1-5|5#2)";
const RRULE: &str = "FREQ=(HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY)(;INTERVAL=[1-4])?(;BYDAY=(MO|SU,WE|2TU|-1FR)|;BYMONTHDAY=(1|31|-1))?\
    (;BYMONTH=(2|3,9))?(;BYHOUR=(2|8,20))?(;COUNT=[1-9]|;UNTIL=20300101T000000Z)?";
const SOUP: &str = "((at|on|in|every|other|the|of|last|next|and|to|from|until|for|starting|since|half|past|a|day|weeks|months|years|\
    hours|seconds|times|may|fri|weekend|noon|night|pm|ago|before|after|lunch|early|business days|utc|remind me|snooze|make it|1st|[0-9]{1,2}|[0-9]{4}|999999999)[ ,:/.-]?? ?){1,8}";

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value) -> TestCaseResult) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new(config).run(&strategy, test).unwrap();
}

fn clock_changes(zone: Tz) -> Vec<DateTime<Utc>> {
    let start = Utc.with_ymd_and_hms(2027, 1, 1, 0, 0, 0).unwrap();
    let offset = |at: &DateTime<Utc>| at.with_timezone(&zone).offset().fix();
    let days = (0..365).map(|day| start + TimeDelta::days(day));
    days.filter(|day| offset(day) != offset(&(*day + TimeDelta::days(1)))).collect()
}

/// Any time in two years, and as often a time within days of a clock change.
fn situation() -> impl Strategy<Value = (DateTime<Utc>, Tz)> {
    let zones: Vec<_> = ZONES.iter().map(|&zone| (zone, clock_changes(zone))).collect();
    let parts = (select(zones), 0..4_usize, 0..2 * 365 * 86_400_i64);
    parts.prop_map(|((zone, changes), which, seconds)| {
        let now = match changes.get(which) {
            Some(change) => *change + TimeDelta::seconds(seconds % (3 * 86_400) - 2 * 86_400),
            None => {
                Utc.with_ymd_and_hms(2027, 1, 1, 0, 0, 0).unwrap() + TimeDelta::seconds(seconds)
            }
        };
        (now, zone)
    })
}

#[test]
fn a_schedule_lies_ahead_and_its_description_reads_back() {
    const CASES: u32 = 400;
    let one_off = format!("({DAY}){TIME}{ZONE}");
    let repeat = format!("({REPEAT}){TIME}{BOUNDS}{ZONE}");
    let stepped = format!("{STEP}{BOUNDS}{ZONE}");
    for pattern in [&*one_off, &repeat, &stepped, CRON, RRULE] {
        let accepted = std::cell::Cell::new(0);
        check(CASES, (string_regex(pattern).unwrap(), situation()), |(phrase, (now, zone))| {
            let Ok(schedule) = when::parse(&phrase, now, zone) else { return Ok(()) };
            accepted.set(accepted.get() + 1);
            checks::lies_ahead_and_reads_back(&schedule, now, zone);
            Ok(())
        });
        assert!(accepted.get() > CASES / 3, "only {accepted:?} of {pattern} were accepted");
    }
}

#[test]
fn no_text_causes_a_panic() {
    let texts = prop_oneof![4 => string_regex(SOUP).unwrap(), 1 => string_regex("(remind me |at 5)?.{0,30}").unwrap()];
    check(5000, (texts, situation()), |(text, (now, zone))| {
        checks::times_at(&text, now, zone);
        Ok(())
    });
}

#[test]
fn a_daily_rule_fires_once_for_each_day_across_every_clock_change() {
    for zone in ZONES.iter().copied() {
        for change in clock_changes(zone) {
            for quarter in 0..96 {
                let time = chrono::NaiveTime::MIN + TimeDelta::minutes(15 * quarter);
                let now = change - TimeDelta::days(3);
                let schedule =
                    when::parse(&format!("{} * * *", time.format("%M %H")), now, zone).unwrap();
                let fired: Vec<_> = upcoming(&schedule, now, zone).take(7).collect();
                let first: NaiveDate = fired[0].with_timezone(&zone).date_naive();
                for (at, day) in fired.iter().zip(first.iter_days()) {
                    let wanted = day.and_time(time);
                    match zone.from_local_datetime(&wanted).earliest() {
                        Some(earliest) => assert_eq!(*at, earliest, "{zone} {wanted}"),
                        None => {
                            let gap = if zone == Tz::Australia__Lord_Howe { 30 } else { 60 };
                            let late = at.with_timezone(&zone).naive_local() - wanted;
                            assert_eq!(late, TimeDelta::minutes(gap), "{zone} {wanted}");
                        }
                    }
                }
            }
        }
    }
}
