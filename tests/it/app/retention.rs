use chrono::TimeDelta;
use serde_json::json;

use crate::support::{ANN, World, model::Say, scripts::one_call, until};

const PHOTO: (&str, &[u8]) = ("image/jpeg", b"\xff\xd8\xff\xe0 a photo");

/// A photo, and a run with a journal that remembers `fact`.
async fn a_day_in_the_life(world: &World, fact: &str) {
    world.model.script(one_call("memory-agent", "remember_fact", json!({"fact": fact})));
    world.ann().ask(&format!("do note: {fact}")).await;
    world.model.script(|_| Say::chat("Nice."));
    world.ann().deliver(&world.twilio.receive_with_media(ANN, "", &[PHOTO])).await;
    world.settle().await;
}

async fn mentions(world: &World, table: &str, word: &str) -> i64 {
    world.count(&format!("select count(*) from {table} it where it::text like '%{word}%'")).await
}

#[tokio::test]
async fn by_default_media_and_journals_go_after_a_month_and_messages_stay() {
    let mut world = World::start().await;
    a_day_in_the_life(&world, "likes figs").await;
    world.advance(TimeDelta::days(2)).await;
    a_day_in_the_life(&world, "likes plums").await;
    let messages = world.count("select count(*) from messages").await;

    world.advance(TimeDelta::days(29)).await;
    world.restart().await;

    let old = "select count(*) from journal join runs on id = run_id where said_at < '2027-03-09'";
    until("the old journals are gone", async || world.count(old).await == 0).await;
    assert_eq!(world.count("select count(*) from media").await, 1);
    assert!(mentions(&world, "journal", "plums").await > 0);
    assert_eq!(world.count("select count(*) from messages").await, messages);
}

#[tokio::test]
async fn old_messages_go_with_all_that_quotes_them_and_memory_reminders_and_costs_stay() {
    let mut world = World::with(&[("RETAIN_MESSAGES_DAYS", "7")]).await;
    a_day_in_the_life(&world, "likes figs").await;
    world.ann().ask("remind me in 9 days to buy figs").await;
    world.ann().ask("/export").await;
    let more_than_a_batch = "with added as (
            insert into messages (person_id, thread_id, kind, address, body, untrusted, sent_at)
            select person_id, thread_id, kind, address, 'figs', false, sent_at
            from (table messages limit 1) first, generate_series(1, 1200) returning id)
        update threads set summary = 'figs', summarised_through = (select max(id) from added)
        returning id";
    world.count(more_than_a_batch).await;
    world.advance(TimeDelta::days(8) + TimeDelta::hours(1)).await;
    world.ann().ask("plums").await;
    let calls = world.count("select count(*) from model_calls").await;

    world.restart().await;

    until("the summary is gone", async || mentions(&world, "threads", "figs").await == 0).await;
    for table in ["messages", "outbox", "runs", "steps", "journal", "changes"] {
        assert_eq!(mentions(&world, table, "figs").await, 0, "{table}");
    }
    assert_eq!(world.count("select count(*) from approvals").await, 0);
    assert_eq!(mentions(&world, "messages", "plums").await, 1);
    assert_eq!(world.count("select count(*) from model_calls").await, calls);
    assert!(world.ann().ask("/memory").await.contains("likes figs"));
    world.advance(TimeDelta::days(1)).await;
    assert_eq!(world.ann().heard_with(": buy figs").len(), 2, "the receipt and the reminder");
}

#[tokio::test]
async fn a_providers_words_go_with_the_journal_or_with_the_messages_whichever_is_first() {
    for setting in ["RETAIN_JOURNALS_DAYS", "RETAIN_MESSAGES_DAYS"] {
        let mut world = World::with(&[(setting, "7")]).await;
        for (fruit, days) in [("figs", 2), ("plums", 6)] {
            world.model.say([Say::error(400, &format!("Cannot take: {fruit}"))]);
            world.ann().ask(fruit).await;
            assert!(mentions(&world, "model_calls", fruit).await > 0);
            world.advance(TimeDelta::days(days)).await;
        }
        world.restart().await;

        until("the words are gone", async || mentions(&world, "model_calls", "figs").await == 0)
            .await;
        assert!(mentions(&world, "model_calls", "plums").await > 0);
    }
}
