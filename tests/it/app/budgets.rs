use std::fs;

use chrono::TimeDelta;
use futures::future::join_all;
use serde_json::json;
use textaide::base::config::Config;

use crate::support::{
    BOB, World,
    model::{Gate, Role, Say, Seen},
    scripts::hands_to,
    until,
};

const USED_UP: &str = "is used up";
/// The fake model always bills 20 tokens of output, so at this price a call costs 10 cents.
const DIME_A_CALL: &str = "claude 0 5000\nsms 0\n";

async fn priced(prices: &str, settings: &[(&str, &str)]) -> World {
    let mut world = World::unstarted(settings).await;
    let file = world.directory.path().join("prices");
    fs::write(&file, prices).unwrap();
    world.settings.insert("PRICES_FILE".into(), file.to_str().unwrap().into());
    world
}

async fn started(prices: &str, settings: &[(&str, &str)]) -> World {
    let mut world = priced(prices, settings).await;
    world.set_time(crate::support::at("2027-03-08T15:00:00Z"));
    world.restart().await;
    world
}

#[tokio::test]
async fn tokens_cache_use_and_segments_are_priced_and_shown_to_their_person_only() {
    let world = started("claude-haiku 1 5 # cache prices follow\nsms $0.01\n", &[]).await;
    let answer = json!({"needsAsyncWork": false, "immediateResponse": "la ".repeat(60)});
    world.model.say([Say::raw(json!({
        "content": [{"type": "text", "text": answer.to_string()}], "stop_reason": "end_turn",
        "usage": {"input_tokens": 100_000, "output_tokens": 10_000,
                  "cache_read_input_tokens": 200_000, "cache_creation_input_tokens": 80_000},
    }))]);
    world.phone(BOB).ask("/help").await;
    world.ann().ask("sing").await;

    // 0.10 in, 0.05 out, 0.02 read, 0.10 written, and two segments.
    let by_run = "select concat_ws(' ', call.agent, model, call.cost, part.segments, part.cost)
        from model_calls call join messages using (run_id) join outbox part on message_id = messages.id";
    assert_eq!(world.column(by_run).await, ["classifier claude-haiku-5-5 270000 2 20000"]);
    let shown = world.ann().ask("/usage").await;
    assert!(shown.starts_with("Today: $0.29 of $"), "{shown}");
    assert!(shown.contains("calls: 1, tokens: 390000 (200000 cached), SMS segments: 2"), "{shown}");
    assert!(shown.contains("Renews Mon 8 Mar, 7:00 PM\nLast 30 days: $0.29"), "{shown}");

    let whatsapp = world.phone("whatsapp:+12125550109");
    whatsapp.ask("/help").await;
    let theirs = whatsapp.ask("/usage").await;
    assert!(theirs.contains("calls: 0, tokens: 0 (0 cached), SMS segments: 0"), "{theirs}");
    world.assert_books_balance().await;
}

#[tokio::test]
async fn at_their_cap_a_person_is_told_and_all_that_needs_no_model_goes_on() {
    let world = started(DIME_A_CALL, &[("DAILY_BUDGET_USD", "0.20")]).await;
    let ann = world.ann();
    for _ in 0..2 {
        assert_eq!(ann.ask("hi").await, "Hello.");
    }
    let notice = ann.text("hi").await;
    assert!(notice.starts_with("Your daily budget of $0.20 is used up. Until Mon 8 Mar, 7:00 PM"));
    let notice = ann.ask("I need to take my insulin around dinner, don't let me forget").await;
    assert!(notice.contains("not done") && notice.contains("\"remind me at 6pm to"), "{notice}");

    assert!(ann.ask("remind me in 5 minutes to stretch").await.contains("Reminder set"));
    world.advance(TimeDelta::minutes(5)).await;
    assert_eq!(ann.heard_with("Reminder: stretch").len(), 1);
    assert!(ann.ask("/usage").await.starts_with("Today: $0.20 of $0.20"));
    assert_eq!(world.model.requests().len(), 2);
    assert_eq!(world.phone(BOB).ask("hi").await, "Hello.");

    world.count("update people set daily_budget = 300000 returning id").await;
    assert_eq!(ann.ask("hi").await, "Hello.");
    assert!(ann.ask("hi").await.contains("budget of $0.30 is used up"));

    world.advance(TimeDelta::hours(9)).await;
    assert_eq!(ann.ask("hi").await, "Hello.");
    world.assert_books_balance().await;
}

