use std::collections::BTreeSet;

use chrono::TimeDelta;
use serde_json::{Value, json};
use textaide::{app::all_features, engine::people::Table};

use crate::support::{
    ANN, BOB, World,
    google::FakeGoogle,
    model::{Gate, Say},
    scripts::{approval_code, one_call},
    until,
};

/// Tables that hold nothing of anyone's. Any other must cascade from `people`.
const IMPERSONAL: [&str; 11] = [
    "_sqlx_migrations",
    "activity",
    "activity_mark",
    "catch_up_marks",
    "console_sessions",
    "day_totals",
    "holds_taken",
    "passed_over",
    "restore_detector",
    "sms_price",
    "telegram_poller",
];
const TABLES: &str = "select oid::regclass::text from pg_class
    where relkind = 'r' and relnamespace::regnamespace::text in ('public', 'pgmq') order by 1";
/// The tables that deleting a person reaches.
const CASCADING: &str = "with recursive reached(oid) as (
        select 'people'::regclass::oid
        union select conrelid from pg_constraint join reached on confrelid = reached.oid
              where contype = 'f' and confdeltype = 'c')
    select oid::regclass::text from reached order by 1";
const PHOTO: &[u8] = b"\xff\xd8\xff\xe0 a photo of a quokka";

/// Gives Ann a bit of everything, all of it about quokkas, and Bob a reminder.
async fn lived_in(google: &FakeGoogle) -> World {
    let world = World::with_google(google).await;
    let ann = world.ann();
    world.connect_google(ANN, google, "quokka@example.com").await;
    ann.deliver(&world.twilio.receive_with_media(ANN, "a quokka", &[("image/jpeg", PHOTO)])).await;
    world.settle().await;
    ann.ask("remind me in 2 hours to feed the quokka").await;
    let page = json!({"title": "Quokka", "html": "<p>quokka</p>", "css": "", "js": ""});
    for (specialist, tool, arguments) in [
        ("memory-agent", "remember_fact", json!({"fact": "Owns a quokka"})),
        ("memory-agent", "add_to_list", json!({"list": "shop", "items": ["quokka food"]})),
        ("config-agent", "set_user_name", json!({"name": "Quokka Ann"})),
        ("ui-agent", "generate_ui", page),
    ] {
        world.model.script(one_call(specialist, tool, arguments));
        let answer = ann.ask("see to the quokka").await;
        assert!(!answer.contains("Nothing was changed"), "{tool}: {answer}");
    }
    ann.ask("/connect").await;
    world.phone(BOB).ask("remind me in 2 hours to walk the wombat").await;
    world
}

/// Every row of every table, the queue's too.
async fn everything(world: &World) -> Vec<String> {
    let mut rows = Vec::new();
    for table in world.column(TABLES).await {
        rows.extend(world.column(&format!("select '{table} ' || it::text from {table} it")).await);
    }
    rows
}

async fn approve(world: &World, command: &str) -> String {
    let question = world.ann().ask(command).await;
    world.ann().ask(&format!("OK {}", approval_code(&question))).await
}

fn path_of(answer: &str) -> &str {
    &answer[answer.find("/export/").unwrap_or_else(|| panic!("{answer}"))..]
}

#[tokio::test]
async fn every_table_is_reached_by_an_erasure_or_known_to_hold_nothing_personal() {
    let world = World::unstarted(&[]).await;
    let reached = world.column(CASCADING).await;
    let mut others = world.column(TABLES).await;
    others.retain(|table| !reached.contains(table) && !table.starts_with("pgmq."));
    assert_eq!(others, IMPERSONAL);
}

#[tokio::test]
async fn every_personal_table_is_declared_for_the_export_without_its_secrets() {
    let world = World::unstarted(&[]).await;
    let tables = all_features().abilities.tables;
    let declared: BTreeSet<_> = tables.iter().map(|table| table.name.to_owned()).collect();
    assert_eq!(declared, BTreeSet::from_iter(world.column(CASCADING).await));

    for Table { name, withheld, .. } in tables {
        let secrets = format!(
            "select attname::text from pg_attribute where attrelid = '{name}'::regclass
             and attname ~ '(^|_)(token|secret|password|verifier)$' and not attisdropped"
        );
        for column in world.column(&secrets).await {
            assert!(withheld.contains(&column.as_str()), "{name}.{column} would be exported");
        }
    }
}

