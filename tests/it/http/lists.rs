//! Paging, filters and errors.

use super::*;
use crate::support::BOB;

/// Every page of `path`, `limit` at a time.
async fn walk(api: Api<'_>, path: &str, limit: usize) -> Vec<Value> {
    let (mut all, mut cursor) = (Vec::new(), String::new());
    let separator = if path.contains('?') { '&' } else { '?' };
    loop {
        let page = api.get(&format!("{path}{separator}limit={limit}{cursor}")).await;
        all.extend(page["items"].as_array().unwrap().iter().cloned());
        match page["next"].as_str() {
            Some(next) => cursor = format!("&cursor={next}"),
            None => return all,
        }
    }
}

#[tokio::test]
async fn pages_add_up_to_the_whole_list_even_as_it_grows() {
    let world = after_errands(World::start().await).await;
    let api = Api(&world);
    for text in ["remind me tomorrow at 4pm to stretch", "remind me at 11am to drink", "hi"] {
        world.phone(BOB).ask(text).await;
    }
    let lists = "people threads messages messages?q=hello runs reminders agents usage?by=agent";
    for list in lists.split(' ') {
        let whole = walk(api, &format!("/{list}"), 200).await;
        assert!(whole.len() > 1, "{list}");
        assert_eq!(walk(api, &format!("/{list}"), 1).await, whole, "{list}");
    }
    assert_eq!(api.each("/reminders", "text").await, ["drink", "call the dentist", "stretch"]);
    assert_eq!(api.each("/reminders", "next_at").await[0], "2027-03-08T16:00:00Z");

    let ids = api.each("/messages", "id").await;
    let next = api.get("/messages?limit=2").await["next"].as_str().unwrap().to_owned();
    world.ann().ask("hi").await;
    assert_eq!(api.each(&format!("/messages?cursor={next}"), "id").await, ids[2..]);
    assert_eq!(api.each("/threads", "person_id").await, [1, 2]);
}

#[tokio::test]
async fn filters_narrow_each_list() {
    let world = after_errands(World::start().await).await;
    let api = Api(&world);
    world.phone(BOB).ask("/help").await;

    assert_eq!(api.each("/people?q=0102", "id").await, [2]);
    assert_eq!(api.each("/messages?person=1&kind=text", "body").await, [ERRANDS, "hi"]);
    assert_eq!(api.each("/messages?q=dentists%20milk&kind=text", "body").await, [ERRANDS]);
    assert_eq!(api.each("/messages?through=2", "body").await, ["Hello!", "hi"]);
    assert_eq!(api.each("/messages?thread=2", "kind").await[1], "text");
    assert_eq!(api.each("/runs?kind=command", "request").await, ["/help"]);
    assert_eq!(api.each("/runs?thread=1&state=done", "request").await, [ERRANDS, "hi"]);
    for nothing in [
        "/people?blocked=true",
        "/people?q=%25",
        "/messages?q=submarine",
        "/messages?delivery=failed",
        "/runs?state=failed",
        "/reminders?state=paused",
        "/reminders?person=2",
        "/lists?list=chores",
    ] {
        assert_eq!(api.get(nothing).await, json!({"items": [], "next": null}), "{nothing}");
    }
}

#[tokio::test]
async fn a_search_reaches_past_the_recent_messages() {
    let world = after_errands(World::start().await).await;
    let filler = "with added as (
        insert into messages (person_id, thread_id, kind, address, body, untrusted, sent_at)
        select 1, 1, 'text', 'local:ann', case when n = 9000 then 'milk' else 'filler' end, false, now()
        from generate_series(1, 10500) n returning id) select count(*) from added";
    world.count(filler).await;
    assert_eq!(Api(&world).each("/messages?q=milk&kind=text", "body").await, ["milk", ERRANDS]);
}

#[tokio::test]
async fn bad_requests_get_a_problem_and_change_nothing() {
    let world = after_errands(World::start().await).await;
    let api = Api(&world);
    for (call, body, status) in [
        ("GET /people?limit=0", json!(null), 400),
        ("GET /people?limit=201", json!(null), 400),
        ("GET /people?cursor=nonsense", json!(null), 400),
        ("GET /runs?state=asleep", json!(null), 400),
        ("GET /runs/1", json!(null), 400),
        ("GET /messages?q=%00", json!(null), 422),
        ("GET /people/99", json!(null), 404),
        ("GET /no-such-route", json!(null), 404),
        ("PUT /people", json!({}), 405),
        ("POST /people", json!(null), 415),
        ("POST /people", json!({"address": "x".repeat(70_000)}), 413),
        ("POST /people", json!({"address": "555-0100"}), 422),
        ("POST /people", json!({"address": BOB, "zone": "Atlantis"}), 422),
        ("PATCH /people/1", json!({"name": "Ann", "daily_budget_usd": -1}), 422),
        ("PATCH /people/1", json!({"blokced": true}), 422),
        ("POST /people/1/messages", json!({"text": " "}), 422),
        ("POST /people/1/messages", json!({"text": "hi", "address": BOB}), 422),
        ("POST /reminders", json!({"person_id": 1, "text": "x", "schedule": "someday"}), 422),
    ] {
        assert_eq!(api.status(call, body).await, status, "{call}");
    }
    assert_eq!(api.each("/people", "name").await, [Value::Null]);
    assert_eq!(api.get("/audit").await["items"], json!([]));

    world.database.set_reachable(false).await;
    assert_eq!(api.status("GET /people", Value::Null).await, 503);
}

#[tokio::test]
async fn every_route_refuses_an_unknown_parameter_by_name() {
    let world = after_errands(World::start().await).await;
    let api = Api(&world);
    let document = api.get("/openapi.json").await;
    let mut calls = vec!["GET /openapi.json".to_owned()];
    for (path, methods) in document["paths"].as_object().unwrap() {
        let segments = path.split('/').map(|it| if it.starts_with('{') { "1" } else { it });
        let path = segments.collect::<Vec<_>>().join("/").replace("/admin/api", "");
        let methods = methods.as_object().unwrap().keys();
        calls.extend(methods.map(|method| format!("{} {path}", method.to_uppercase())));
    }
    assert!(calls.len() > 40, "{calls:?}");
    for call in calls {
        let (status, problem) = api.call(&format!("{call}?persn=2"), Value::Null).await;
        let detail = problem["detail"].as_str().unwrap_or_default();
        assert!(status == 400 && detail.contains("`persn`"), "{call}: {problem}");
    }
    assert_eq!(api.get("/audit").await["items"], json!([]));

    // One that another route takes is no better.
    let (_, problem) = api.call("GET /messages?person=1&state=failed", Value::Null).await;
    let detail = problem["detail"].as_str().unwrap();
    assert!(
        detail.starts_with("Unknown query parameter `state`. This route takes person,"),
        "{detail}"
    );
    let (_, problem) = api.call("PATCH /people/1", json!({"blokced": true})).await;
    assert!(problem["detail"].as_str().unwrap().contains("`blokced`"), "{problem}");
}
