//! Stretches of time for calendar and mail searches.

use std::ops::Range;

use chrono::{DateTime, Utc};
use textaide::when::{self, Refusal};

use crate::features::reminders::{NEW_YORK, brief, check_table, monday};

fn shown(range: Result<Range<DateTime<Utc>>, Refusal>) -> String {
    range.map_or("refused".to_owned(), |range| {
        format!("{} to {}", brief(range.start), brief(range.end))
    })
}

#[test]
fn ranges_cover_what_was_named() {
    let table = "
        today | monday | 2027-03-08 => 03-08 00:00 to 03-09 00:00
        yesterday => 03-07 00:00 to 03-08 00:00
        march 5 | last friday => 03-05 00:00 to 03-06 00:00
        this week => 03-08 00:00 to 03-15 00:00
        next week => 03-15 00:00 to 03-22 00:00
        last week => 03-01 00:00 to 03-08 00:00
        this weekend => 03-13 00:00 to 03-15 00:00
        this month | march | March 2027 => 03-01 00:00 to 04-01 00:00
        last year | 2026 => 2026-01-01 00:00 to 01-01 00:00
        2026-2027 => 2026-01-01 00:00 to 2028-01-01 00:00
        last 3 days | in the past three days => 03-05 10:00 to 03-08 10:00
        the past week => 03-01 10:00 to 03-08 10:00
        next 2 hours => 03-08 10:00 to 03-08 12:00
        monday to friday | mon-fri | between today and friday | march 8-12 | 8 to 12 march | 2027-03-08/2027-03-12 => 03-08 00:00 to 03-13 00:00
        friday to monday => 03-12 00:00 to 03-16 00:00
        since tuesday => 03-02 00:00 to 03-08 10:00
        until friday => 03-08 10:00 to 03-13 00:00
        rest of the day | rest of today => 03-08 10:00 to 03-09 00:00
        tomorrow afternoon => 03-09 12:00 to 03-09 18:00
        tomorrow 2pm to 4pm | 2 to 4pm tomorrow | tomorrow from 2 to 4 | tomorrow 2-4pm => 03-09 14:00 to 03-09 16:00
        2027-03-09T14:00:00-05:00 to 2027-03-10T09:00:00-05:00 => 03-09 14:00 to 03-10 09:00
        tomorrow before lunch => 03-09 00:00 to 03-09 12:00
        tomorrow lunchtime => 03-09 12:00 to 03-09 14:00
        friday after work => 03-12 17:00 to 03-13 00:00
        late tomorrow afternoon => 03-09 15:00 to 03-09 18:00
        the day before march 19 => 03-18 00:00 to 03-19 00:00
        an hour before 3pm tomorrow => 03-09 14:00 to 03-09 15:00
        thurs 330-430 | thurs 330 to 430 | thurs 3.30 - 4.30pm => 03-11 15:30 to 03-11 16:30
        every day | whenever | tomorrow to yesterday | since next week => refused
    ";
    check_table(table, |phrase, _| shown(when::range(phrase, monday(), NEW_YORK)));
}

#[test]
fn a_search_of_the_past_looks_back() {
    let table = "
        friday => 03-05 00:00 to 03-06 00:00
        december => 2026-12-01 00:00 to 01-01 00:00
        tuesday to thursday => 03-02 00:00 to 03-05 00:00
    ";
    check_table(table, |phrase, _| shown(when::past_range(phrase, monday(), NEW_YORK)));
}
