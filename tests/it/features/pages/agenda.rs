//! The agenda page.

use serde_json::json;

use super::{HOSTILE, assert_inert, get, path};
use crate::support::{
    ANN, World,
    browser::{Browser, Screen},
    google::FakeGoogle,
};

const ADDRESS: &str = "ann@example.com";

#[tokio::test]
async fn the_week_shows_events_and_reminders_and_admits_a_calendar_that_it_cannot_read() {
    let google = FakeGoogle::start().await;
    let world = World::with_google(&google).await;
    let ann = world.ann();
    ann.ask("remind me at 5pm to call mom").await;
    ann.ask("remind me every Monday and Thursday at 7pm to go running").await;
    let page = path(&ann.ask("/edit agenda").await);
    assert!(get(&world, &page).await.1.contains("Only reminders are shown"));

    world.connect_google(ANN, &google, ADDRESS).await;
    let put = |event| google.calendars.lock().unwrap().primary(ADDRESS).put(event);
    put(json!({
        "id": "dentist", "summary": "Dentist", "location": "12 Elm Street",
        "start": {"dateTime": "2027-03-08T14:00:00-05:00"},
        "end": {"dateTime": "2027-03-08T14:45:00-05:00"},
    }));
    put(json!({
        "id": "holiday", "summary": "School holiday",
        "start": {"date": "2027-03-10"}, "end": {"date": "2027-03-11"},
    }));
    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&page)).await;
    browser.sees("Dentist").await;
    let days = "return [...document.querySelectorAll('.day')].map((day) =>
        day.nextElementSibling.innerText.replace(/\\s+/g, ' '))";
    let free = "Nothing planned.";
    let monday = "2:00 PM Dentist Until 2:45 PM · 12 Elm Street 5:00 PM call mom Reminder \
                  7:00 PM go running Reminder";
    let (wednesday, thursday) = ("All day School holiday", "7:00 PM go running Reminder");
    assert_eq!(
        browser.run(days).await,
        json!([monday, free, wednesday, thursday, free, free, free])
    );
    browser.review("agenda").await;

    ann.ask(&format!("remind me every 45 minutes to {HOSTILE}")).await;
    let unusable = "update accounts set secret = 'garbled'";
    sqlx::query(unusable).execute(world.pool()).await.unwrap();
    browser.client.refresh().await.unwrap();
    browser.sees("events may be missing").await;
    browser.sees("SECRET_KEY has changed; /connect adds it again").await;
    assert_eq!(browser.text("main").await.matches(HOSTILE).count(), 7, "once a day");
    assert_inert(&browser).await;
}

#[tokio::test]
async fn a_frozen_calendar_does_not_hold_up_the_page() {
    let world = World::with(&[crate::support::accounts::PRIVATE_HOSTS]).await;
    world.ann().ask("remind me at 5pm to call mom").await;
    let server = crate::support::radicale::Radicale::start().await;
    world.connect_caldav(ANN, &server).await;
    let frozen = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let moved = "update accounts set servers = jsonb_set(servers, '{caldav}', to_jsonb($1::text))";
    let url = format!("http://{}/", frozen.local_addr().unwrap());
    sqlx::query(moved).bind(url).execute(world.pool()).await.unwrap();

    let page = path(&world.ann().ask("/edit agenda").await);
    let shown = get(&world, &page).await.1;
    assert!(shown.contains("call mom") && shown.contains("has not answered yet"), "{shown}");
    drop(frozen);
    let shown = get(&world, &format!("{page}?refresh=true")).await.1;
    assert!(shown.contains("ann@calendar.example: the service is not answering"), "{shown}");
}
