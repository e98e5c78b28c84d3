//! Cron and RRULE are read as their standards say, and hostile rules are refused.

use chrono::TimeDelta;
use textaide::when;

use crate::features::reminders::{NEW_YORK, check_phrases, check_table, monday, upcoming};

#[test]
fn cron_is_read() {
    check_phrases(monday(), "
        0 7 * * 1-5 | 0 7 ? * MON-FRI => 03-09 07:00, 03-10 07:00
        0 9 * * 0 | 0 9 * * 7 | 0 9 * * sun => 03-14 09:00, 03-21 09:00
        */7 * * * * => 03-08 10:07, 03-08 10:14
        * * * * * => 03-08 10:01, 03-08 10:02
        0 9 31 * * => 03-31 09:00, 05-31 09:00
        0 9 L * * => 03-31 09:00, 04-30 09:00
        0 9 10 * 5 => 03-10 09:00, 03-12 09:00
        0 9 * * 5#2 => 03-12 09:00, 04-09 09:00
        0 9 * 6 * => 06-01 09:00, 06-02 09:00
        0 9 29 2 * => 2028-02-29 09:00, 2032-02-29 09:00
        0 9 30 2 * | 60 * * * * | */0 * * * * | 0 9 * * 8 | 5-1 * * * * | 0 0 9 * * * | * * * * => refused
    ");
}

#[test]
fn rrule_is_read() {
    check_phrases(monday(), "
        FREQ=WEEKLY;BYDAY=MO,TH;BYHOUR=19 | RRULE:FREQ=DAILY;BYDAY=MO,TH;BYHOUR=19;BYMINUTE=0;BYSECOND=0 => 03-08 19:00, 03-11 19:00
        FREQ=DAILY;COUNT=2 | FREQ=DAILY;UNTIL=20270310 | FREQ=DAILY;UNTIL=20270311T135959Z => 03-09 09:00, 03-10 09:00, end
        FREQ=MONTHLY;BYDAY=-1FR | FREQ=MONTHLY;BYDAY=FR;BYSETPOS=-1 => 03-26 09:00, 04-30 09:00
        FREQ=MINUTELY;INTERVAL=45 => 03-08 10:45, 03-08 11:30
        FREQ=HOURLY;BYMINUTE=15 => 03-08 10:15, 03-08 11:15
        DTSTART;TZID=Europe/London:20270301T150000 RRULE:FREQ=WEEKLY;INTERVAL=2 => 03-15 11:00, 03-29 10:00
        DTSTART:20200101T090000Z RRULE:FREQ=DAILY;COUNT=3 => past
        FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30 | FREQ=DAILY;INTERVAL=0 | FREQ=YEARLY;BYWEEKNO=20 | FREQ=DAILY;COUNT=4000000000 => refused
        FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=31 | FREQ=DAILY;FREQ=WEEKLY | FREQ= | FREQ=DAILY;COUNT=2;UNTIL=20280101 => refused
    ");
}

#[test]
fn a_step_of_more_than_a_day_does_not_become_daily_inside_a_window() {
    check_phrases(
        monday(),
        "
        every 24 hours from 9 to 5 => 03-09 09:00, 03-10 09:00
        every 48 hours from 9 to 5 | every 25 hours from 9am to 5pm on weekdays => refused
    ",
    );
}

#[test]
fn rules_are_written_for_calendars() {
    let table = "
        every other friday at 5 => FREQ=WEEKLY;INTERVAL=2;BYDAY=FR
        every day at 8 until friday => FREQ=DAILY;COUNT=4
        every day at 8am and 8pm => FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0
        the 30th of each month => FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1
        every 45 minutes, 3 times => FREQ=MINUTELY;INTERVAL=45;COUNT=3
        tomorrow | every day at 08:00 and 20:30 => none
    ";
    check_table(table, |phrase, _| {
        when::parse(phrase, monday(), NEW_YORK).unwrap().rrule().unwrap_or("none".into())
    });
}

#[test]
fn another_library_expands_a_written_rule_to_the_same_times() {
    for phrase in [
        "weekdays at 7",
        "every 3 weeks on tuesday and sunday",
        "the 30th of each month",
        "the 31st of each month",
        "last weekday of the month",
        "first weekday of the month",
        "second and last tuesday of every month",
        "every feb 29",
        "every 2 months on the 1st and 15th until 1 june 2028",
        "every day at 8am and 8pm, 7 times",
    ] {
        let schedule = when::parse(phrase, monday(), NEW_YORK).unwrap();
        let ours: Vec<_> = upcoming(&schedule, monday(), NEW_YORK).take(30).collect();
        let start = ours[0].with_timezone(&NEW_YORK).format("%Y%m%dT%H%M%S");
        let text =
            format!("DTSTART;TZID=America/New_York:{start}\nRRULE:{}", schedule.rrule().unwrap());
        let theirs = text.parse::<rrule::RRuleSet>().unwrap().all(30).dates;
        assert_eq!(ours, theirs.iter().map(|at| at.to_utc()).collect::<Vec<_>>(), "{phrase}");
        let reread = when::parse(&text, monday(), NEW_YORK).unwrap();
        assert_eq!(
            ours,
            upcoming(&reread, monday(), NEW_YORK).take(30).collect::<Vec<_>>(),
            "{text}"
        );
    }
}

#[test]
fn the_shortest_gap_looks_across_midnight_and_month_ends() {
    let gap = |phrase| when::parse(phrase, monday(), NEW_YORK).unwrap().shortest_gap();
    assert_eq!(gap("tomorrow"), None);
    assert_eq!(gap("every 45 minutes"), Some(TimeDelta::minutes(45)));
    assert_eq!(gap("every day at 00:01 and 23:59"), Some(TimeDelta::minutes(2)));
    assert_eq!(gap("the 1st and last day of the month"), Some(TimeDelta::days(1)));
}
