//! Which events a rule covers, and what happens when they move or their calendar fails.

use axum::http::Method;
use chrono::TimeDelta;
use serde_json::{Value, json};
use textaide::connectors::calendar::{Extent, NewEvent};

use super::{
    events::{SET, before_each},
    polls::{after, alerts, go_to, polled},
};
use crate::{
    features::calendar::{
        desk::{ADDRESS, Desk, assert_has},
        fixtures::{at, move_to, new_event, timed},
    },
    support::{
        google::{FakeGoogle, Fault},
        until,
    },
};

fn event(id: &str, title: &str, start: &str) -> Value {
    let start = at(&format!("2027-{start}"));
    let end = start + TimeDelta::minutes(30);
    json!({"id": id, "summary": title, "start": {"dateTime": start}, "end": {"dateTime": end}})
}

fn put(desk: &Desk<FakeGoogle>, calendar: &str, role: &'static str, event: Value) {
    desk.server.calendars.lock().unwrap().add(ADDRESS, calendar, calendar, role).put(event);
}

#[tokio::test]
async fn someone_else_s_calendar_needs_a_rule_that_names_its_events() {
    let desk = Desk::google().await;
    put(&desk, "colleague", "reader", event("a", "Review", "03-08 11:00"));
    put(&desk, "boss", "writer", event("c", "Board", "03-08 11:00"));
    put(&desk, "club", "reader", event("b", "Soccer", "03-08 11:00"));
    desk.call(SET, json!({"minutes_before": 30, "query": "soccer"})).await;
    before_each(&desk, 30).await;
    go_to(&desk.world, "03-08 10:30").await;
    let [alert] = alerts(&desk.world).try_into().unwrap();
    assert_has(&alert, "Soccer");
}

#[tokio::test]
async fn what_a_colleague_organises_in_an_outlook_calendar_that_one_may_edit_raises_no_alert() {
    let desk = Desk::outlook().await;
    desk.diary.create(&new_event("Board", timed("2027-03-08 11:00", 60))).await;
    desk.server.with(ADDRESS, |account| account.calendar.is_delegated = true);
    before_each(&desk, 30).await;
    go_to(&desk.world, "03-08 10:30").await;
    assert_eq!(alerts(&desk.world), [""; 0]);
    desk.call(SET, json!({"minutes_before": 20, "query": "board"})).await;
    go_to(&desk.world, "03-08 10:40").await;
    assert_eq!(alerts(&desk.world).len(), 1);
}

#[tokio::test]
async fn a_query_matches_whole_words_except_in_a_script_without_spaces() {
    let desk = Desk::google().await;
    let (wanted, unwanted) =
        (["Art class", "Jo 1:1", "Emma's play", "定例会議です"], ["Party", "Room 1"]);
    for (number, title) in wanted.iter().chain(&unwanted).enumerate() {
        put(&desk, ADDRESS, "owner", event(&format!("e{number}"), title, "03-08 11:00"));
    }
    for query in ["art", "1:1", "Emma", "会議"] {
        desk.call(SET, json!({"minutes_before": 30, "query": query})).await;
    }
    polled(&desk.world).await;
    go_to(&desk.world, "03-08 10:30").await;
    let alerts = alerts(&desk.world);
    assert_eq!(alerts.len(), wanted.len(), "{alerts:?}");
    assert!(unwanted.iter().all(|title| !alerts.concat().contains(title)), "{alerts:?}");
}

#[tokio::test]
async fn a_new_rule_sums_up_what_it_is_too_late_for_except_what_is_about_to_start() {
    let desk = Desk::google().await;
    for (title, start) in [("Call", "03-08 10:10"), ("Vet", "03-09 11:00"), ("Gym", "03-10 11:00")]
    {
        put(&desk, ADDRESS, "owner", event(title, title, start));
    }
    desk.call(SET, json!({"minutes_before": 7 * 24 * 60})).await;
    after(&desk.world, 5).await;
    let [alert] = alerts(&desk.world).try_into().unwrap();
    assert_has(&alert, "Call");
    let [summary] = desk.world.ann().heard_with("already nearer").try_into().unwrap();
    assert!(summary.contains("Vet") && summary.contains("Gym"), "{summary}");
}

#[tokio::test]
async fn an_alert_for_one_event_outlasts_a_failure_and_a_move_and_comes_once() {
    let desk = Desk::google().await;
    put(&desk, "work", "owner", event("a", "Review", "03-09 11:00"));
    desk.call_on("tomorrow", SET, json!({"minutes_before": 30})).await;
    go_to(&desk.world, "03-09 09:00").await;
    for _ in 0..2 {
        desk.server.fail_next(Method::GET, "/work/events", Fault::Reject(404, "notFound"));
        after(&desk.world, 5).await;
    }
    put(&desk, "work", "owner", json!({"id": "a", "status": "cancelled"}));
    put(&desk, "home", "owner", event("a", "Review", "03-09 12:00"));
    go_to(&desk.world, "03-09 11:30").await;
    put(&desk, "home", "owner", json!({"id": "a", "status": "cancelled"}));
    put(&desk, "work", "owner", event("b", "Review", "03-09 12:00"));
    after(&desk.world, 5).await;
    let [alert] = alerts(&desk.world).try_into().unwrap();
    assert_has(&alert, "12:00 PM to 12:30 PM: Review");
    assert_has(&desk.world.ann().ask("/alerts").await, "before Review");
}

#[tokio::test]
async fn an_alert_for_one_occurrence_follows_its_series_to_another_day() {
    let desk = Desk::google().await;
    let first = new_event("Piano", timed("2027-03-09 11:00", 30));
    desk.diary.create(&NewEvent { rule: "FREQ=WEEKLY".parse().ok(), ..first }).await;
    desk.call_on("tomorrow", SET, json!({"minutes_before": 30})).await;
    polled(&desk.world).await;
    desk.diary.update("2027-03-09", Extent::Series, move_to(timed("2027-03-10 11:00", 30))).await;
    go_to(&desk.world, "03-09 10:30").await;
    go_to(&desk.world, "03-10 10:30").await;
    let [alert] = alerts(&desk.world).try_into().unwrap();
    assert_has(&alert, "Wed 10 Mar");
}

#[tokio::test]
async fn a_calendar_that_keeps_failing_is_still_asked_at_each_turn() {
    let desk = Desk::google().await;
    before_each(&desk, 30).await;
    for _ in 0..5 {
        desk.server.fail_next(Method::GET, "/events", Fault::Reject(403, "dailyLimitExceeded"));
        let before = desk.server.requests(Method::GET, "/events").len();
        after(&desk.world, 4).await;
        assert!(desk.server.requests(Method::GET, "/events").len() > before);
    }
}

#[tokio::test]
async fn an_alert_that_twilio_held_up_says_that_it_is_late() {
    let desk = Desk::google().await;
    put(&desk, ADDRESS, "owner", event("a", "Review", "03-08 11:00"));
    before_each(&desk, 30).await;
    let world = &desk.world;
    world.twilio.fail_next(1000, 503);
    for time in ["2027-03-08 10:30", "2027-03-08 10:40"] {
        let attempts = world.twilio.attempts();
        world.set_time(at(time));
        until("a send is refused", async || world.twilio.attempts() > attempts).await;
    }
    world.twilio.recover();
    world.settle().await;
    let [alert] = alerts(world).try_into().unwrap();
    assert!(alert.starts_with("Late (due Mon 8 Mar, 10:30 AM):\nStarts in 30 minutes:"), "{alert}");
}
