//! Links, the trip to Google, and disconnecting.

use axum::http::Method;
use chrono::TimeDelta;
use reqwest::{header::LOCATION, redirect::Policy};
use serde_json::json;
use textaide::connectors::google::Permission;

use crate::features::mail::steps::*;
use crate::support::{
    ANN, BOB, World,
    browser::{Browser, Screen},
    google::FakeGoogle,
    mail_servers::ADDRESS,
    until,
};

const ACCOUNTS: &str = "select count(*) from accounts";

async fn start() -> (FakeGoogle, World) {
    let google = FakeGoogle::start().await;
    google.consent_as(ADDRESS, &Permission::ALL);
    let world = World::with_google(&google).await;
    (google, world)
}

async fn redirect_from(url: &str) -> String {
    let http = reqwest::Client::builder().no_proxy().redirect(Policy::none()).build().unwrap();
    http.get(url).send().await.unwrap().headers()[LOCATION].to_str().unwrap().to_owned()
}

#[tokio::test]
async fn in_a_browser_a_refusal_can_be_retried_and_the_link_then_closes() {
    let google = FakeGoogle::start().await;
    let world = World::with_google(&google).await;
    let (link, browser) = (new_link(&world).await, Browser::start(Screen::Phone).await);
    browser.open(&link).await;
    browser.sees("the phone ending 0101").await;
    browser.review("connect-choice").await;

    browser.click("#google").await;
    browser.sees("Google did not give me access").await;
    browser.review("connect-denied").await;
    google.consent_as(ADDRESS, &Permission::ALL);
    browser.click("#retry").await;
    browser.click("#google").await;
    browser.sees("I can now use ann@example.com for mail and calendar.").await;
    browser.review("connect-done").await;
    world.settle().await;
    assert_eq!(world.ann().heard_with("Connected ann@example.com (mail and calendar).").len(), 1);

    browser.open(&link).await;
    browser.sees("This link has closed").await;
    browser.review("connect-closed").await;

    google.revoke(ADDRESS);
    browser.open(&link_in(&using(&world, "get_emails", json!({})).await.0)).await;
    browser.sees("Signed out").await;
    browser.review("connect-again").await;
}

#[tokio::test]
async fn a_link_survives_previews_and_not_its_hour() {
    let (_google, world) = start().await;
    let link = new_link(&world).await;
    for _ in 0..3 {
        let preview = world.http.get(&link).send().await.unwrap();
        assert_eq!(preview.status(), 200);
        assert_eq!(preview.headers()["cache-control"], "no-store");
    }
    let consent = redirect_from(&format!("{link}?with=google")).await;
    world.advance(TimeDelta::minutes(61)).await;

    let never_made = [world.url("/connect/AAAAAAAAAAAAAAAAAAAAAA"), world.url("/connect/%00")];
    for url in [link, consent].iter().chain(&never_made) {
        assert_eq!(page(world.http.get(url)).await.0, 404, "{url}");
    }
    assert_eq!(world.count(ACCOUNTS).await, 0);
}

#[tokio::test]
async fn a_code_counts_only_with_its_own_state_and_only_once() {
    let (google, world) = start().await;
    let callback_of = async |link: String| {
        redirect_from(&redirect_from(&format!("{link}?with=google")).await).await
    };
    let anns = callback_of(new_link(&world).await).await;
    let bobs = callback_of(link_in(&world.phone(BOB).ask("/connect").await)).await;
    let (anns_code, _) = anns.split_once("&state=").unwrap();
    let (_, bobs_state) = bobs.split_once("&state=").unwrap();

    for url in [anns_code.to_owned(), format!("{anns_code}&state=guess")] {
        assert_eq!(page(world.http.get(url)).await.0, 404);
    }
    assert!(google.requests(Method::POST, "/token").is_empty());
    let crossed = format!("{anns_code}&state={bobs_state}");
    assert_eq!(page(world.http.get(crossed)).await.0, 422, "Bob's verifier does not fit");
    assert_eq!(page(world.http.get(&bobs)).await.0, 404, "his state is used up");
    assert_eq!(world.count(ACCOUNTS).await, 0);
}

