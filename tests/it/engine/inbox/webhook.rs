//! What the Twilio webhook accepts and what it turns away.

use std::process::Command;

use chrono::TimeDelta;
use futures::future::join_all;

use super::*;
use crate::support::{
    ANN, BOB, Database, NO_MODEL, World,
    model::{Role, Say},
    scripts::{call_then_done, one_call},
    twilio::{AUTH_TOKEN, Fields, sign},
    until,
};

const ANYTHING_STORED: &str =
    "select (select count(*) from people) + (select count(*) from messages)";

async fn post(world: &World, signature: &str, fields: &Fields) -> reqwest::Response {
    let request =
        world.http.post(world.url("/webhook/sms")).header("X-Twilio-Signature", signature);
    request.form(fields).send().await.unwrap()
}

#[tokio::test]
async fn a_text_signed_by_the_official_sdk_is_planned_stored_answered_and_fired() {
    let world = World::start().await;
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::work("One moment."),
        Role::Planner => Say::plan(&[("scheduler-agent", "Set the dentist reminder", &[])]),
        _ => call_then_done(seen, "create_scheduled_job", dentist_arguments()),
    });
    let fields = world.twilio.receive(ANN, DENTIST_REQUEST);
    let program = "import json, sys; from twilio.request_validator import RequestValidator as V; \
                   print(V(sys.argv[1]).compute_signature(sys.argv[2], dict(json.loads(sys.argv[3]))))";
    let signed = Command::new(std::env::var("TEST_PYTHON").unwrap_or("python3".into()))
        .args(["-c", program, AUTH_TOKEN, &world.url("/webhook/sms"), &json!(fields).to_string()])
        .output()
        .unwrap();
    assert!(signed.status.success(), "{}", String::from_utf8_lossy(&signed.stderr));

    let response = post(&world, String::from_utf8(signed.stdout).unwrap().trim(), &fields).await;
    assert!(response.headers()["content-type"].to_str().unwrap().starts_with("text/xml"));
    assert!(response.headers().contains_key("x-request-id"));
    assert!(response.text().await.unwrap().contains(DENTIST_RECEIPT));
    world.settle().await;
    assert_eq!(world.twilio.sent().len(), 0);

    world.model.take_requests();
    world.advance(TimeDelta::hours(30)).await;
    // The fake never saw the first reply, so that may be sent again at any moment.
    assert_eq!(world.ann().heard_with("Reminder:"), ["Reminder: call the dentist"]);
    assert_eq!(world.model.requests().len(), 0);
}

#[tokio::test]
async fn bad_requests_are_refused_and_store_nothing() {
    let world = World::start().await;
    let url = world.url("/webhook/sms");
    let fields = world.twilio.receive(ANN, "hi");
    let without_sid: Fields = fields.iter().filter(|it| !it.0.ends_with("Sid")).cloned().collect();
    let huge = world.twilio.receive(ANN, &"a".repeat(70_000));

    assert_eq!(post(&world, "AAAA", &fields).await.status(), 403);
    assert_eq!(world.http.post(&url).form(&fields).send().await.unwrap().status(), 403);
    assert_eq!(post(&world, &sign(&url, &without_sid), &without_sid).await.status(), 400);
    assert_eq!(post(&world, &sign(&url, &huge), &huge).await.status(), 413);
    assert_eq!(world.http.post(&url).body(&b"Body=\xff"[..]).send().await.unwrap().status(), 400);
    assert_eq!(world.count(ANYTHING_STORED).await, 0);
}

#[tokio::test]
async fn without_an_auth_token_no_signature_is_good() {
    let unset =
        ["TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN", "TWILIO_PHONE_NUMBER", "TWILIO_BASE_URL"];
    let world = World::with(&unset.map(|name| (name, ""))).await;
    let response = world.ann().post("/webhook/sms", &world.twilio.receive(ANN, "hi")).await;
    assert_eq!(response.status(), 403);
}

