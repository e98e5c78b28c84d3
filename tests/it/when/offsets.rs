//! An offset may count from a time or a date that has just passed.

use textaide::when;

use crate::features::reminders::{NEW_YORK, check_phrases, monday, new_york};

#[test]
fn an_offset_counts_from_a_time_that_has_passed_if_it_ends_ahead() {
    for (now, table) in [
        (
            "16:00",
            "2 hours after 3pm | 2 hours after 3 | 2 hours after 3pm on the 8th => 03-08 17:00",
        ),
        ("16:00", "30 minutes after 3pm => 03-09 15:30"),
        ("16:00", "2 hours after monday 3pm => 03-15 17:00"),
        ("16:00", "2 hours before 3pm => 03-09 13:00"),
        ("14:00", "2 hours before 3pm => past"),
        ("14:00", "24 hours after 3pm => 03-09 15:00"),
        ("12:10", "30 minutes after noon => 03-08 12:30"),
        ("06:10", "30 minutes after 6 => 03-08 06:30"),
        ("21:00", "2 hours after 8 | 2 hours after 8 today => 03-08 22:00"),
        ("00:30", "2 hours after 11pm | 2 hours after 11 | an hour after midnight => 03-08 01:00"),
    ] {
        check_phrases(new_york(&format!("2027-03-08 {now}")), table);
    }
}

#[test]
fn an_offset_counts_from_a_date_that_has_passed_if_it_ends_ahead() {
    check_phrases(new_york("2027-03-06 10:00"), "3 days after March 5 => 03-08 09:00");
    check_phrases(
        monday(),
        "
        a week after the 5th | the friday after March 6 | 12 days after feb 28 => 03-12 09:00
        3 days after the 5th at 5pm => 03-08 17:00
        3 days after the 5th => 04-08 09:00
        2 days after the 5th => 04-07 09:00
        a month after the 5th => 04-05 09:00
        a month after the 10th => 04-10 09:00
        4 days after friday => 03-16 09:00
        3 days before the 5th => 04-02 09:00
        3 days after March 5 | 3 days before the 10th => past
    ",
    );
}

#[test]
fn a_search_of_the_past_counts_back_from_a_date_that_is_about_to_come() {
    for phrase in ["3 days before March 10", "a week before the 14th"] {
        let range = when::past_range(phrase, monday(), NEW_YORK).unwrap();
        assert_eq!(range.start, new_york("2027-03-07 00:00"), "{phrase}");
    }
}
