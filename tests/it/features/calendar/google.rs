//! What is particular to Google: paging, scopes, patches and whose events are whose.

use axum::http::Method;
use chrono::Utc;
use serde_json::{Value, json};
use textaide::connectors::{
    AccountError,
    calendar::{Calendar, Edit, Extent, NewEvent},
    google::{Permission as Granted, calendar::GoogleCalendar},
};

use super::fixtures::{Diary, days, new_event, rename, timed};
use crate::support::google::{FakeGoogle, Fault};

const ANN: &str = "ann@example.com";

async fn start() -> (FakeGoogle, Diary) {
    let google = FakeGoogle::start().await;
    let diary = Diary(Box::new(GoogleCalendar::new(google.session(ANN))));
    (google, diary)
}

fn on_the_tenth(id: &str, mut event: Value) -> Value {
    event["id"] = json!(id);
    event["start"] = json!({"dateTime": "2027-03-10T15:00:00Z"});
    event["end"] = json!({"dateTime": "2027-03-10T16:00:00Z"});
    event
}

#[tokio::test]
async fn a_listing_follows_every_page_through_empty_ones_and_rate_limits() {
    let (google, diary) = start().await;
    let rule = "FREQ=DAILY".parse().ok();
    diary.create(&NewEvent { rule, ..new_event("Walk", timed("2027-03-01 07:00", 30)) }).await;
    google.fail_next(Method::GET, "/events", Fault::Reject(403, "rateLimitExceeded"));
    assert_eq!(diary.march().await.len(), 31);
}

#[tokio::test]
async fn a_create_whose_answer_was_lost_is_not_made_again() {
    let (google, diary) = start().await;
    let creation = diary.plan(&new_event("Lunch", timed("2027-03-10 12:00", 60))).await;
    google.fail_next(Method::POST, "/events", Fault::FailAfter);
    assert_eq!(diary.0.apply(&creation, Utc::now()).await, Err(AccountError::OutcomeUnknown));

    // Even when Google does not show the event yet, the id is taken.
    google.fail_next(Method::GET, "/events/", Fault::Reject(404, "notFound"));
    diary.apply(&creation).await;
    assert_eq!(diary.march().await, ["03-10 12:00-13:00 Lunch"]);
}

#[tokio::test]
async fn an_update_keeps_unknown_fields_and_guests_answers_and_tells_the_guests() {
    let (google, diary) = start().await;
    let jo = json!({"email": "jo@example.com", "responseStatus": "accepted", "comment": "late"});
    let event =
        json!({"colorId": "5", "conferenceData": {"conferenceId": "abc"}, "attendees": [jo]});
    google.calendars.lock().unwrap().primary(ANN).put(on_the_tenth("review", event));

    let edit = Edit { add_guests: vec!["lee@example.com".to_owned()], ..rename("Review") };
    diary.update("2027-03-10", Extent::Series, edit).await;

    let [patch] = google.requests(Method::PATCH, "/events/review").try_into().unwrap();
    let sent = json!({"summary": "Review", "attendees": [jo, {"email": "lee@example.com"}]});
    assert_eq!(serde_json::from_str::<Value>(&patch.body).unwrap(), sent);
    assert_eq!(patch.uri.query(), Some("sendUpdates=all"));
}

#[tokio::test]
async fn invitations_shared_calendars_and_events_from_mail_are_not_the_persons_own() {
    let (google, diary) = start().await;
    let eve = json!({"email": "eve@example.net", "self": false});
    let declined = json!([{"email": ANN, "self": true, "responseStatus": "declined"}]);
    {
        let mut calendars = google.calendars.lock().unwrap();
        for (id, event) in [
            ("mine", json!({})),
            ("invited", json!({"organizer": eve, "creator": eve})),
            ("added", json!({"creator": eve})),
            ("flight", json!({"eventType": "fromGmail"})),
            ("open", json!({"guestsCanModify": true})),
            ("declined", json!({"organizer": eve, "attendees": declined})),
        ] {
            calendars.primary(ANN).put(on_the_tenth(id, event));
        }
        let by_ann = json!({"creator": {"email": ANN, "self": false}});
        calendars.add(ANN, "a#club", "Club", "reader").put(on_the_tenth("shared", json!({})));
        calendars.add(ANN, "work", "Work", "owner").put(on_the_tenth("work", by_ann));
    }

    let mut listed = Vec::new();
    for calendar in diary.0.calendars().await.unwrap() {
        listed.extend(diary.0.list(calendar, &days("2027-03-10", 1)).await.unwrap().events);
    }
    assert_eq!(listed.len(), 7);
    let own = listed.iter().filter(|event| event.own).map(|event| event.key.item.as_str());
    assert_eq!(own.collect::<Vec<_>>(), ["mine", "work"]);
}

#[tokio::test]
async fn without_the_list_of_calendars_the_primary_one_still_works() {
    let google = FakeGoogle::start().await;
    let session = google.client().session(google.grant(ANN, &[Granted::Events]).into());
    let account = GoogleCalendar::new(session);
    assert_eq!(account.calendars().await.unwrap().len(), 1);

    let diary = Diary(Box::new(account));
    diary.create(&new_event("Lunch", timed("2027-03-10 12:00", 60))).await;
    assert!(diary.on("2027-03-10").await.own);
}

#[tokio::test]
async fn a_crowded_event_hides_no_other_and_keeps_its_guests_through_a_change() {
    let (google, diary) = start().await;
    let guests: Vec<_> = (0..150).map(|n| json!({"email": format!("g{n}@example.net")})).collect();
    let crowd = on_the_tenth("crowd", json!({"attendees": guests}));
    google.calendars.lock().unwrap().primary(ANN).put(crowd);
    let event = diary.on("2027-03-10").await;
    assert!(event.guests.is_empty(), "Google was asked for every guest");
    let edit = Edit { add_guests: vec!["jo@example.net".into()], ..Edit::default() };
    let revision = diary.0.plan_update(&event, Extent::Series, &edit).await.unwrap();
    diary.0.apply(&revision, Utc::now()).await.unwrap();
    let stored = google.calendars.lock().unwrap().primary(ANN).stored();
    assert_eq!(stored[0]["attendees"].as_array().unwrap().len(), 151);
}

#[tokio::test]
async fn a_page_that_is_too_large_is_read_in_smaller_ones() {
    let (google, diary) = start().await;
    for number in 0..60 {
        let event = on_the_tenth(&format!("event{number}"), json!({"filler": vec![0; 4_500]}));
        google.calendars.lock().unwrap().primary(ANN).put(event);
    }
    let calendar = &diary.0.calendars().await.unwrap()[0];
    let listing = diary.0.list(calendar, &days("2027-03-10", 1)).await.unwrap();
    assert_eq!((listing.events.len(), listing.incomplete), (60, false));
}