#[tokio::test]
async fn at_the_cap_five_texts_an_hour_are_told_so_that_a_loop_ends() {
    let world = started(DIME_A_CALL, &[("DAILY_BUDGET_USD", "0")]).await;
    let ann = world.ann();
    for hour in 1..=2 {
        for ticket in 0..7 {
            ann.text(&format!("Thanks, your ticket is {ticket}.")).await;
            world.settle().await;
        }
        assert_eq!((ann.heard().len(), ann.heard_with(USED_UP).len()), (5 * hour, 5 * hour));
        assert!(ann.heard().last().unwrap().contains("no reply until Mon 8 Mar"));
        world.advance(TimeDelta::hours(1)).await;
    }
}

#[tokio::test]
async fn texts_count_towards_the_cap() {
    let world = started("claude 0 0\nsms 0.5\n", &[("DAILY_BUDGET_USD", "1")]).await;
    for _ in 0..2 {
        world.phone(BOB).ask("hi").await;
    }
    assert!(world.phone(BOB).ask("hi").await.contains(USED_UP));
}

#[tokio::test]
async fn voice_notes_are_charged_by_their_length_and_stop_at_the_cap() {
    let mut world = priced("claude 0 0\nsms 0\nvoice 0.5\n", &[("DAILY_BUDGET_USD", "1")]).await;
    world.settings.insert("TRANSCRIPTION_BASE_URL".into(), world.model.url());
    world.settings.insert("TRANSCRIPTION_API_KEY".into(), "key".into());
    world.restart().await;
    world.model.hear("hello");
    let two_minutes = [b"OggS".as_slice(), &[0; 239_996]].concat();
    for _ in 0..2 {
        let note = world.twilio.receive_with_media(BOB, "", &[("audio/ogg", &two_minutes)]);
        world.phone(BOB).deliver(&note).await;
        world.settle().await;
    }
    assert_eq!(world.model.recordings().len(), 1);
    assert_eq!(world.count("select cost from usage where agent = 'transcriber'").await, 1_000_000);
}

#[tokio::test]
async fn a_scheduled_prompt_at_the_cap_says_so_once() {
    let world = started(DIME_A_CALL, &[("DAILY_BUDGET_USD", "0.30")]).await;
    let hourly = json!({"schedule": "every hour", "prompt": "Tell me a joke"});
    world.model.script(crate::support::scripts::one_call(
        "scheduler-agent",
        "create_scheduled_job",
        hourly,
    ));
    world.ann().ask("amuse me hourly").await;
    let before = world.ann().heard().len();

    for _ in 0..3 {
        world.advance(TimeDelta::hours(1)).await;
    }

    let since = world.ann().heard().split_off(before);
    assert!(since.len() == 1 && since[0].contains(USED_UP), "{since:?}");
    assert_eq!(world.model.requests().len(), 3);
}

#[tokio::test]
async fn a_run_stops_at_its_cap_keeps_what_it_did_and_the_next_run_starts_afresh() {
    let world = started(DIME_A_CALL, &[("RUN_BUDGET_USD", "0.30")]).await;
    world.model.script(hands_to("memory-agent", |seen| {
        let item = format!("item {}", seen.tool_results().len());
        Say::call("remember_fact", json!({"fact": item}))
    }));

    let answer = world.ann().ask("go on for ever").await;

    assert_eq!(world.model.requests().len(), 3);
    assert!(answer.contains("item 1") && answer.contains("may cost $0.30 at most"), "{answer}");
    world.model.script(|_| Say::chat("Hello."));
    assert_eq!(world.ann().ask("hi").await, "Hello.");
}

