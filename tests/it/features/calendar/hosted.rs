//! CalDAV as iCloud and Nextcloud serve it: several calendars, one of them shared.

use serde_json::json;
use textaide::connectors::calendar::{Extent, NewEvent};

use super::{
    desk::{ADDRESS, CREATE, Desk, LIST, assert_has},
    fixtures::{Diary, days, document, move_to, new_event, timed},
};
use crate::support::radicale::{
    HOME, Radicale,
    hosted::{FAMILY, Host, PREFERRED, WORK},
};

#[tokio::test]
async fn an_event_goes_to_the_default_calendar_and_the_receipt_names_it() {
    for (host, default, name) in [
        (Host::ICloud, Some(HOME), "Home"),
        (Host::ICloud, Some(WORK), "Work"),
        (Host::Nextcloud, Some(WORK), "Work"),
        (Host::ICloud, Some(FAMILY), "Family"),
        (Host::ICloud, None, "Home"),
    ] {
        let desk = Desk::on(Radicale::hosted(host, default)).await;
        let receipt = desk.call(CREATE, json!({"title": "Therapy", "start": "Friday at 3"})).await;
        assert_has(&receipt, &format!("Therapy\nCalendar: {name} (ann@calendar.example)"));
        for calendar in desk.diary.0.calendars().await.unwrap() {
            let listing = desk.diary.0.list(calendar, &days("2027-03-12", 1)).await.unwrap();
            assert_eq!(listing.events.len(), usize::from(calendar.name == name), "{name}");
        }
    }
}

#[tokio::test]
async fn the_receipt_names_the_calendar_only_if_another_could_have_been_meant() {
    let desk = Desk::google().await;
    let therapy = json!({"title": "Therapy", "start": "Friday at 3"});
    desk.server.calendars.lock().unwrap().add(ADDRESS, "holidays", "Holidays", "reader");
    let receipt = desk.call(CREATE, therapy.clone()).await;
    assert!(receipt.contains("Therapy") && !receipt.contains("Calendar:"), "{receipt}");
    desk.server.calendars.lock().unwrap().add(ADDRESS, "work", "Work", "owner");
    assert_has(&desk.call(CREATE, therapy).await, "Calendar: ann@example.com");
}

#[tokio::test]
async fn the_model_is_not_shown_the_events_of_a_calendar_that_the_person_shares() {
    let event = |title: &str| {
        let times = "DTSTART:20270312T150000Z\nDTEND:20270312T160000Z";
        document(&[&format!("UID:{title}\nSUMMARY:{title}\n{times}")])
    };
    for host in [Host::ICloud, Host::Nextcloud] {
        let desk = Desk::on(Radicale::hosted(host, Some(HOME))).await;
        desk.server.put_in(FAMILY, "planted", &event("Planted")).await;
        desk.server.put_in(WORK, "review", &event("Review")).await;
        desk.call(LIST, json!({"when": "Friday", "show": false})).await;
        let told = desk.last_result();
        assert_has(&told, "Review");
        assert_has(&told, "text not read");
        assert!(!told.contains("Planted"), "{told}");
    }
}

#[tokio::test]
async fn an_event_that_takes_no_time_is_still_given_an_end() {
    let server = Radicale::hosted(Host::ICloud, Some(HOME)).await;
    let diary = Diary(Box::new(server.client()));
    let rule = "FREQ=WEEKLY;COUNT=2".parse().ok();
    diary.create(&NewEvent { rule, ..new_event("Pills", timed("2027-03-09 08:00", 0)) }).await;
    diary.update("2027-03-16", Extent::Occurrence, move_to(timed("2027-03-17 09:00", 0))).await;
    assert_eq!(diary.march().await, ["03-09 08:00-08:00 Pills", "03-17 09:00-09:00 Pills"]);
}

#[tokio::test]
async fn guests_are_invited_from_the_preferred_address() {
    let server = Radicale::hosted(Host::ICloud, Some(HOME)).await;
    let diary = Diary(Box::new(server.client()));
    let guests = vec!["jo@example.com".to_owned()];
    diary.create(&NewEvent { guests, ..new_event("Tea", timed("2027-03-09 16:00", 60)) }).await;
    assert_has(&server.documents()[0], &format!("ORGANIZER:mailto:{PREFERRED}"));
    assert!(diary.on("2027-03-09").await.own);
}
