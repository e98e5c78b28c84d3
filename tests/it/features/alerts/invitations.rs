//! Alerts for events that outsiders wrote: their links, their number and their hours.

use serde_json::{Value, json};
use textaide::connectors::calendar::{CalendarInfo, Expansion};

use super::{
    events::before_each,
    polls::{alerts, go_to},
};
use crate::{
    features::calendar::{
        answering::ANSWER,
        desk::{ADDRESS, Desk, assert_has},
        fixtures::{at, days, document, new_event, timed},
    },
    support::google::FakeGoogle,
};

fn invite(desk: &Desk<FakeGoogle>, id: &str, start: &str, mut event: Value) {
    let eve = json!({"email": "eve@example.net", "self": false});
    let start = at(&format!("2027-{start}"));
    (event["id"], event["summary"]) = (json!(id), json!(id));
    (event["organizer"], event["creator"]) = (eve.clone(), eve);
    event["start"] = json!({"dateTime": start});
    event["end"] = json!({"dateTime": start + chrono::TimeDelta::minutes(30)});
    desk.server.calendars.lock().unwrap().primary(ADDRESS).put(event);
}

#[tokio::test]
async fn only_a_link_to_a_known_call_service_stays_clickable() {
    let desk = Desk::google().await;
    let video = |uri| json!({"entryPoints": [{"entryPointType": "video", "uri": uri}]});
    let notes = "<a href=\"https://evil.example/a\">Agenda</a> \
                 <a href=\"https://us02web.zoom.us/j/1?pwd=a_b_c&amp;x=1\">Join</a>";
    let cases = [
        (
            json!({"hangoutLink": "https://meet.google.com/abc-d"}),
            "Join: https://meet.google.com/abc-d",
        ),
        (json!({"description": notes}), "Join: https://us02web.zoom.us/j/1?pwd=a_b_c&x=1"),
        (json!({"location": "https://zoom.us/j/2"}), "(https://zoom.us/j/2)"),
        (
            json!({"conferenceData": video("https://evilzoom.us/j")}),
            "Join: https[:]//evilzoom[.]us/j",
        ),
        (
            json!({"location": "https://zoom.us.evil.example"}),
            "(https[:]//zoom[.]us[.]evil[.]example)",
        ),
    ];
    for (number, (event, _)) in cases.iter().enumerate() {
        invite(&desk, &format!("case{number}"), "03-08 11:00", event.clone());
    }
    before_each(&desk, 5).await;
    go_to(&desk.world, "03-08 10:55").await;
    for (number, (_, ending)) in cases.iter().enumerate() {
        let [alert] = desk.world.ann().heard_with(&format!("case{number}")).try_into().unwrap();
        assert!(alert.ends_with(ending), "{alert}");
    }
    let marked = "select count(*) from messages where body like 'Starts%' and untrusted";
    assert_eq!(desk.world.count(marked).await, 5);
}

#[tokio::test]
async fn an_invitation_waits_for_the_end_of_quiet_hours_and_an_own_event_does_not() {
    let desk = Desk::google().await;
    invite(&desk, "night", "03-09 05:00", json!({}));
    invite(&desk, "early", "03-09 07:15", json!({}));
    desk.diary.create(&new_event("Flight", timed("2027-03-09 05:00", 60))).await;
    before_each(&desk, 30).await;
    go_to(&desk.world, "03-09 04:30").await;
    go_to(&desk.world, "03-09 06:45").await;
    assert_eq!(alerts(&desk.world).len(), 1);
    go_to(&desk.world, "03-09 07:00").await;
    let [flight, early] = alerts(&desk.world).try_into().unwrap();
    assert_has(&flight, "Flight");
    assert_eq!(early, "Starts in 15 minutes:\nTue 9 Mar, 7:15 AM to 7:45 AM: early");
}

#[tokio::test]
async fn invitations_cannot_flood_a_phone_or_crowd_out_an_own_event() {
    let desk = Desk::google().await;
    before_each(&desk, 300).await;
    for moves in 1..=7 {
        invite(&desk, "restless", &format!("03-08 15:0{moves}"), json!({}));
        go_to(&desk.world, &format!("03-08 10:{:02}", moves * 5)).await;
    }
    assert_eq!(alerts(&desk.world).len(), 6);

    for number in 0..60 {
        invite(&desk, &format!("spam{number}"), "03-08 16:00", json!({}));
    }
    desk.diary.create(&new_event("Dentist", timed("2027-03-08 17:00", 60))).await;
    go_to(&desk.world, "03-08 11:00").await;
    go_to(&desk.world, "03-08 12:00").await;
    let heard = |words| desk.world.ann().heard_with(words).len();
    assert_eq!((heard("spam"), heard("which is the limit"), heard("Dentist")), (44, 1, 1));
}

