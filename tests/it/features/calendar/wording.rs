//! From the words that a model passes on to the stored event, and input that is refused.

use serde_json::json;

use super::{
    desk::{ADDRESS, CREATE, DELETE, Desk, LIST, UPDATE, assert_has},
    fixtures::{all_day, new_event, timed},
};

#[tokio::test]
async fn a_new_event_is_when_the_words_say() {
    let desk = Desk::google().await;
    for (mut arguments, stored) in [
        (json!({"start": "tomorrow at 9", "end": "5"}), &["03-09 09:00-17:00 X"][..]),
        (json!({"start": "tomorrow at 10pm", "end": "1am"}), &["03-09 22:00-01:00 X"]),
        (json!({"start": "tomorrow at 2", "end": "tomorrow at 4pm"}), &["03-09 14:00-16:00 X"]),
        (json!({"start": "tomorrow 2 to 4pm"}), &["03-09 14:00-16:00 X"]),
        (json!({"start": "tomorrow noon", "duration_minutes": 15}), &["03-09 12:00-12:15 X"]),
        (json!({"start": "Friday 6pm London time", "end": "8pm"}), &["03-12 13:00-15:00 X"]),
        (json!({"start": "2027-03-05T16:00", "end": "2027-03-05T16:45"}), &["03-05 16:00-16:45 X"]),
        (json!({"start": "10 March", "end": "", "duration_minutes": 0}), &["03-10 1d X"]),
        (json!({"start": "10 March", "end": "12 March"}), &["03-10 3d X"]),
        (json!({"start": "10 to 12 March"}), &["03-10 3d X"]),
        (json!({"start": "this weekend"}), &["03-13 2d X"]),
        (json!({"start": "Friday morning", "all_day": true}), &["03-12 1d X"]),
        (json!({"start": "every other Friday"}), &["03-12 1d X", "03-26 1d X"]),
        (
            // Across the clock change of 14 March.
            json!({"start": "every Tuesday at 4 until 20 March", "end": "5:30"}),
            &["03-09 16:00-17:30 X", "03-16 16:00-17:30 X"],
        ),
    ] {
        arguments["title"] = json!("X");
        let receipt = desk.call(CREATE, arguments.clone()).await;
        assert_eq!(desk.diary.march().await, stored, "{arguments}: {}", desk.last_result());
        assert_eq!(receipt.contains("Repeats: every "), stored.len() > 1, "{receipt}");
        desk.world.ann().ask("undo").await;
    }
}

#[tokio::test]
async fn a_change_keeps_what_the_words_leave_unsaid() {
    let desk = Desk::google().await;
    desk.diary.create(&new_event("Talk", timed("2027-03-10 19:00", 90))).await;
    desk.diary.create(&new_event("Trip", all_day("2027-03-20", 2))).await;
    for (day, arguments, stored) in [
        ("Wednesday", json!({"start": "8"}), "03-10 20:00-21:30 Talk"),
        ("Wednesday", json!({"start": "Friday"}), "03-12 19:00-20:30 Talk"),
        ("Wednesday", json!({"start": "an hour earlier"}), "03-10 18:00-19:30 Talk"),
        ("Wednesday", json!({"end": "9"}), "03-10 19:00-21:00 Talk"),
        ("Wednesday", json!({"all_day": true}), "03-10 1d Talk"),
        ("20 March", json!({"start": "25 March"}), "03-25 2d Trip"),
        ("21 March", json!({"end": "23 March"}), "03-20 4d Trip"),
        ("20 March", json!({"start": "9am"}), "03-20 09:00-10:00 Trip"),
    ] {
        desk.call_on(day, UPDATE, arguments.clone()).await;
        let march = desk.diary.march().await;
        assert!(
            march.contains(&stored.to_owned()),
            "{arguments}: {march:?} {}",
            desk.last_result()
        );
        desk.world.ann().ask("undo").await;
    }
}

#[tokio::test]
async fn bad_arguments_are_refused_with_a_reason_and_change_nothing() {
    let desk = Desk::google().await;
    for (tool, arguments, reason) in [
        (CREATE, json!({"title": "X"}), "Give a start"),
        (CREATE, json!({"title": " ", "start": "Friday"}), "title is empty"),
        (CREATE, json!({"title": "X".repeat(201), "start": "Friday"}), "limit is 200"),
        (CREATE, json!({"title": "X", "start": "when pigs fly"}), "Accepted forms"),
        (CREATE, json!({"title": "X", "start": "every 5 minutes"}), "cannot repeat"),
        (CREATE, json!({"title": "X", "start": "Friday 2pm", "end": "yesterday"}), "ends before"),
        (CREATE, json!({"title": "X", "start": "Friday", "duration_minutes": 30}), "time of day"),
        (CREATE, json!({"title": "X", "start": "2pm", "duration_minutes": u32::MAX}), "a year"),
        (CREATE, json!({"title": "X", "start": "2pm", "guests": ["Priya"]}), "not an email"),
        (CREATE, json!({"title": "X", "start": "2pm", "calendar": "Work"}), "No such calendar"),
        (LIST, json!({"when": "next 3 years"}), "400 days"),
        (DELETE, json!({"event_id": "20270310-00000000"}), "No event has that id"),
        (DELETE, json!({"event_id": "../../primary"}), "No event has that id"),
    ] {
        assert_has(&desk.call(tool, arguments).await, "Nothing was changed.");
        assert_has(&desk.last_result(), reason);
    }
    assert_eq!(desk.world.count("select count(*) from changes").await, 0);
    assert_eq!(desk.diary.march().await, [""; 0]);
}

#[tokio::test]
async fn a_long_list_is_cut_and_says_so_and_a_query_narrows_it() {
    let desk = Desk::google().await;
    desk.call(CREATE, json!({"title": "Walk", "start": "every day at 7am, 70 times"})).await;
    desk.call(CREATE, json!({"title": "Dentist", "start": "1 June at 3pm"})).await;
    desk.call(LIST, json!({"when": "next 3 months", "show": false})).await;
    assert_has(&desk.last_result(), "And 11 more.");

    let found = desk.call(LIST, json!({"query": "dentist"})).await;
    assert_has(&found, "Tue 1 Jun, 3:00 PM to 4:00 PM: Dentist");
    assert!(!found.contains("Walk"), "{found}");
}

#[tokio::test]
async fn a_time_from_a_mail_counts_from_the_day_that_it_was_sent() {
    let desk = Desk::google().await;
    let sent = "2027-03-07T15:00:00Z".parse().unwrap();
    desk.file("Date: Sun, 7 Mar 2027 10:00:00 -0500\r\n\r\nTea tomorrow at 4?\r\n", sent);
    let id = desk.server.mails(ADDRESS).remove(0).id;
    desk.call(CREATE, json!({"title": "Tea", "start": "tomorrow at 4", "email_id": id})).await;
    assert_eq!(desk.diary.march().await, ["03-08 16:00-17:00 Tea"]);
}
