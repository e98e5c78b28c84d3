//! Texts that come faster than the rate limit.

use chrono::TimeDelta;

use crate::support::{BOB, NO_MODEL, World, model::Say};

const HELD_BACK: &str = "select count(*) from pgmq.q_jobs
    where message ->> 'kind' = 'run' and last_read_at is null and vt > now()";

fn chore(n: usize) -> String {
    format!("remind me in {n} hours to do chore {n}")
}

#[tokio::test]
async fn thirty_reminders_at_once_are_all_set_in_order_and_commands_do_not_wait() {
    let world = World::with(&[("RATE_LIMIT_PER_MINUTE", ""), ("REPEAT_LIMIT", "")]).await;
    let ann = world.ann().hearing_on_arrival();
    for n in 10..40 {
        assert_eq!(ann.text(&chore(n)).await.contains("Reminder set"), n < 30, "{n}");
    }
    assert!(ann.text("/cancel").await.contains("Still to be done"));
    assert!(world.count(HELD_BACK).await > 0);
    assert_eq!(world.phone(BOB).text("hi").await, "Hello.");

    world.skip_waits().await;
    world.settle().await;
    let receipts = ann.heard_with("Reminder set");
    assert_eq!(receipts.len(), 30);
    assert!((10..).zip(receipts).all(|(n, receipt)| receipt.contains(&format!("chore {n}"))));

    world.advance(TimeDelta::minutes(2)).await;
    assert_eq!(ann.text("hi").await, "Hello.");
}

#[tokio::test]
async fn a_text_over_the_limit_is_answered_when_its_turn_comes_even_after_a_restart() {
    let mut world = World::with(&[]).await;
    world.ann().ask("hi").await;
    let used_up = "update people set rate_limit = 60, rate_refilled_at = $1 + interval '1 minute'";
    sqlx::query(used_up).bind(world.clock.now()).execute(world.pool()).await.unwrap();
    world.model.say([Say::chat("In my own time.")]);

    assert_eq!(world.ann().text("and now?").await, "");
    world.restart().await;
    world.settle().await;
    assert_eq!(world.ann().heard(), ["Hello.", "In my own time."]);
}

#[tokio::test]
async fn past_two_hundred_waiting_the_sender_is_told_and_cancelling_gives_the_turns_back() {
    let mut settings = vec![("RATE_LIMIT_PER_MINUTE", "1")];
    settings.extend(NO_MODEL);
    let world = World::with(&settings).await;
    let ann = world.ann();
    ann.ask("the first").await;
    let (mut sent, mut notice) = (0, String::new());
    while notice.is_empty() {
        sent += 1;
        assert!(sent < 220, "no notice");
        notice = ann.text(&format!("number {sent}")).await;
    }
    assert!(sent > 200 && notice.contains(&format!("did not take \"number {sent}\"")), "{notice}");
    assert_eq!(ann.text("one more").await, "", "the notice covers it");
    assert_eq!(world.count("select count(*) from runs").await, sent);
    assert!(ann.text("/status").await.contains("waiting"));

    ann.ask("/cancel all").await;
    ann.text("afresh").await;
    let later_than_one_turn =
        "select count(*) from pgmq.q_jobs where vt > now() + interval '1 min'";
    assert_eq!((world.count(HELD_BACK).await, world.count(later_than_one_turn).await), (1, 0));
}

#[tokio::test]
async fn a_flood_of_commands_is_paced_apart_from_texts_and_loses_none() {
    let world = World::with(&[("RATE_LIMIT_PER_MINUTE", "1"), ("REPEAT_LIMIT", "")]).await;
    let ann = world.ann();
    for n in 0..62 {
        assert_eq!(ann.text("/id").await.is_empty(), n >= 60, "{n}");
    }
    assert_eq!(ann.text("hi").await, "Hello.");
    world.settle().await;
    assert_eq!(ann.heard_with("Your address").len(), 62);
}

#[tokio::test]
async fn many_waiting_texts_are_taken_a_few_at_a_time() {
    let world = World::start().await;
    let gate = world.model.hold_work();
    world.model.say([Say::work("On it."), Say::plan(&[]), Say::text("Hm."), Say::chat("Noted.")]);
    world.ann().begin("something slow").await;
    for n in 0..20 {
        world.ann().text(&format!("thought {n}")).await;
    }
    gate.open();
    world.settle().await;
    assert_eq!(world.ann().heard_with("Noted.").len(), 3);
}
