//! Caps, failures, opt-outs and refusals are reported as they are.

use chrono::TimeDelta;

use super::{
    console::{go, signed_in, submit},
    *,
};
use crate::support::{ANN, BOB, browser::Screen, until};

/// Ann and Bob have each spent more than a cap of a millionth of a dollar. Person 3 has room.
async fn two_capped(world: World) -> World {
    let api = Api(&world);
    world.model.script(two_steps);
    for (id, address) in [(1, ANN), (2, BOB)] {
        world.phone(address).ask("hi").await;
        api.ok(&format!("PATCH /people/{id}"), json!({"daily_budget_usd": 0.000001})).await;
    }
    api.ok("POST /people", json!({"address": "+12125550103"})).await;
    world
}

#[tokio::test]
async fn people_at_a_cap_are_marked_until_it_renews() {
    let world = two_capped(World::start().await).await;
    let api = Api(&world);
    let reached = [Value::Null, json!("person"), json!("person")];
    assert_eq!(api.each("/people", "cap_reached").await, reached);
    assert_eq!(api.each("/people", "daily_cap_usd").await, [1000.0, 0.000001, 0.000001]);
    assert_eq!(api.each("/people?capped=true", "id").await, [2, 1]);
    assert_eq!(api.each("/people?capped=false", "id").await, [3]);
    assert_eq!(api.get("/people/1").await["cap_renews_at"], "2027-03-09T00:00:00Z");
    assert_eq!(api.get("/overview").await["cap_reached"], false);

    world.advance(TimeDelta::hours(9)).await;
    assert!(api.each("/people?capped=true", "id").await.is_empty());
}

#[tokio::test]
async fn the_shared_cap_marks_everyone() {
    let world = World::with(&[("TOTAL_DAILY_BUDGET_USD", "0")]).await;
    let api = Api(&world);
    assert_eq!(api.ok("POST /people", json!({"address": ANN})).await["cap_reached"], "total");
    assert_eq!(api.get("/overview").await["cap_reached"], true);
}

#[tokio::test]
async fn the_console_shows_who_is_capped_and_every_run_that_failed_for_it() {
    let world = two_capped(in_real_time().await).await;
    let api = Api(&world);
    // The last of these get no answer.
    for turn in 0..7 {
        world.ann().text(&format!("tell me a story about {turn} bears")).await;
        world.settle().await;
    }
    assert_eq!(api.each("/runs?state=failed", "id").await.len(), 7);

    let browser = signed_in(&world, Screen::Desktop).await;
    browser.sees("7 runs failed").await;
    browser.sees("At their daily cap").await;
    go(&browser, "people").await;
    let marks = "return [...document.querySelectorAll('td .capped')]
        .map((it) => /Capped at \\S*\\$.*renews /s.test(it.innerText))";
    assert_eq!(browser.run(marks).await, json!([true, true]));
    browser.review("console-people-capped").await;

    api.ok("DELETE /people/1", Value::Null).await;
    assert_eq!(api.get("/overview").await["total"]["failed_runs"], 7);
}

#[tokio::test]
async fn nothing_is_queued_for_an_address_that_has_opted_out() {
    let world = World::start().await;
    let api = Api(&world);
    world.ann().ask("remind me in 1 hour to stretch").await;
    world.model.script(|_| Say::status(400));
    world.ann().ask(ERRANDS).await;
    let retry = format!("POST /runs/{}/retry", api.first("/runs?state=failed").await);
    world.twilio.refuse_next(400, 21610, "Attempt to send to unsubscribed recipient");
    world.advance(TimeDelta::minutes(1)).await;
    let lost = api.ok("POST /people/1/messages", json!({"text": "Gate code 12"})).await;
    let resend = format!("POST /messages/{}/resend", lost["id"]);
    world.settle().await;

    assert_eq!(api.each("/reminders", "opted_out").await, [true]);
    for (call, body) in [
        ("POST /reminders/1/run", Value::Null),
        (resend.as_str(), Value::Null),
        (retry.as_str(), Value::Null),
        ("POST /people/1/messages", json!({"text": "hi"})),
        ("POST /people/1/requests", json!({"text": "hi"})),
    ] {
        let (status, problem) = api.call(call, body).await;
        let detail = problem["detail"].as_str().unwrap_or_default();
        assert!(status == 409 && detail.contains("has opted out"), "{call}: {problem}");
    }
    assert_eq!(api.each("/audit", "action").await, ["message.send"]);

    world.advance(TimeDelta::minutes(1)).await;
    world.ann().text("START").await;
    api.ok(&resend, Value::Null).await;
    world.settle().await;
    assert_eq!(world.ann().heard_with("Gate code").len(), 1);
}

