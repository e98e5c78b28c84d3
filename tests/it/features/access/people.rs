//! Inviting, limiting, blocking and erasing people.

use chrono::TimeDelta;
use reqwest::Method;

use crate::http::*;
use crate::support::{ANN, BOB};

#[tokio::test]
async fn an_invited_person_may_text_until_limited_or_blocked() {
    let world = World::with(&[("ALLOWED_SENDERS", "")]).await;
    let (api, ann) = (Api(&world), world.ann());
    world.model.script(two_steps);
    assert_eq!(ann.text("hi").await, "");

    let invitation = json!({"address": "+1 (212) 555-0101", "name": "Ann", "zone": "Paris"});
    let (status, person) = api.call("POST /people", invitation.clone()).await;
    assert_eq!((status, &person["zone"]), (201, &json!("Europe/Paris")));
    assert_eq!(api.status("POST /people", invitation).await, 200);
    assert!(ann.ask("hi").await.contains("Hello!"));

    api.ok("PATCH /people/1", json!({"rate_limit": 1, "daily_budget_usd": 0.5})).await;
    ann.ask("hi").await;
    assert_eq!(ann.text("hi").await, "", "it waits its turn");
    assert!(ann.ask("/cancel").await.contains("Stopped"));
    let person = api.ok("PATCH /people/1", json!({"rate_limit": null, "blocked": true})).await;
    assert_eq!((&person["rate_limit"], &person["daily_budget_usd"]), (&Value::Null, &json!(0.5)));
    assert_eq!(ann.text("hi").await, "");
    assert_eq!(api.status("POST /people/1/messages", json!({"text": "hi"})).await, 409);

    api.ok("PATCH /people/1", json!({"blocked": false})).await;
    ann.ask("undo").await;
    assert_eq!(
        api.get("/people/1").await["daily_budget_usd"],
        0.5,
        "limits are not theirs to undo"
    );

    let log = api.get("/audit?action=person.change&person=1").await["items"].clone();
    let summaries = [
        "Unblocked.",
        "Blocked. Rate limit set to the default.",
        "Rate limit set to 1 a minute. Daily budget set to $0.50.",
    ];
    assert_eq!(each(&log, "summary"), summaries);
    assert_eq!((&log[0]["via"], &log[0]["client"]), (&json!("token"), &json!("127.0.0.1")));
}

#[tokio::test]
async fn an_address_has_one_owner_and_its_reminders_outlive_it() {
    let world = World::start().await;
    let (api, new) = (Api(&world), "+12125550199");
    world.ann().ask("remind me in 1 hour to stretch").await;
    world.phone(BOB).ask("/help").await;
    for taken in [BOB.to_owned(), format!("whatsapp:{BOB}")] {
        assert_eq!(api.status("POST /people/1/addresses", json!({"address": taken})).await, 422);
    }
    let removal = format!("DELETE /people/1/addresses/{ANN}");
    assert_eq!(api.status(&removal, Value::Null).await, 422, "it is her only one");

    api.ok("POST /people/1/addresses", json!({"address": new})).await;
    assert_eq!(each(&api.ok(&removal, Value::Null).await["addresses"], "address"), [new]);
    world.advance(TimeDelta::hours(1)).await;
    assert_eq!(world.phone(new).heard_with("stretch").len(), 1);
}

#[tokio::test]
async fn inviting_a_known_number_says_whose_it_is_and_changes_nobody() {
    let world = World::start().await;
    let api = Api(&world);
    let ann = api.ok("POST /people", json!({"address": ANN, "name": "Ann", "zone": "Paris"})).await;
    for invitation in [
        json!({"address": ANN, "name": "Zoe"}),
        json!({"address": "+1 (212) 555-0101", "zone": "Tokyo"}),
        json!({"address": format!("whatsapp:{ANN}"), "name": "Zoe", "zone": "Tokyo"}),
    ] {
        let (status, problem) = api.call("POST /people", invitation).await;
        let detail = problem["detail"].as_str().unwrap_or_default();
        assert!(status == 409 && detail.contains("already belongs to Ann, person 1"), "{problem}");
    }
    assert_eq!(api.call("POST /people", json!({"address": ANN})).await, (200, ann));
}

#[tokio::test]
async fn an_erased_person_leaves_one_nameless_entry_in_the_audit_log() {
    let world = after_errands(World::start().await).await;
    let api = Api(&world);
    let send = api.request(Method::POST, "/people/1/messages").header("idempotency-key", "k");
    assert_eq!(reply(send.json(&json!({"text": "Bye"}))).await.0, 202);
    let export = api.get("/people/1/export").await;
    assert!(export.to_string().contains("call the dentist"));
    assert_eq!(each(&export["audit"], "client"), [Value::Null], "that is the operator's own");

    assert_eq!(api.status("DELETE /people/1", Value::Null).await, 204);
    assert_eq!(api.status("DELETE /people/1", Value::Null).await, 404);
    assert_eq!(api.status("GET /people/1/export", Value::Null).await, 404);
    assert_eq!(api.each("/audit", "summary").await, ["Erased a person."]);
    assert_eq!(world.count("select count(*) from idempotency_keys").await, 0);
}

#[tokio::test]
async fn having_been_invited_does_not_stand_in_the_way_of_linking() {
    let world = World::start().await;
    let api = Api(&world);
    api.ok("POST /people", json!({"address": BOB})).await;
    let offer = world.ann().ask("/link").await;
    let (_, rest) = offer.split_once("/link ").unwrap_or_else(|| panic!("{offer}"));
    let code = rest.split_whitespace().next().unwrap();
    world.phone(BOB).text(&format!("/link {code}")).await;
    world.settle().await;
    let people = api.each("/people", "addresses").await;
    assert_eq!((people.len(), people[0].as_array().unwrap().len()), (1, 2), "{people:?}");
}