#[tokio::test]
async fn parallel_steps_share_their_runs_cap() {
    let world = started(DIME_A_CALL, &[("RUN_BUDGET_USD", "0.40")]).await;
    world.model.script(|seen: &Seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner => Say::plan(&[("memory-agent", "think", &[][..]); 8]),
        _ => Say::text("Thought."),
    });
    world.ann().ask("think eight times").await;
    assert_eq!(world.model.requests().len(), 4);
    world.assert_books_balance().await;
}

#[tokio::test]
async fn the_overall_cap_holds_over_two_copies_and_thirty_people_at_once() {
    let world = priced(DIME_A_CALL, &[("TOTAL_DAILY_BUDGET_USD", "0.50")]).await;
    let copies = [world.spawn().await, world.spawn().await];
    let phones: Vec<_> =
        (0..30).map(|n| world.phone(&format!("+121255502{n:02}")).via(&copies[n % 2])).collect();

    let answers = join_all(phones.iter().map(|phone| phone.ask("hi"))).await;

    assert_eq!(world.model.requests().len(), 5);
    let told = answers.iter().filter(|answer| answer.contains("everyone here shares is used up"));
    assert_eq!(told.count(), 25, "{answers:?}");
    world.assert_books_balance().await;
}

#[tokio::test]
async fn what_a_dead_copy_held_counts_as_spent() {
    let world = priced(DIME_A_CALL, &[("TOTAL_DAILY_BUDGET_USD", "0.50")]).await;
    let gate = Gate::new();
    world.model.say([Say::chat("Hello.").after(&gate)]);
    let (dying, other) = (world.spawn().await, world.spawn().await);
    let ann = world.ann().via(&dying);
    let text = world.twilio.receive(&ann.address, "hi");
    let die = async {
        gate.reached_by(1).await;
        dying.kill();
    };
    assert!(tokio::join!(ann.try_deliver(&text), die).0.is_err());
    world.count("update day_totals set held_until = now() returning id").await;

    assert!(world.phone(BOB).via(&other).text("hi").await.contains(USED_UP));
    until("Ann's run is taken over", async || !ann.heard_with(USED_UP).is_empty()).await;
    assert_eq!(world.model.requests().len(), 1);
}

#[tokio::test]
async fn a_call_is_charged_to_the_model_that_answered() {
    let fallback = [("FALLBACK_MODEL", "anthropic/spare")];
    let world = started("claude 0 5000\nspare 0 1000\nsms 0\n", &fallback).await;
    world.model.say([Say::status(402), Say::chat("Hello.")]);
    world.ann().ask("hi").await;

    let rows =
        "select concat_ws(' ', model, calls, cost, held) from usage where agent <> '' order by 1";
    assert_eq!(world.column(rows).await, ["claude-haiku-5-5 0 0 0", "spare 1 20000 0"]);
}

#[test]
fn a_model_is_priced_by_the_longest_name_and_is_free_on_a_server_with_no_key() {
    let local = [("OPENAI_BASE_URL", "http://127.0.0.1:1/v1"), ("MODEL", "openai/qwen")];
    let config = Config::from_pairs(local).unwrap();
    let input = |model| config.known_price(model).map(|price| price.input);
    assert_eq!(input("claude-haiku-5-5"), Some(0.1));
    assert_eq!(input("anthropic/Claude-Haiku-4.5"), Some(1.0));
    assert_eq!((input("qwen"), input("novel")), (Some(0.0), None));
}

#[test]
fn a_wrong_price_is_refused_by_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for line in ["gpt 1", "gpt 1 -2", "gpt 1 NaN", "gpt 1 2 3 4 5", "sms", "* free"] {
        fs::write(&file, format!("# prices\n{line}\n")).unwrap();
        let refusal = Config::from_pairs([("PRICES_FILE", file.path().to_str().unwrap())]);
        let refusal = refusal.unwrap_err().to_string();
        assert!(refusal.starts_with("PRICES_FILE is wrong: line 2"), "{refusal}");
    }
}
