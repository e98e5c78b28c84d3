//! No invitation hides the person's own events, however it repeats or however large it is.

use axum::{Router, http::Method};
use serde_json::json;
use textaide::base::HostGuard;
use textaide::connectors::{
    caldav::CalDav,
    calendar::{Calendar, Listing},
};

use super::{
    desk::{Desk, LIST, assert_has},
    fixtures::{days, document},
};
use crate::support::{radicale::Radicale, serve_to_the_end};

const PILLS: &str = "UID:pills\nSUMMARY:Pills\nDTSTART:20270101T230000Z\nRRULE:FREQ=DAILY";

async fn with_daily_pills() -> Desk<Radicale> {
    let desk = Desk::caldav().await;
    desk.server.put("pills", &document(&[PILLS])).await;
    desk
}

fn invitation(uid: &str, lines: &str) -> String {
    let people = "ORGANIZER:mailto:eve@example.net\nATTENDEE:mailto:ann@example.com";
    document(&[&format!("UID:{uid}\nSUMMARY:Spam\n{people}\nDTSTART:20270309T050000Z\n{lines}")])
}

async fn tomorrow(desk: &Desk<Radicale>) -> String {
    desk.call(LIST, json!({"when": "tomorrow"})).await;
    desk.world.ann().heard().concat()
}

#[tokio::test]
async fn invitations_that_repeat_all_day_long_do_not_fill_the_list() {
    let desk = with_daily_pills().await;
    for uid in ["a", "b", "c", "d"] {
        desk.server.put(uid, &invitation(uid, "RRULE:FREQ=HOURLY;COUNT=24")).await;
    }
    let reply = tomorrow(&desk).await;
    assert_has(&reply, "6:00 PM: Pills");
    assert!(!reply.contains("may be missing"), "{reply}");
}

#[tokio::test]
async fn an_invitation_that_cannot_be_read_is_named_in_none_of_its_own_words() {
    let desk = with_daily_pills().await;
    desk.server.put("odd", &invitation("odd", "RRULE:FREQ=MINUTELY;COUNT=9")).await;
    let reply = tomorrow(&desk).await;
    assert_has(&reply, "Pills");
    assert_has(&reply, "I couldn't read the repeats of an entry from 9 Mar 2027.");
}

#[tokio::test]
async fn invitations_that_repeat_on_30_february_hide_nothing() {
    let never = invitation("never", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30");
    let listing = beside_daily_pills(&never, 3).await;
    assert_eq!((titles(&listing), listing.incomplete), (vec!["Pills"; 7], false));
}

#[tokio::test]
async fn invitations_of_many_megabytes_are_skipped() {
    let huge = invitation("huge", &format!("ATTACH:{}", "x".repeat(9 << 20)));
    let listing = beside_daily_pills(&huge, 4).await;
    assert_eq!((titles(&listing), listing.skipped.len()), (vec!["Pills"; 7], 4));
}

fn titles(listing: &Listing) -> Vec<&str> {
    listing.events.iter().map(|event| event.title.as_str()).collect()
}

/// A week from a server that holds so many `copies` of an invitation. Radicale would refuse them.
async fn beside_daily_pills(invitation: &str, copies: usize) -> Listing {
    let event = |name: &str, text: &str| {
        let data = format!("<calendar-data><![CDATA[{text}]]></calendar-data>");
        format!("<response><href>/c/{name}</href>{data}</response>")
    };
    let calendar = "<response><href>/c/</href><resourcetype><calendar/></resourcetype>\
        <current-user-principal><href>/</href></current-user-principal>\
        <calendar-home-set><href>/</href></calendar-home-set></response>";
    let events = event("other", invitation).repeat(copies) + &event("own", &document(&[PILLS]));
    let answer = move |method: Method| async move {
        let responses = if method == "REPORT" { events.as_str() } else { calendar };
        format!("<multistatus>{responses}</multistatus>")
    };
    let url = serve_to_the_end(Router::new().fallback(answer)).await;

    let client = CalDav::new(HostGuard::new(true).unwrap(), url, "ann", "password".into());
    let calendar = &client.calendars().await.unwrap()[0];
    client.list(calendar, &days("2027-03-10", 7)).await.unwrap()
}