#[tokio::test]
async fn what_the_person_accepted_or_made_does_not_wait_for_quiet_hours() {
    let desk = Desk::google().await;
    let me = json!({"email": ADDRESS, "self": true, "responseStatus": "accepted"});
    let accepted = json!({"attendees": [me], "location": "https://evil.example"});
    invite(&desk, "accepted", "03-09 05:00", accepted);
    desk.server.calendars.lock().unwrap().add(ADDRESS, "family", "Family", "writer").put(json!({
        "id": "ferry", "summary": "Ferry", "creator": {"email": ADDRESS, "self": false},
        "start": {"dateTime": at("2027-03-09 05:00")}, "end": {"dateTime": at("2027-03-09 06:00")},
    }));
    before_each(&desk, 30).await;
    go_to(&desk.world, "03-09 04:30").await;
    assert_eq!(alerts(&desk.world).len(), 2);
    assert_has(&desk.world.ann().heard_with("accepted")[0], "https[:]//evil[.]example");
}

#[test]
fn a_caldav_event_is_chosen_only_if_no_sender_can_have_written_it() {
    let addresses = [ADDRESS.to_owned()];
    let window = days("2027-03-09", 1);
    let organised = format!("ORGANIZER:mailto:{ADDRESS}\nATTENDEE:mailto:jo@example.net");
    let accepted = format!("ATTENDEE;PARTSTAT=ACCEPTED:mailto:{ADDRESS}");
    for (borrowed, lines, chosen) in [
        (false, organised.clone(), true),
        (false, "SUMMARY:Gym".to_owned(), true),
        (false, format!("{organised}\n{accepted}"), false),
        (false, format!("ORGANIZER:mailto:eve@example.net\n{accepted}"), false),
        (true, organised.clone(), false),
        (true, "SUMMARY:Gym".to_owned(), false),
    ] {
        let calendar = CalendarInfo {
            id: "c".into(),
            name: "C".into(),
            writable: true,
            owned: false,
            borrowed,
        };
        let event = format!("UID:a\nDTSTART:20270309T160000Z\nDTEND:20270309T170000Z\n{lines}");
        let mut expansion = Expansion::new(&calendar, &addresses, &window);
        expansion.add("a.ics", &document(&[event.as_str()]));
        assert_eq!(expansion.finish().events[0].chosen, chosen, "{borrowed} {lines}");
    }
}

#[tokio::test]
async fn on_caldav_only_an_acceptance_by_text_wakes_and_only_at_the_time_agreed_to() {
    let desk = Desk::caldav().await;
    let invite = async |name: &str, start: &str, answer: &str| {
        let event = format!(
            "UID:{name}\nDTSTAMP:20270301T000000Z\nSUMMARY:{name}\nDURATION:PT30M\n\
             DTSTART;TZID=America/New_York:2027{start}00\nORGANIZER:mailto:eve@example.net\n\
             ATTENDEE;PARTSTAT={answer}:mailto:{ADDRESS}"
        );
        desk.server.put(name, &document(&[event.as_str()])).await;
    };
    for (name, start, day) in
        [("Ferry", "0309T0500", "9 March"), ("Moved", "0310T1500", "10 March")]
    {
        invite(name, start, "NEEDS-ACTION").await;
        let question = desk.call_on(day, ANSWER, json!({"answer": "accept"})).await;
        assert_has(&desk.approve(&question).await, "Accepted the invitation");
    }
    invite("Moved", "0309T0500", "ACCEPTED").await;
    invite("Forged", "0309T0500", "ACCEPTED").await;
    before_each(&desk, 30).await;
    go_to(&desk.world, "03-09 04:30").await;
    let [alert] = alerts(&desk.world).try_into().unwrap();
    assert_has(&alert, "Ferry");
}

#[tokio::test]
async fn accepted_events_have_a_limit_of_their_own() {
    let desk = Desk::google().await;
    before_each(&desk, 300).await;
    let me = json!({"email": ADDRESS, "self": true, "responseStatus": "accepted"});
    for number in 0..103 {
        invite(&desk, &format!("agreed{number}"), "03-08 16:00", json!({"attendees": [me]}));
    }
    invite(&desk, "unanswered", "03-08 17:00", json!({}));
    desk.diary.create(&new_event("Dentist", timed("2027-03-08 17:00", 60))).await;
    go_to(&desk.world, "03-08 11:00").await;
    go_to(&desk.world, "03-08 12:00").await;
    let heard = ["agreed", "which is the limit", "unanswered", "Dentist"]
        .map(|words| desk.world.ann().heard_with(words).len());
    assert_eq!(heard, [100, 1, 1, 1]);
}
