//! A request that lacks an account gets one link, and carries on once the account is connected.

use axum::http::Method;
use chrono::TimeDelta;
use serde_json::json;
use textaide::connectors::google::Permission;

use super::{
    provider::{at, mail},
    steps::*,
};
use crate::support::{
    ANN, World,
    google::FakeGoogle,
    mail_servers::ADDRESS,
    model::{Role, Say},
    scripts::{approval_code, call_then_done, hands_to},
};

async fn start() -> (FakeGoogle, World) {
    let google = FakeGoogle::start().await;
    google.consent_as(ADDRESS, &Permission::ALL);
    let raw = mail("jo@example.org", "Lunch", "Noon?");
    google.file_mail(ADDRESS, raw.as_bytes(), at("2027-03-08T14:00:00Z"), &["INBOX"]);
    let world = World::with_google(&google).await;
    world.model.script(hands_to("email-agent", |seen| match seen.tool_results().first() {
        None => Say::calls([("get_emails", json!({})), ("get_emails", json!({"query": "jo"}))]),
        Some(result) if result.is_error => Say::text("Sign in at https://made-up.example"),
        Some(result) => Say::text(format!("You have: {}", subjects(&emails(result)).concat())),
    }));
    (google, world)
}

#[tokio::test]
async fn with_no_account_the_answer_is_a_link_and_the_request_resumes_once() {
    let (_google, world) = start().await;
    world.ann().ask("any mail?").await;
    let answer = world.ann().ask("any mail, I said?").await;
    assert!(answer.starts_with("I can't read your mail yet. Connect it here"), "{answer}");
    assert!(!answer.contains("made-up"));

    through_google(&world, &link_in(&answer)).await;
    assert_eq!(world.ann().heard().pop().unwrap(), "You have: Lunch");
    through_google(&world, &new_link(&world).await).await;
    assert_eq!(world.ann().heard_with("You have").len(), 1);
}

#[tokio::test]
async fn invalid_grant_brings_one_link_and_no_retries_and_the_request_resumes() {
    let (google, mut world) = start().await;
    world.connect_google(ANN, &google, ADDRESS).await;
    google.revoke(ADDRESS);
    let answer = world.ann().ask("any mail?").await;
    assert!(answer.starts_with("ann@example.com no longer lets me in."), "{answer}");
    assert_eq!(world.ann().heard_with("/connect/").len(), 1);

    world.restart().await;
    let answer = world.ann().ask("any mail?").await;
    assert_eq!(google.requests(Method::POST, "/token").len(), 1);
    through_google(&world, &link_in(&answer)).await;
    assert_eq!(world.ann().heard_with("You have"), ["You have: Lunch"]);
    assert_eq!(world.count("select count(*) from accounts where not needs_reconnect").await, 1);
}

#[tokio::test]
async fn a_request_is_not_resumed_after_a_day_or_by_an_account_that_cannot_serve_it() {
    let (google, world) = start().await;
    let link = link_in(&world.ann().ask("any mail?").await);
    world.model.take_requests();
    google.consent_as(ADDRESS, &[Permission::Events, Permission::CalendarList]);
    assert_eq!(through_google(&world, &link).await.0, 200);

    world.advance(TimeDelta::hours(25)).await;
    google.consent_as(ADDRESS, &Permission::ALL);
    assert_eq!(through_google(&world, &new_link(&world).await).await.0, 200);
    assert!(world.model.requests().is_empty());
}

#[tokio::test]
async fn a_step_that_changed_something_is_not_resumed() {
    let (_google, world) = start().await;
    world.model.script(|seen| {
        let steps = [("scheduler-agent", "oven at 5", &[][..]), ("email-agent", "any mail?", &[])];
        let wants_oven = seen.text().rsplit("New text:").next().unwrap().contains("oven");
        match seen.role() {
            Role::Classifier => Say::work("On it."),
            Role::Planner => Say::plan(&steps[usize::from(!wants_oven)..]),
            Role::Specialist if seen.has_tool("get_emails") => {
                call_then_done(seen, "get_emails", json!({}))
            }
            Role::Specialist => {
                let reminder = json!({"schedule": "at 5", "text": "oven"});
                call_then_done(seen, "create_scheduled_job", reminder)
            }
            Role::Writer => Say::text("Done."),
        }
    });
    let answer = world.ann().ask("any mail? and I need the oven on at 5").await;
    assert!(answer.contains("Reminder set for"), "{answer}");

    through_google(&world, &link_in(&answer)).await;
    assert_eq!(subjects(&emails(&last_result(&world))), ["Lunch"]);
    assert_eq!(world.ann().heard_with("Reminder set for").len(), 1);
    assert_eq!(world.count("select count(*) from reminders").await, 1);
}

#[tokio::test]
async fn an_approved_mail_goes_once_the_account_is_connected_again() {
    let (google, world) = start().await;
    world.connect_google(ANN, &google, ADDRESS).await;
    let letter = json!({"to": ["jo@example.org"], "subject": "Hi", "body": "Hello"});
    let (question, _) = using(&world, "send_email", letter).await;
    google.revoke(ADDRESS);
    let answer = world.ann().ask(&format!("OK {}", approval_code(&question))).await;
    let sends = || google.requests(Method::POST, "/messages/send").len();
    assert_eq!(sends(), 0);

    through_google(&world, &link_in(&answer)).await;
    assert_eq!(world.ann().heard().pop().unwrap(), "Mail sent to jo@example.org: Hi");
    assert_eq!(sends(), 1);
}
