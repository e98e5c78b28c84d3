//! A change keeps whatever it does not mention.

use textaide::when;

use crate::features::reminders::{NEW_YORK, check_table, first_times, monday};

#[track_caller]
fn check_changes(old: &str, table: &str) {
    let old = when::parse(old, monday(), NEW_YORK).unwrap();
    let next = old.next_after(monday(), NEW_YORK).unwrap();
    check_table(table, |phrase, expected| {
        first_times(when::adjust(phrase, &old, next, monday(), NEW_YORK), monday(), expected)
    });
}

#[test]
fn a_one_off_keeps_its_day_or_its_time() {
    check_changes(
        "friday at 7pm",
        "
        make it 8 | actually make it 8 instead | 8 | an hour later => 03-12 20:00
        8am | 8 in the morning => 03-12 08:00
        30 minutes earlier => 03-12 18:30
        thursday | move it to the 11th => 03-11 19:00
        tomorrow at 8 => 03-09 08:00
        in 20 minutes => 03-08 10:20
        every friday => 03-12 19:00, 03-19 19:00
        make it 630 | 30 minutes before 7 => 03-12 18:30
        lunchtime => 03-12 12:00
        same time thursday | thursday at the same time | the day before march 12 => 03-11 19:00
        make it 100 | make it 2.5 | make it blue | until june 1 => refused
    ",
    );
    check_changes("friday at 7am", "make it 8 => 03-12 08:00\n make it 5 => 03-12 05:00");
    check_changes("today at 11am", "make it 8 => 03-08 20:00\n 8am => past");
    check_changes("friday at 3pm PT", "make it 4 => 03-12 19:00");
}

#[test]
fn a_repeat_stays_a_repeat() {
    check_changes(
        "every friday at 7pm",
        "
        make it 8 | an hour later => 03-12 20:00, 03-19 20:00
        15 minutes before 8 => 03-12 19:45, 03-19 19:45
        thursday => 03-11 19:00, 03-18 19:00
        thursday at 6pm => 03-11 18:00, 03-18 18:00
        weekdays => 03-08 19:00, 03-09 19:00
        until march 20 | 2 times => 03-12 19:00, 03-19 19:00, end
        tomorrow => refused
    ",
    );
    check_changes("every other friday at 7pm starting march 19", "6 => 03-19 18:00, 04-02 18:00");
    check_changes(
        "every day at 8am and 8pm",
        "9 => refused\n 9am and 9pm => 03-08 21:00, 03-09 09:00",
    );
}