#[tokio::test]
async fn the_token_is_sealed_and_is_refreshed_only_when_it_runs_out() {
    let (google, world) = start().await;
    through_google(&world, &new_link(&world).await).await;
    let token = google.refresh_tokens().pop().unwrap();
    let stored = "select encode(secret, 'escape') || servers::text from accounts";
    assert!(!world.column(stored).await[0].contains(&token));

    found(&world, json!({})).await;
    let refreshes = || google.requests(Method::POST, "/token").len();
    let before = refreshes();
    found(&world, json!({})).await;
    assert_eq!(refreshes(), before);
    google.expire_access_tokens();
    found(&world, json!({})).await;
    assert_eq!(refreshes(), before + 1);
}

#[tokio::test]
async fn an_account_serves_only_what_was_left_ticked() {
    let (google, world) = start().await;
    let link = new_link(&world).await;
    google.consent_as(ADDRESS, &[Permission::CalendarList]);
    assert!(through_google(&world, &link).await.1.contains("neither mail nor calendar"));

    for scopes in [&[Permission::Events][..], &[Permission::Events, Permission::CalendarList]] {
        google.consent_as(ADDRESS, scopes);
        let (_, done) = through_google(&world, &new_link(&world).await).await;
        assert!(done.contains("ann@example.com for calendar."), "{done}");
    }
    let (answer, _) = using(&world, "get_emails", json!({})).await;
    google.consent_as(ADDRESS, &[Permission::ReadMail]);
    assert!(through_google(&world, &link_in(&answer)).await.1.contains("for reading mail."));

    let letter = json!({"to": ["jo@example.org"], "subject": "Hi", "body": "Hello"});
    let (answer, _) = using(&world, "send_email", letter).await;
    assert!(answer.starts_with("I can't send mail for you yet."), "{answer}");
    assert_eq!(world.count(ACCOUNTS).await, 2, "the calendar is still connected");
}

#[tokio::test]
async fn disconnecting_erases_the_named_account_and_hands_its_grant_back() {
    let (google, world) = start().await;
    for address in [ADDRESS, "ann@work.example", "family@example.com"] {
        world.connect_google(ANN, &google, address).await;
    }
    world.connect_google(BOB, &google, "family@example.com").await;
    let ann = world.ann();
    assert!(ann.ask("/connect").await.contains("2. ann@work.example (mail and calendar)"));
    for unclear in ["/disconnect", "/disconnect 9", "/disconnect jo@example.org"] {
        assert!(ann.ask(unclear).await.contains("Which one?"));
    }

    assert_eq!(ann.ask("/disconnect 3").await, "Disconnected family@example.com.");
    assert_eq!(ann.ask("/disconnect Ann@Work.example").await, "Disconnected ann@work.example.");
    assert_eq!(ann.ask("/disconnect").await, "Disconnected ann@example.com.");
    until("two grants are revoked", async || google.refresh_tokens().len() == 2).await;
    assert_eq!(google.requests(Method::POST, "/revoke").len(), 2, "Bob still needs the third");
    assert_eq!(world.column("select address from accounts").await, ["family@example.com"]);
    assert_eq!(ann.ask("/disconnect all").await, "No account is connected.");
    assert!(world.model.requests().is_empty());
}

#[tokio::test]
async fn an_eleventh_account_is_refused() {
    let (google, world) = start().await;
    for number in 0..10 {
        world.connect_google(ANN, &google, &format!("ann{number}@example.com")).await;
    }
    let (status, text) = through_google(&world, &new_link(&world).await).await;
    assert!(status == 422 && text.contains("at most 10 accounts"), "{text}");
    assert_eq!(world.count(ACCOUNTS).await, 10);
}

#[tokio::test]
async fn a_wrong_key_is_reported_and_the_right_one_brings_the_account_back() {
    let (google, mut world) = start().await;
    world.connect_google(ANN, &google, ADDRESS).await;
    world.settings.insert("SECRET_KEY".into(), "another-key-".repeat(4));
    world.restart().await;
    assert!(using(&world, "get_emails", json!({})).await.1.content.contains("SECRET_KEY"));
    world.settings.remove("SECRET_KEY");
    world.restart().await;
    assert!(!using(&world, "get_emails", json!({})).await.1.is_error);
}
