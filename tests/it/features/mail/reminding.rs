//! What a mail can and cannot do by way of reminders.

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::{
    follow_up::{REQUEST, diligent, with_deadlines},
    provider::Provider,
    steps::*,
};
use crate::support::{
    BOB, World,
    model::{Role, Say},
    scripts::approval_code,
};

const ALL: &str = "select count(*) from reminders";
const ASKS: &str = "Reply OK";

/// Ann has her mail read, and a step that depends on it sets these. Returns all that she is told.
async fn after_reading(world: &World, reminders: Vec<Value>) -> String {
    let calls: Vec<_> = reminders.into_iter().map(|it| ("create_scheduled_job", it)).collect();
    world.model.script(move |seen| match (seen.role(), seen.tool_results().len()) {
        (Role::Classifier, _) => Say::work("On it."),
        (Role::Planner, _) => {
            Say::plan(&[("email-agent", "Read", &[]), ("scheduler-agent", "Remind", &[0])])
        }
        (Role::Specialist, 0) if seen.has_tool("get_emails") => Say::call("get_emails", json!({})),
        (Role::Specialist, 0) => Say::calls(calls.clone()),
        _ => Say::text("Pat wrote."),
    });
    let before = world.ann().heard().len();
    world.ann().ask(REQUEST).await;
    world.ann().heard()[before..].join("\n")
}

fn reminder(schedule: &str, text: &str) -> Value {
    json!({"schedule": schedule, "text": text})
}

#[tokio::test]
async fn twenty_reminders_for_every_minute_ask_and_affect_nobody_else() {
    let provider = Provider::google().await;
    let mut world = with_deadlines(&provider).await;
    world.settings.remove("DAILY_BUDGET_USD");
    world.restart().await;
    let long = |number| reminder("every minute", &format!("{number} {}", "ж".repeat(990)));

    let question = after_reading(&world, (0..20).map(long).collect()).await;

    assert_eq!(world.count(ALL).await, 0);
    let approved = world.ann().ask(&format!("OK {}", approval_code(&question))).await;
    assert!(approved.contains("a day in texts"), "not even once approved: {approved}");
    world.advance(TimeDelta::minutes(7)).await;
    assert_eq!(world.count(ALL).await, 0);
    world.model.script(|_| Say::chat("Hello."));
    assert_eq!(world.phone(BOB).ask("hi").await, "Hello.");
}

#[tokio::test]
async fn only_what_comes_at_most_daily_is_set_unasked() {
    let provider = Provider::google().await;
    let world = with_deadlines(&provider).await;
    let nag = json!({"schedule": "tomorrow at 5pm", "text": "pay", "nag": true});
    let often = ["every hour", "every day at 8am and 8pm", "0,30 9 * * 1"];
    for arguments in often.map(|schedule| reminder(schedule, "pay")).into_iter().chain([nag]) {
        let answer = after_reading(&world, vec![arguments]).await;
        assert!(answer.contains(ASKS), "{answer}");
    }
    assert_eq!(world.count(ALL).await, 0);

    let modest = ["tomorrow at 5pm", "every day at 8am", "weekdays at 9am", "every 2 days"];
    let answer = after_reading(&world, modest.map(|it| reminder(it, it)).into()).await;
    assert!(!answer.contains(ASKS), "{answer}");
    assert_eq!(world.count(ALL).await, 4);
}

#[tokio::test]
async fn quiet_hours_follow_the_mark_and_not_an_argument() {
    let provider = Provider::google().await;
    let world = with_deadlines(&provider).await;
    let answer = after_reading(&world, vec![reminder("every day at 3am", "wake")]).await;
    assert!(answer.contains("Wed 28 Jan, 7:00 AM"), "{answer}");
    world.ann().ask("remind me tomorrow at 3am to catch the flight").await;

    world.advance(TimeDelta::hours(12)).await;
    assert_eq!(world.ann().heard_with("Reminder:"), ["Reminder: catch the flight"]);
    world.advance(TimeDelta::hours(4)).await;
    assert_eq!(world.ann().heard_with("Reminder: wake").len(), 1);
}

#[tokio::test]
async fn reading_the_same_mail_twice_sets_its_reminders_once() {
    let provider = Provider::google().await;
    let world = with_deadlines(&provider).await;
    world.model.script(diligent("today"));
    world.ann().ask(REQUEST).await;
    let again = world.ann().ask(REQUEST).await;
    assert_eq!(world.count(ALL).await, 2);
    assert!(again.contains("Already set for Fri 30 Jan, 9:00 AM: the report"), "{again}");
}

#[tokio::test]
async fn other_words_and_no_email_id_make_no_second_reminder_but_a_deleted_one_can_be_set_again() {
    let provider = Provider::google().await;
    let world = with_deadlines(&provider).await;
    after_reading(&world, vec![reminder("Friday", "the report")]).await;
    let again = after_reading(&world, vec![reminder("Friday at 9am", "send Pat's report")]).await;
    assert!(again.contains("Already set for"), "{again}");
    assert_eq!(world.count(ALL).await, 1);

    world.ann().ask("reminders").await;
    world.ann().ask("delete 1").await;
    let anew = after_reading(&world, vec![reminder("Friday", "the report")]).await;
    assert!(anew.contains("Reminder set for"), "{anew}");
}

#[tokio::test]
async fn another_time_for_the_same_mail_asks_and_is_then_set() {
    let provider = Provider::google().await;
    let world = with_deadlines(&provider).await;
    let id = newest_id(&world).await;
    after_reading(&world, vec![reminder("Friday", "the report")]).await;
    let named = json!({"schedule": "Thursday", "text": "the report", "email_id": id});
    for (arguments, count) in [(named, 1), (reminder("Friday at 2pm", "the report"), 2)] {
        let question = after_reading(&world, vec![arguments]).await;
        assert_eq!(world.count(ALL).await, count);
        let receipt = world.ann().ask(&format!("OK {}", approval_code(&question))).await;
        assert!(receipt.starts_with("Reminder set for"), "{receipt}");
    }
}
