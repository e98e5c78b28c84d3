//! Alerts, shared lists, contacts, languages and searches, by the API and in the console.

use super::*;
use crate::{
    features::{
        alerts::polls::after,
        calendar::desk::{ADDRESS, Desk, assert_has},
        contacts::household::couple,
        mail::steps::using,
    },
    support::{
        BOB,
        browser::{Browser, Screen},
        google::Fault,
        scripts::consults,
    },
};

const ITEM: &str = "a very long item that needs several lines on a phone, <b>to its last word</b>";

/// Dana, who is person 1, shares a list with Sam.
async fn sharing(world: World) -> World {
    let world = couple(world).await;
    let items = json!({"person_id": 1, "list": "groceries", "items": [ITEM]});
    Api(&world).ok("POST /lists", items).await;
    assert_eq!(world.ann().ask("share groceries with Sam").await, "Shared groceries with Sam.");
    world
}

async fn search(world: &World) {
    world.model.search().hits =
        vec![["Hours", "https://library.example", "8 PM"].map(String::from)];
    world.model.script(consults("web-agent", |seen| match seen.tool_results().is_empty() {
        true => Say::call("search_web", json!({"query": "library hours"})),
        false => Say::end("done", "At 8 PM."),
    }));
    world.ann().ask("what time does the library close?").await;
}

#[tokio::test]
async fn an_alert_shows_why_it_fails_and_is_stopped_once() {
    let mut desk = Desk::google().await;
    let (world, api) = (&desk.world, Api(&desk.world));
    desk.call("set_event_alert", json!({"minutes_before": 30})).await;
    using(world, "watch_email", json!({"query": "from:jo"})).await;
    desk.server.fail_next(Method::GET, "/messages", Fault::RetryAfter(1200));
    after(world, 3).await;
    assert_eq!(api.each("/alerts?person=1", "kind").await, ["mail", "event"]);
    assert_eq!(api.each("/alerts", "state").await, ["failing", "live"]);
    let page = api.get("/alerts?limit=1").await;
    let (watch, next) = (&page["items"][0], page["next"].as_str().unwrap());
    assert_eq!(watch["description"], "Watching for new mail that matches from:jo");
    assert_eq!(watch["failures"][0]["account"], ADDRESS);
    assert_has(watch["failures"][0]["reason"].as_str().unwrap(), "not answering");
    assert_eq!(api.each(&format!("/alerts?cursor={next}"), "kind").await, ["event"]);
    // The connector counts the wait in real time, which moving the test's clock does not end.
    desk.world.restart().await;
    let (world, api) = (&desk.world, Api(&desk.world));
    after(world, 25).await;
    assert_eq!(api.each("/alerts", "state").await, ["live", "live"]);

    let stop = format!("POST /alerts/{}/stop", watch["id"]);
    assert_eq!(api.status(&stop, Value::Null).await, 200);
    assert_eq!(api.status(&stop, Value::Null).await, 409);
    assert_eq!(api.status("POST /alerts/99/stop", Value::Null).await, 404);
    assert_eq!(api.each("/alerts?stopped=true", "kind").await, ["mail"]);
    assert!(!world.ann().ask("/alerts").await.contains("from:jo"));
    assert_eq!(api.each("/audit", "action").await, ["alert.stop"]);
    assert_eq!(api.each("/alerts", "opted_out").await, [false]);
    world.ann().text("STOP").await;
    assert_eq!(api.each("/alerts", "opted_out").await, [true]);
    api.ok("PATCH /people/1", json!({"blocked": true})).await;
    assert_eq!(api.each("/alerts", "state").await, ["held"]);
}