#[tokio::test]
async fn an_erasure_by_text_leaves_no_trace_in_any_table_and_touches_nobody_else() {
    let google = FakeGoogle::start().await;
    let world = lived_in(&google).await;
    let ann = world.ann();
    let declined = ann.ask("/erase").await;
    ann.ask(&format!("NO {}", approval_code(&declined))).await;
    assert_eq!(world.count("select count(*) from people").await, 2);
    let bob = format!("select person_id from addresses where address = '{BOB}'");
    let contact =
        format!("insert into contacts values (({bob}), 'ann', '{ANN}') returning person_id");
    let bob = world.count(&contact).await;

    // One run is at the model and another is in the queue behind it.
    let gate = Gate::new();
    world.model.script(crate::support::scripts::hands_to("memory-agent", {
        let gate = gate.clone();
        move |_| Say::call("remember_fact", json!({"fact": "A late quokka"})).after(&gate)
    }));
    ann.text("one more quokka").await;
    gate.reached_by(1).await;
    ann.text("and another quokka").await;
    let question = ann.text("/erase").await;
    assert!(ann.text(&format!("OK {}", approval_code(&question))).await.contains("Goodbye"));
    world.settle().await;
    gate.open();
    until("the call is paid for", async || {
        world.count("select sum(held)::int8 from day_totals").await == 0
    })
    .await;

    assert_eq!(google.requests(reqwest::Method::POST, "/revoke").len(), 1);
    let left = everything(&world).await;
    let traces = |row: &&String| row.to_lowercase().contains("quokka") || row.contains(&ANN[2..]);
    assert_eq!(left.iter().filter(traces).collect::<Vec<_>>(), [""; 0]);
    for Table { name, owner, .. } in all_features().abilities.tables {
        let is_bobs = owner.replace("$1", &bob.to_string());
        let others = format!("select count(*) from {name} where ({is_bobs}) is not true");
        assert_eq!(world.count(&others).await, 0, "{name}");
    }
    world.advance(TimeDelta::hours(2)).await;
    assert_eq!(world.phone(BOB).heard_with("Reminder: walk the wombat").len(), 1);
    assert_eq!(ann.heard_with("Reminder: feed").len(), 0);
}

#[tokio::test]
async fn the_farewell_is_collected_by_a_chat_before_it_is_erased() {
    let world = World::start().await;
    let shell = crate::app::shell::Shell::new().with(world.settings.clone());
    let shell = shell.with([("BIND", &world.url("")[7..])]);
    let question = shell.chat("/erase\n").await;

    let farewell = shell.chat(&format!("ok {}\n", approval_code(&question))).await;

    assert!(farewell.contains("Goodbye"), "{farewell}");
    world.settle().await;
    assert_eq!(world.count("select count(*) from people").await, 0);
}

#[tokio::test]
async fn an_export_has_every_row_of_theirs_and_no_secret_and_nothing_of_others() {
    let google = FakeGoogle::start().await;
    let world = lived_in(&google).await;
    let link = world.url(path_of(&approve(&world, "/export").await));

    let offer = world.http.get(&link).send().await.unwrap().text().await.unwrap();
    assert!(offer.contains("Download") && !offer.to_lowercase().contains("quokka"), "{offer}");
    let download = world.http.post(&link).send().await.unwrap();
    assert_eq!(download.headers()["cache-control"], "no-store");
    let text = download.text().await.unwrap();
    let export: Value = serde_json::from_str(&text).unwrap();

    for table in world.column(TABLES).await {
        let about_her = format!("select count(*) from {table} it where it::text ilike '%quokka%'");
        let rows = export[&table].as_array().into_iter().flatten();
        let exported = rows.filter(|row| row.to_string().to_lowercase().contains("quokka"));
        assert_eq!(exported.count() as i64, world.count(&about_her).await, "{table}");
    }
    let photo = export["media"][0]["bytes"].as_str().unwrap();
    assert_eq!(base64::Engine::decode(&base64::prelude::BASE64_STANDARD, photo).unwrap(), PHOTO);
    assert!(!text.contains("wombat") && !text.contains(BOB));
    let tokens = "select token from pages union select token from connect_links
                  union select token from exports";
    let tokens = world.column(tokens).await;
    assert_eq!(tokens.len(), 3);
    assert!(tokens.iter().all(|token| !text.contains(token)), "{text}");
    assert_eq!(export["accounts"][0].get("secret"), None);
}

#[tokio::test]
async fn an_export_link_closes_after_an_hour_or_with_the_next_and_never_reaches_a_model() {
    let world = World::start().await;
    let status = async |path: &str| world.http.post(world.url(path)).send().await.unwrap().status();
    let (first, second) = (approve(&world, "/export").await, approve(&world, "/export").await);
    assert_eq!(status(path_of(&first)).await, 404);
    assert_eq!(status(path_of(&second)).await, 200);
    assert_eq!(status("/export/%00").await, 404);

    world.ann().ask("hi").await;
    assert!(!world.model.requests()[0].mentions(path_of(&second)));

    world.advance(TimeDelta::hours(1)).await;
    assert_eq!(status(path_of(&second)).await, 404);
}