#[tokio::test]
async fn a_signature_for_the_public_url_holds_behind_a_proxy() {
    let world = World::unstarted(&[("PUBLIC_URL", "https://bot.example")]).await;
    let service = world.spawn().await;
    let send = async |signed_for: &str, signed: &Fields, sent: &Fields| {
        let request = world.http.post(format!("{}/webhook/sms", service.url));
        let request = request.header("X-Twilio-Signature", sign(signed_for, signed));
        request.form(sent).send().await.unwrap().status()
    };
    for url in ["https://bot.example/webhook/sms", "https://bot.example:443/webhook/sms"] {
        let fields = world.twilio.receive(ANN, "my private words");
        assert_eq!(send(url, &fields, &fields).await, 200);
    }

    let [signed, altered] = ["pay 5", "pay 500"].map(|body| world.twilio.receive(ANN, body));
    assert_eq!(send("https://bot.example/webhook/sms", &signed, &altered).await, 403);
    let log = service.log();
    assert!(log.contains("https://bot.example/webhook/sms"), "{log}");
    assert!(!log.contains("private words") && !log.contains(AUTH_TOKEN), "{log}");
}

#[tokio::test]
async fn a_stranger_gets_empty_twiml_and_costs_nothing() {
    let world = World::with(&[("ALLOWED_SENDERS", ANN)]).await;
    assert_eq!(world.phone(BOB).text("hi").await, "");
    assert_eq!(world.count(ANYTHING_STORED).await, 0);
    assert_eq!(world.model.requests().len(), 0);
    assert!(world.phone(&format!("whatsapp:{ANN}")).text("hi").await.contains("Hello."));
}

#[tokio::test]
async fn odd_texts_do_no_harm() {
    let world = World::with(&NO_MODEL).await;
    let ann = world.ann();
    assert!(ann.text("").await.contains("empty"));
    assert!(ann.text("\0 \0").await.contains("empty"));
    assert!(ann.text("hi\0").await.contains("ANTHROPIC_API_KEY"));
    let markup = "check </Message><b> & '); drop table runs; -- *now*";
    let receipt = ann.text(&format!("remind me in 5 minutes to {markup}")).await;
    assert!(receipt.contains(&format!("Mon 8 Mar, 10:05 AM: {markup}")), "{receipt}");
}

#[tokio::test]
async fn with_postgres_down_it_answers_503_and_then_recovers() {
    let world = World::with(&NO_MODEL).await;
    let status = async |path| world.http.get(world.url(path)).send().await.unwrap().status();
    let fields = world.twilio.receive(ANN, "remind me in 5 minutes to stretch");

    world.database.set_reachable(false).await;
    assert_eq!(world.ann().post("/webhook/sms", &fields).await.status(), 503);
    assert_eq!((status("/health").await.as_u16(), status("/ready").await.as_u16()), (200, 503));

    world.database.set_reachable(true).await;
    until("it is ready", async || status("/ready").await == 200).await;
    assert!(world.ann().deliver(&fields).await.contains("Reminder set"));
    world.advance(TimeDelta::minutes(5)).await;
    assert_eq!(world.ann().heard_with("Reminder: stretch").len(), 1);
}

#[tokio::test]
async fn one_text_ten_times_over_two_copies_makes_one_run_one_effect_and_one_answer() {
    let empty = Database::empty().await;
    let mut world = World::unstarted(&[("DATABASE_URL", &empty.url)]).await;
    world.database = empty;
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", dentist_arguments()));
    let copies: [_; 2] = tokio::join!(world.spawn(), world.spawn()).into();

    let fields = world.twilio.receive(ANN, DENTIST_REQUEST);
    let phones: Vec<_> = copies.iter().cycle().take(10).map(|it| world.ann().via(it)).collect();
    join_all(phones.iter().map(|phone| phone.deliver(&fields))).await;
    world.settle().await;

    assert_eq!(world.count("select count(*) from runs").await, 1);
    assert_eq!(world.count("select count(*) from reminders").await, 1);
    assert_eq!(world.count("select count(*) from outbox where body like 'Reminder set%'").await, 1);
    assert_eq!(world.model.requests().len(), 3);
}

#[tokio::test]
async fn a_redelivery_gets_the_same_reply_again() {
    let world = World::start().await;
    let fields = world.twilio.receive(ANN, "remind me in 5 minutes to stretch");
    let reply = world.ann().deliver(&fields).await;
    assert!(reply.contains("Reminder set"));
    assert_eq!(world.ann().deliver(&fields).await, reply);
    assert_eq!(world.count("select count(*) from reminders").await, 1);
}
