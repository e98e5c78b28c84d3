//! A machine that answers whatever it is sent.

use chrono::TimeDelta;
use serde_json::json;

use crate::support::{BOB, NO_MODEL, World, scripts::one_call};

const DEFAULTS: [(&str, &str); 2] = [("RATE_LIMIT_PER_MINUTE", ""), ("REPEAT_LIMIT", "")];
const DRIVING: &str = "I'm driving, and will see your message when I get where I'm going.";

/// Answers each message of ours after `pause`, until none comes. Returns all that it was sent.
async fn respond(world: &World, pause: i64, words: impl Fn(usize) -> String) -> Vec<String> {
    let (ann, mut answered) = (world.ann(), world.ann().heard().len());
    let before = answered;
    ann.text(&words(0)).await;
    loop {
        world.settle().await;
        if ann.heard().len() == answered {
            return ann.heard().split_off(before);
        }
        answered += 1;
        assert!(answered < before + 60, "the loop does not end");
        world.set_time(world.clock.now() + TimeDelta::seconds(pause));
        ann.text(&words(answered)).await;
    }
}

#[tokio::test]
async fn the_same_text_over_and_over_is_told_once_and_then_left_and_any_other_is_answered() {
    for (settings, pause) in [(&[][..], 3), (&NO_MODEL[..], 300)] {
        let world = World::with(&[&DEFAULTS[..], settings].concat()).await;
        let heard = respond(&world, pause, |_| DRIVING.into()).await;
        assert_eq!(heard.len(), 9, "{heard:?}");
        assert!(heard[8].contains("auto-reply"), "{}", heard[8]);
        assert!(world.model.requests().len() <= 8);

        assert_eq!(world.phone(BOB).ask(DRIVING).await, heard[0]);
        assert_eq!(world.ann().ask("I have parked").await, heard[0]);
    }
}

#[tokio::test]
async fn replies_that_differ_each_time_end_too_and_reminders_and_commands_still_work() {
    let world = World::with(&DEFAULTS).await;
    let heard = respond(&world, 4, |n| format!("Thanks, your ticket is {n}.")).await;
    assert!(heard.len() > 40 && heard.last().unwrap().contains("auto-replies"), "{heard:?}");

    world.advance(TimeDelta::minutes(1)).await;
    assert_eq!(world.ann().ask("it's me again").await, "Hello.");
    sqlx::query("update people set quick_turns = 40").execute(world.pool()).await.unwrap();
    assert!(world.ann().ask("and again").await.contains("auto-replies"));
    assert!(world.ann().ask("remind me at 5pm to rest").await.contains("Reminder set"));
    assert!(world.ann().ask("/id").await.contains("Your address"));
}

#[tokio::test]
async fn a_person_may_repeat_what_does_work_or_repeat_anything_slowly() {
    let world = World::with(&[("REPEAT_LIMIT", "3")]).await;
    let ann = world.ann();
    for _ in 0..5 {
        world.advance(TimeDelta::minutes(16)).await;
        assert_eq!(ann.ask("hi").await, "Hello.");
    }
    world.model.script(one_call("memory-agent", "recall_facts", json!({"query": "dentist"})));
    for request in ["who is my dentist?", "undo", "/id"] {
        for _ in 0..5 {
            let answer = ann.ask(request).await;
            assert!(!answer.contains("auto-repl"), "{request}: {answer}");
        }
    }
}

#[tokio::test]
async fn a_long_run_of_quick_texts_that_do_work_is_not_stopped() {
    let world = World::with(&DEFAULTS).await;
    world.model.script(one_call("memory-agent", "recall_facts", json!({})));
    world.ann().ask("look up one").await;
    sqlx::query("update people set quick_turns = 40").execute(world.pool()).await.unwrap();
    assert!(!world.ann().ask("look up another").await.contains("auto-repl"));
}

#[tokio::test]
async fn with_no_model_a_slow_loop_of_differing_replies_ends_too() {
    let world = World::with(&[&DEFAULTS[..], &NO_MODEL[..]].concat()).await;
    let heard = respond(&world, 120, |n| format!("Thanks, your ticket is {n}.")).await;
    assert!(heard.last().unwrap().contains("auto-replies"), "{heard:?}");
}
