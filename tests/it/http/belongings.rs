//! Reminders, memory, lists, pages, approvals, accounts, skills, agents and MCP servers.

use std::fs;

use chrono::TimeDelta;

use super::*;
use crate::support::{
    ANN,
    google::FakeGoogle,
    scripts::{approval_code, one_call},
};

#[tokio::test]
async fn a_reminder_is_created_edited_paused_run_and_deleted() {
    let world = World::start().await;
    let (api, ann) = (Api(&world), world.ann());
    api.ok("POST /people", json!({"address": ANN})).await;
    let draft = json!({"person_id": 1, "text": "stretch", "schedule": "every day at 11am"});
    let created = api.ok("POST /reminders", draft).await;
    assert_eq!(created["next_at"], "2027-03-08T16:00:00Z");

    let edit = json!({"text": "walk", "schedule": "noon", "version": created["version"]});
    assert_eq!(api.ok("PATCH /reminders/1", edit.clone()).await["next_at"], "2027-03-08T17:00:00Z");
    assert_eq!(api.status("PATCH /reminders/1", edit).await, 422, "the version is stale");

    api.ok("POST /reminders/1/pause", Value::Null).await;
    assert_eq!(api.each("/reminders?state=paused", "text").await, ["walk"]);
    world.advance(TimeDelta::hours(3)).await;
    assert_eq!(ann.heard(), [""; 0]);
    let resumed = api.ok("POST /reminders/1/resume", Value::Null).await;
    assert_eq!(resumed["next_at"], "2027-03-09T17:00:00Z");
    api.ok("POST /reminders/1/run", Value::Null).await;
    world.settle().await;
    assert_eq!(ann.heard_with("walk").len(), 1);
    assert_eq!(api.each("/reminders", "next_at").await, ["2027-03-09T17:00:00Z"]);

    api.ok("DELETE /reminders/1", Value::Null).await;
    assert_eq!(api.status("DELETE /reminders/1", Value::Null).await, 409);
    assert_eq!(api.get("/reminders").await["items"], json!([]));
    let done = ["delete", "run", "resume", "pause", "edit", "create"];
    assert_eq!(api.each("/audit?limit=6", "action").await, done.map(|it| format!("reminder.{it}")));
}

#[tokio::test]
async fn memory_and_lists_are_changed_as_the_person_would_change_them() {
    let world = after_errands(World::start().await).await;
    let api = Api(&world);
    let add = async |text| api.ok("POST /memory", json!({"person_id": 1, "text": text})).await;
    add("My dentist is Lee").await;
    let receipt =
        "Remembered: My dentist is Okafor\nI kept both. The earlier one: My dentist is Lee";
    assert_eq!(add("My dentist is Okafor").await["receipt"], receipt);
    assert_eq!(api.each("/memory?q=okafor", "text").await, ["My dentist is Okafor"]);
    api.ok("DELETE /memory/2", Value::Null).await;
    assert_eq!(api.status("DELETE /memory/2", Value::Null).await, 404);
    world.model.take_requests();
    world.ann().ask("hi").await;
    assert!(!world.model.requests()[0].mentions("Okafor"));

    let items = json!({"person_id": 1, "list": "My Groceries", "items": ["Milk", "eggs"]});
    assert_eq!(api.ok("POST /lists", items).await["receipt"], "Added to groceries: eggs");
    api.ok("PATCH /lists/items/2", json!({"ticked": true})).await;
    api.ok("DELETE /lists/items/1", Value::Null).await;
    assert_eq!(api.each("/lists?person=1&list=groceries", "ticked").await, [true]);
    let log = ["item.remove", "item.tick", "item.add", "fact.forget", "fact.remember"];
    assert_eq!(api.each("/audit?limit=5", "action").await, log);
}

#[tokio::test]
async fn accounts_approvals_and_pages_are_listed_without_their_secrets() {
    let google = FakeGoogle::start().await;
    let world = World::with_google(&google).await;
    let (api, ann) = (Api(&world), world.ann());
    world.connect_google(ANN, &google, "ann@example.com").await;
    let account = api.get("/accounts?person=1").await["items"][0].clone();
    let fields: Vec<_> = account.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(
        fields.join(" "),
        "id person_id kind address reads_mail sends_mail has_calendar needs_reconnect connected_at"
    );

    ann.ask("/safe on").await;
    world.model.script(one_call("config-agent", "set_user_name", json!({"name": "Annie"})));
    let question = ann.ask("I'd prefer a different name now, Annie").await;
    let waiting = api.get("/approvals?state=waiting").await["items"].clone();
    assert_eq!(each(&waiting, "arguments"), [json!({"name": "Annie"})]);
    assert!(!waiting.to_string().contains(&format!("\"{}\"", approval_code(&question))));
    world.advance(TimeDelta::days(1)).await;
    assert_eq!(api.each("/approvals", "state").await, ["expired"]);

    ann.ask("/safe off").await;
    let page = json!({"title": "Packing", "html": "<p>Socks</p>", "css": "", "js": ""});
    world.model.script(one_call("ui-agent", "generate_ui", page));
    ann.ask("put my packing on a page").await;
    let token = world.column("select token from pages").await.remove(0);
    let opens = async || {
        let response = world.http.get(world.url(&format!("/p/{token}"))).send().await.unwrap();
        response.status().is_success()
    };
    assert_eq!(api.each("/pages?open=true", "title").await, ["Packing"]);
    assert!(opens().await && !api.get("/pages").await.to_string().contains(&token));
    api.ok("POST /pages/1/revoke", Value::Null).await;
    assert!(!opens().await);
    assert_eq!(api.each("/pages", "open").await, [false]);
}

#[tokio::test]
async fn skills_agents_and_servers_are_listed_with_what_failed_to_load() {
    let directory = tempfile::tempdir().unwrap();
    let skill = "---\nname: brew\ndescription: Makes tea\n---\nBoil water.";
    for (name, text) in [("brew", skill), ("bad", "no front matter")] {
        fs::create_dir(directory.path().join(name)).unwrap();
        fs::write(directory.path().join(name).join("SKILL.md"), text).unwrap();
    }
    let servers = directory.path().join("mcp.json");
    fs::write(&servers, r#"{"mcpServers": {"notes": {}}}"#).unwrap();
    let paths = [directory.path(), &servers].map(|path| path.to_str().unwrap());
    let world = World::with(&[("SKILLS_DIR", paths[0]), ("MCP_CONFIG", paths[1])]).await;
    let api = Api(&world);
    for text in ["/new skill", "pack", "Packs a bag", "packing", "Ask where to, then list."] {
        world.ann().ask(text).await;
    }

    assert_eq!(api.each("/skills", "name").await, ["bad/SKILL.md", "brew", "pack"]);
    assert!(api.each("/skills", "problem").await[0].is_string());
    api.ok(&format!("DELETE /skills/{}", api.first("/skills?person=1").await), Value::Null).await;
    assert_eq!(api.get("/skills?person=1").await["items"], json!([]));
    let agents = api.each("/agents", "name").await;
    assert!(["general", "scheduler-agent"].iter().all(|name| agents.contains(&json!(name))));
    assert_eq!(api.each("/mcp-servers", "state").await, ["misconfigured"]);
}