#[tokio::test]
async fn a_share_an_agreement_and_an_invitation_can_each_be_ended() {
    let world = sharing(World::start().await).await;
    let (api, kim) = (Api(&world), world.phone("+12125550103"));
    let list = api.get("/named-lists?person=2&shared=true").await["items"][0].clone();
    assert_eq!(each(&list["members"], "person_id"), [1, 2]);
    assert_eq!(list["open_items"], 1);
    let leave = |person: i64| format!("DELETE /named-lists/{}/members/{person}", list["id"]);
    assert_eq!(api.status(&leave(2), Value::Null).await, 200);
    assert_eq!(api.status(&leave(2), Value::Null).await, 404);
    assert_eq!(api.status(&leave(1), Value::Null).await, 409);
    world.settle().await;
    assert_eq!(world.ann().heard_with("Sam has left the list groceries.").len(), 1);
    assert_eq!(api.each("/named-lists?shared=false", "open_items").await, [1, 1]);

    kim.ask("/contact").await;
    world.ann().ask("add my sister Kim +12125550103").await;
    assert_eq!(api.each("/contacts?person=1", "name").await, ["Kim", "Sam", "Dana"]);
    assert_eq!(api.each("/contacts", "agreed").await, [false, true, true]);
    assert!(api.each("/contacts?person=3", "invited_at").await[0].is_string());
    let next = api.get("/contacts?limit=1").await["next"].as_str().unwrap().to_owned();
    assert_eq!(api.each(&format!("/contacts?cursor={next}"), "name").await, ["Sam", "Dana"]);
    for (name, status) in [("partner", 404), ("Kim", 200), ("Sam", 200), ("Sam", 404)] {
        let removal = api.status("POST /people/1/contacts/remove", json!({"name": name})).await;
        assert_eq!(removal, status, "{name}");
    }
    assert_eq!(api.each("/contacts", "agreed").await, [false]);
    assert_has(&world.phone(BOB).ask("tell Dana I'm late").await, "has not agreed");
    let actions = ["contact.remove", "contact.remove", "list.leave", "item.add"];
    assert_eq!(api.each("/audit", "action").await, actions);
}

#[tokio::test]
async fn searches_are_listed_and_summed_and_a_language_is_fixed_and_freed() {
    let world = World::start().await;
    let api = Api(&world);
    search(&world).await;
    let [found] = api.get("/searches?person=1").await["items"]
        .as_array()
        .unwrap()
        .clone()
        .try_into()
        .unwrap();
    assert_eq!(found["provider"], api.get("/web").await["search_provider"]);
    assert_eq!(found["run_id"], api.first("/runs").await);
    assert!(found["cost_usd"].as_f64().unwrap() > 0.0);
    for by in ["day", "person"] {
        let sum = api.get(&format!("/usage?agent=web-search&by={by}")).await["items"][0].clone();
        assert_eq!((&sum["calls"], &sum["cost_usd"]), (&json!(1), &found["cost_usd"]));
    }
    assert!(api.each("/searches?person=2", "id").await.is_empty());

    let set =
        async |tag: &str| api.call("PATCH /people/1/language", json!({"language": tag})).await;
    assert_eq!(set("klingon").await.0, 422);
    let (_, fixed) = set("es-MX").await;
    assert_eq!((&fixed["locale"], &fixed["fixed"]), (&json!("es-MX"), &json!(true)));
    assert_eq!(api.get("/people/1/language").await, fixed);
    assert_has(&world.ann().ask("/language").await, "(es-MX)");
    assert_eq!(set("auto").await.1["fixed"], false);
    assert_eq!(api.each("/audit", "action").await, ["person.language"; 2]);
    assert_eq!(api.status("GET /people/9/language", Value::Null).await, 404);
}

#[tokio::test]
async fn the_console_manages_them_on_a_phone() {
    let desk = Desk::google().await;
    using(&desk.world, "watch_email", json!({"query": "from:jo"})).await;
    let world = sharing(desk.world).await;
    search(&world).await;
    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url("/admin#/people/1")).await;
    browser.fill("[name=token]", ADMIN_TOKEN).await;
    browser.click(".sign-in button").await;
    browser.sees("Watching for new mail that matches from:jo").await;
    browser.review("console-person-arrangements").await;

    browser.click("#sharing .items").await;
    assert_eq!(browser.text("dialog .prose").await, ITEM);
    let is_cut = "const it = document.querySelector('dialog .prose');
                  return it.scrollWidth > it.clientWidth";
    assert_eq!(browser.run(is_cut).await, false);
    browser.click("dialog button").await;

    for (button, outcome) in [
        ("#alerts td .danger", "No alerts or watches"),
        ("#sharing .danger", "Not shared"),
        ("#contacts .danger", "Not agreed"),
    ] {
        browser.click(button).await;
        browser.click("dialog[open] [type=submit]").await;
        browser.sees(outcome).await;
    }
    browser.click("#language button").await;
    browser.click("dialog[open] option[value=de]").await;
    browser.click("dialog[open] [type=submit]").await;
    browser.sees("Deutsch (de").await;

    browser.open(&world.url("/admin#/spending")).await;
    browser.sees("1 in 30 days").await;
    browser.review("console-spending-searches").await;
    browser.click("#searches td a[href^='#/runs/']").await;
    browser.find("main.runs").await;
}
