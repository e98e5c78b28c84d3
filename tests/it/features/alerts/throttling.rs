//! A service that is busy or silent delays the polls, and loses no text.

use axum::{
    Router,
    http::{Method, StatusCode},
};
use serde_json::json;
use textaide::{
    base::HostGuard,
    connectors::{AccountError, caldav::CalDav, calendar::Calendar},
};

use super::{
    events::before_each,
    polls::{after, alerts, go_to},
};
use crate::{
    features::{
        calendar::{
            desk::Desk,
            fixtures::{at, new_event, timed},
        },
        mail::steps::using,
    },
    support::{google::Fault, serve_to_the_end, until},
};

#[tokio::test]
async fn a_mailbox_is_left_alone_for_as_long_as_it_asks_also_across_a_restart() {
    let mut desk = Desk::google().await;
    for query in ["from:jo", "from:sam"] {
        using(&desk.world, "watch_email", json!({"query": query})).await;
    }
    desk.receive("Hello", "x");
    desk.server.fail_next(Method::GET, "/messages", Fault::RetryAfter(1200));
    after(&desk.world, 3).await;
    desk.world.restart().await;
    after(&desk.world, 19).await;
    assert_eq!(desk.server.requests(Method::GET, "/messages").len(), 1);
    after(&desk.world, 3).await;
    assert_eq!(desk.world.ann().heard_with("New mail from Jo").len(), 1);
    assert_eq!(desk.world.count("select count(*) from account_pauses").await, 0);
}

#[tokio::test]
async fn outlook_is_left_alone_for_as_long_as_it_asks_also_across_a_restart() {
    let mut desk = Desk::outlook().await;
    using(&desk.world, "watch_email", json!({"query": "from:jo"})).await;
    before_each(&desk, 30).await;
    desk.server.fail_next(Method::GET, "/calendarView", Fault::RetryAfter(1200));
    after(&desk.world, 5).await;
    after(&desk.world, 3).await;
    desk.world.restart().await;
    let asked = || desk.server.requests(Method::GET, "/v1.0").len();
    let before = asked();
    after(&desk.world, 10).await;
    assert_eq!(asked(), before);
    after(&desk.world, 15).await;
    assert!(asked() > before);
    assert_eq!(desk.world.count("select count(*) from account_pauses").await, 0);
}

#[tokio::test]
async fn a_throttled_gmail_does_not_pause_the_calendar() {
    let desk = Desk::google().await;
    using(&desk.world, "watch_email", json!({"query": "from:jo"})).await;
    before_each(&desk, 30).await;
    desk.server.fail_next(Method::GET, "/messages", Fault::RetryAfter(3600));
    after(&desk.world, 5).await;
    after(&desk.world, 5).await;
    desk.diary.create(&new_event("Soon", timed("2027-03-08 10:30", 10))).await;
    after(&desk.world, 5).await;
    assert_eq!(alerts(&desk.world).len(), 1);
}

#[tokio::test]
async fn a_mailbox_that_keeps_failing_is_asked_less_and_less_often() {
    let desk = Desk::google().await;
    using(&desk.world, "watch_email", json!({"query": "from:jo"})).await;
    for _ in 0..8 {
        desk.server.fail_next(Method::GET, "/messages", Fault::Reject(403, "dailyLimitExceeded"));
    }
    let mut asked = Vec::new();
    for _ in 0..8 {
        after(&desk.world, 3).await;
        asked.push(desk.server.requests(Method::GET, "/messages").len());
    }
    assert_eq!(asked, [1, 2, 3, 3, 4, 4, 4, 5]);
}

#[tokio::test]
async fn an_alert_leaves_on_time_while_its_calendar_is_throttled() {
    let desk = Desk::google().await;
    desk.diary.create(&new_event("Dentist", timed("2027-03-08 11:00", 60))).await;
    before_each(&desk, 30).await;
    desk.server.fail_next(Method::GET, "/events", Fault::RetryAfter(3600));
    go_to(&desk.world, "03-08 10:10").await;
    let asked = || desk.server.requests(Method::GET, "/calendar").len();
    let before = asked();
    go_to(&desk.world, "03-08 10:30").await;
    assert_eq!((alerts(&desk.world).len(), asked()), (1, before));
}

#[tokio::test]
async fn an_alert_does_not_wait_for_a_calendar_that_hangs() {
    let desk = Desk::google().await;
    desk.diary.create(&new_event("Dentist", timed("2027-03-08 11:00", 60))).await;
    before_each(&desk, 30).await;
    desk.server.fail_next(Method::GET, "/events", Fault::Hang);
    desk.world.set_time(at("2027-03-08 10:30"));
    until("the alert comes", async || alerts(&desk.world).len() == 1).await;
    let has_failed = desk.world.count("select count(*) from account_pauses").await;
    assert_eq!(has_failed, 0, "it came only after the reading had timed out");
}

#[tokio::test]
async fn a_caldav_server_s_wait_is_read_as_seconds_or_as_a_date() {
    let date = (chrono::Utc::now() + chrono::TimeDelta::seconds(900)).format("%a, %d %b %Y %T GMT");
    for wait in ["900".to_owned(), date.to_string()] {
        let busy = move || {
            std::future::ready((StatusCode::TOO_MANY_REQUESTS, [("retry-after", wait.clone())]))
        };
        let url = serve_to_the_end(Router::new().fallback(busy)).await;
        let calendar = CalDav::new(HostGuard::new(true).unwrap(), url, "ann", "secret".into());
        assert_eq!(calendar.calendars().await, Err(AccountError::Unavailable));
        assert!((800..=900).contains(&calendar.retry_after().unwrap().as_secs()));
    }
}