#[tokio::test]
async fn a_name_is_removed_by_null_or_a_blank_and_undo_brings_it_back() {
    let world = World::start().await;
    let api = Api(&world);
    api.ok("POST /people", json!({"address": ANN, "name": "Ann"})).await;
    for nothing in [Value::Null, json!(" ")] {
        assert_eq!(api.ok("PATCH /people/1", json!({"blocked": false})).await["name"], "Ann");
        assert_eq!(api.ok("PATCH /people/1", json!({"name": nothing})).await["name"], Value::Null);
        world.ann().ask("undo").await;
        assert_eq!(api.get("/people/1").await["name"], "Ann");
    }
}

#[tokio::test]
async fn a_value_that_cannot_be_read_is_refused_in_plain_words() {
    let world = World::start().await;
    let api = Api(&world);
    api.ok("POST /people", json!({"address": ANN})).await;
    let (edit, limit) = ("PATCH /people/1", "`rate_limit` must be a whole number from 1 to 65535.");
    for (call, body, detail) in [
        (edit, json!({"rate_limit": 100_000}), limit),
        (edit, json!({"rate_limit": 0}), limit),
        (edit, json!({"rate_limit": "many"}), limit),
        (edit, json!({"daily_budget_usd": "5"}), "`daily_budget_usd` must be a number."),
        (edit, json!({"blocked": 1}), "`blocked` must be true or false."),
        (edit, json!({"zone": 1}), "`zone` must be text in quotes."),
        (edit, json!(1), "The body must be a JSON object."),
        ("POST /people", json!({}), "`address` is required."),
        ("GET /people?limit=100000", Value::Null, "`limit` goes from 1 to 200."),
        ("GET /people?capped=maybe", Value::Null, "`capped` must be true or false."),
        ("GET /runs/1", Value::Null, "The id in the path must be a UUID."),
    ] {
        assert_eq!(api.call(call, body).await.1["detail"], detail, "{call}");
    }
}

#[tokio::test]
async fn the_console_claims_only_what_was_done() {
    let world = in_real_time().await;
    let api = Api(&world);
    api.ok("POST /people", json!({"address": ANN, "name": "Ann"})).await;
    let reminder = json!({"person_id": 1, "text": "stretch", "schedule": "in 2 days"});
    api.ok("POST /reminders", reminder).await;
    api.ok("POST /reminders/1/pause", Value::Null).await;
    world.ann().text("STOP").await;
    let browser = signed_in(&world, Screen::Desktop).await;
    browser.open(&world.url("/admin#/people/1")).await;
    browser.sees("Paused reminders").await;

    browser.click("td .run").await;
    browser.sees("has opted out, so nothing can be sent").await;
    browser.click("td .edit").await;
    submit(&browser, &[("text", "walk")]).await;
    browser.sees("It stays paused.").await;
    browser.sees("walk").await;

    browser.click(".heading .edit").await;
    submit(&browser, &[("name", ""), ("rate_limit", "100000")]).await;
    browser.sees("“Texts a minute” must be a whole number from 1 to 65535.").await;
    submit(&browser, &[("rate_limit", "")]).await;
    let title = "return document.querySelector('h1').textContent";
    until("she goes by her number", async || browser.run(title).await == ANN).await;
    assert_eq!(api.get("/people/1").await["name"], Value::Null);
}

#[tokio::test]
async fn run_now_says_when_the_reminder_was_not_delivered() {
    let world = in_real_time().await;
    let api = Api(&world);
    api.ok("POST /people", json!({"address": ANN})).await;
    let reminder = json!({"person_id": 1, "text": "stretch", "schedule": "in 2 days"});
    api.ok("POST /reminders", reminder).await;
    world.twilio.refuse_next(400, 21610, "Attempt to send to unsubscribed recipient");
    let browser = signed_in(&world, Screen::Desktop).await;
    browser.open(&world.url("/admin#/reminders")).await;

    browser.click("td .run").await;

    browser.sees("Not delivered. The person has opted out.").await;
}
