//! A create is interrupted, and there is still one event.

use reqwest::Method;
use serde_json::json;

use super::desk::{ADDRESS, CREATE, Desk, assert_has};
use crate::support::{
    ANN, World,
    accounts::PRIVATE_HOSTS,
    google::{FakeGoogle, Fault},
    model::Gate,
    radicale::Radicale,
    scripts::{call_then_done, hands_to, one_call},
    until,
};

#[tokio::test]
async fn a_create_whose_answer_is_lost_is_not_made_twice() {
    let desk = Desk::google().await;
    desk.server.fail_next(Method::POST, "/events", Fault::FailAfter);
    let receipt = desk.call(CREATE, json!({"title": "Lunch", "start": "Friday at 1"})).await;
    assert_has(&receipt, "Event added for");
    assert_eq!(desk.diary.march().await, ["03-12 13:00-14:00 Lunch"]);
}

#[tokio::test]
async fn killed_around_a_create_there_is_one_event_and_one_receipt() {
    let google = FakeGoogle::start().await;
    let env = google.env();
    let settings: Vec<_> = env.iter().map(|(name, value)| (*name, value.as_str())).collect();
    let world = World::unstarted(&settings).await;
    world.connect_google(ANN, &google, ADDRESS).await;
    let stored = || google.calendars.lock().unwrap().primary(ADDRESS).stored().len();
    let inserts = || google.requests(Method::POST, "/events").len();

    let mut process = world.spawn().await;
    for (done, fault) in [Fault::Hang, Fault::HangAfter].into_iter().enumerate() {
        let lunch = json!({"title": "Lunch", "start": format!("in {} days at noon", done + 2)});
        world.model.script(one_call("calendar-agent", CREATE, lunch));
        google.fail_next(Method::POST, "/events", fault);
        let before = inserts();
        world.ann().via(&process).text("about my diary").await;
        let served = usize::from(matches!(fault, Fault::HangAfter));
        until("Google has the request", async || inserts() > before && stored() == done + served)
            .await;
        process.kill();

        process = world.spawn().await;
        world.settle().await;
        assert_eq!(stored(), done + 1);
        assert_eq!(world.ann().heard_with("Event added for").len(), done + 1);
    }
}

#[tokio::test]
async fn killed_between_a_caldav_create_and_its_record_there_is_one_event() {
    let settings = [PRIVATE_HOSTS];
    let (radicale, world) = tokio::join!(Radicale::start(), World::unstarted(&settings));
    world.connect_caldav(ANN, &radicale).await;
    let lunch = json!({"title": "Lunch", "start": "in 2 days at noon"});
    let gate = Gate::new();
    let held = gate.clone();
    world.model.script(hands_to("calendar-agent", move |seen| {
        call_then_done(seen, CREATE, lunch.clone()).after(&held)
    }));
    let process = world.spawn().await;
    world.ann().via(&process).begin("about my diary").await;
    gate.reached_by(1).await;
    let mut blocker = world.pool().begin().await.unwrap();
    sqlx::query("lock table changes").execute(&mut *blocker).await.unwrap();
    gate.open();
    until("the event is stored", async || radicale.documents().len() == 1).await;
    process.kill();
    blocker.rollback().await.unwrap();

    let _resumed = world.spawn().await;
    world.settle().await;
    assert_eq!(radicale.documents().len(), 1);
    assert_eq!(world.ann().heard_with("Event added for").len(), 1);
}

#[tokio::test]
async fn a_create_whose_outcome_stays_unknown_says_so_and_is_not_left_to_the_model_to_repeat() {
    let desk = Desk::google().await;
    for _ in 0..10 {
        desk.server.fail_next(Method::POST, "/events", Fault::Reject(500, "backendError"));
    }
    let reply = desk.call(CREATE, json!({"title": "Lunch", "start": "Friday at 1"})).await;
    assert_has(&reply, "did not say whether this went through");
    assert!(!reply.contains("Event added") && !reply.contains("Nothing was changed"), "{reply}");
    assert!(!desk.world.model.requests().pop().unwrap().tool_results()[0].is_error);
}
