//! What is particular to CalDAV: discovery, where the password goes, and other apps' fields.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use axum::{Router, response::Redirect};
use textaide::base::HostGuard;
use textaide::connectors::{
    AccountError,
    caldav::CalDav,
    calendar::{Calendar, Extent},
};

use super::fixtures::{Diary, document, move_to, rename, timed};
use crate::support::{
    radicale::{PASSWORD, Radicale, USER},
    serve_to_the_end,
};

async fn names(
    url: &str,
    password: &str,
    allow_private: bool,
) -> Result<Vec<String>, AccountError> {
    let guard = HostGuard::new(allow_private).unwrap();
    let account = CalDav::new(guard, url.parse().unwrap(), USER, password.into());
    Ok(account.calendars().await?.iter().map(|calendar| calendar.name.clone()).collect())
}

async fn serve(app: Router) -> u16 {
    serve_to_the_end(app).await.port().unwrap()
}

#[tokio::test]
async fn discovery_finds_the_event_calendars_from_any_address_of_the_account() {
    let server = Radicale::start().await;
    server.add_calendar("work", "Work", "VEVENT").await;
    server.add_calendar("chores", "Chores", "VTODO").await;
    let url = &server.url;

    for path in ["", "no/such/page", &format!("{USER}/")] {
        assert_eq!(names(&format!("{url}{path}"), PASSWORD, true).await.unwrap(), ["Home", "Work"]);
    }
    let work = format!("{url}{USER}/work");
    assert_eq!(names(&work, PASSWORD, true).await.unwrap(), ["Work", "Home"]);

    assert_eq!(names(url.as_str(), "wrong", true).await, Err(AccountError::Reconnect));
    let private = names(url.as_str(), PASSWORD, false).await;
    assert!(matches!(private, Err(AccountError::Refused(why)) if why.contains("private")));
}

#[tokio::test]
async fn a_web_page_is_not_taken_for_a_calendar_server() {
    let port = serve(Router::new().fallback(async || "<html><p>Welcome")).await;
    let found = names(&format!("http://127.0.0.1:{port}"), PASSWORD, true).await;
    assert_eq!(found, Err(AccountError::refused("no CalDAV server answers at that address")));
}

#[tokio::test]
async fn the_password_does_not_follow_a_redirect_to_another_site() {
    let reached = Arc::new(AtomicUsize::new(0));
    let count = reached.clone();
    let other =
        serve(Router::new().fallback(async move || _ = count.fetch_add(1, Ordering::SeqCst)));
    let other = format!("http://localhost:{}/", other.await);
    let port = serve(Router::new().fallback(async move || Redirect::temporary(&other))).await;

    let found = names(&format!("http://127.0.0.1:{port}"), PASSWORD, true).await;
    assert_eq!(found, Err(AccountError::refused("the calendar server points to another site")));
    assert_eq!(reached.load(Ordering::SeqCst), 0);
}

#[tokio::test]
async fn an_update_keeps_what_other_apps_wrote_and_a_series_keeps_its_exceptions() {
    let foreign = [
        "X-APPLE-TRAVEL-ADVISORY-BEHAVIOR;X-WHY=late:AUTOMATIC",
        "CATEGORIES:Kids,Sport",
        "TRIGGER:-PT15M",
    ];
    let [custom, categories, trigger] = foreign;
    let series = format!(
        "UID:s\nSUMMARY:Soccer\nDTSTART;TZID=America/New_York:20270302T160000\nDURATION:PT1H
         RRULE:FREQ=WEEKLY;COUNT=5\nEXDATE:20270316T200000Z\n{custom}\n{categories}
         BEGIN:VALARM\nACTION:DISPLAY\nDESCRIPTION:Go\n{trigger}\nEND:VALARM"
    );
    let early = "UID:s\nSUMMARY:Early\nRECURRENCE-ID:20270323T200000Z\nDTSTART:20270323T120000Z\nDURATION:PT1H";
    let server = Radicale::start().await;
    server.put("soccer", &document(&[&series, early])).await;
    let diary = Diary(Box::new(server.client()));

    diary.update("2027-03-30", Extent::Occurrence, rename("Final")).await;
    diary.update("2027-03-09", Extent::Series, move_to(timed("2027-03-09 17:00", 60))).await;
    assert_eq!(
        diary.march().await,
        [
            "03-02 17:00-18:00 Soccer",
            "03-09 17:00-18:00 Soccer",
            "03-23 08:00-09:00 Early",
            "03-30 17:00-18:00 Final"
        ]
    );
    let [stored] = server.documents().try_into().unwrap();
    for line in foreign {
        assert_eq!(stored.matches(line).count(), 2, "{line} is in the series and its final");
    }
}
