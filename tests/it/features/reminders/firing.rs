//! Each time of a reminder sends one text, whatever the clocks, the copies or the model do.

use futures::future::join_all;
use serde_json::json;
use textaide::{app::Service, base::config::Config};

use super::*;
use crate::support::{
    FULL_POOL, at,
    model::{Gate, Role, Say},
    scripts::{call_then_done, hands_to, one_call, schedule_cheering},
    until,
};

/// When each reminder text went, in New York.
async fn sent(world: &World) -> Vec<String> {
    let query = "select sent_at from messages where kind = 'reminder' order by id";
    let times = sqlx::query_scalar(query).fetch_all(world.pool()).await.unwrap();
    assert_eq!(fired(world).len(), times.len(), "each must reach the phone");
    times.into_iter().map(brief).collect()
}

#[tokio::test]
async fn a_reminder_goes_once_at_its_time_and_needs_no_model() {
    let world = World::start().await;
    let receipt = world.ann().text("remind me at 5pm to call mom").await;
    assert_eq!(receipt, "Reminder set for Mon 8 Mar, 5:00 PM: call mom");
    world.set_time(at("2027-03-08T21:59:59Z"));
    world.ann().ask("reminders").await;
    assert_eq!(fired(&world), NONE);

    world.advance(TimeDelta::seconds(1)).await;
    assert_eq!(fired(&world), ["Reminder: call mom"]);
    live_until(&world, "2027-03-15 10:00").await;
    assert_eq!(fired(&world).len(), 1);
    assert!(world.model.requests().is_empty(), "seven idle days cost nothing");
}

#[tokio::test]
async fn a_daily_reminder_goes_once_a_day_across_both_clock_changes() {
    let world = World::start().await;
    go_to(&world, "2027-03-12 12:00").await;
    world.ann().text("remind me every day at 2:30am to turn over").await;
    live_until(&world, "2027-03-15 12:00").await;
    world.ann().text("undo").await;

    go_to(&world, "2027-11-05 12:00").await;
    world.ann().text("remind me every day at 1:30am to turn over").await;
    live_until(&world, "2027-11-08 12:00").await;
    let spring = ["03-13 02:30", "03-14 03:30", "03-15 02:30"];
    assert_eq!(
        sent(&world).await,
        [spring, ["11-06 01:30", "11-07 01:30", "11-08 01:30"]].concat()
    );
}

#[tokio::test]
async fn weekdays_are_five_texts_a_week() {
    let world = World::start().await;
    go_to(&world, "2027-03-14 12:00").await;
    world.ann().text("remind me weekdays at 7am to run").await;
    live_until(&world, "2027-03-21 12:00").await;
    assert_eq!(sent(&world).await, [15, 16, 17, 18, 19].map(|day| format!("03-{day} 07:00")));
}

#[tokio::test]
async fn each_repeat_goes_as_it_was_said() {
    let cases = [
        ("every Monday and Thursday at 7pm", ["03-08 19:00", "03-11 19:00", "03-15 19:00"]),
        ("every other Friday at 5pm", ["03-12 17:00", "03-26 17:00", "04-09 17:00"]),
        ("first of the month at 10am", ["04-01 10:00", "05-01 10:00", "06-01 10:00"]),
        ("every day at 8am and 8pm", ["03-08 20:00", "03-09 08:00", "03-09 20:00"]),
        ("every 45 minutes", ["03-08 10:45", "03-08 11:30", "03-08 12:15"]),
    ];
    for (phrase, times) in cases {
        let world = World::start().await;
        world.ann().text(&format!("remind me {phrase} to stretch")).await;
        live_until(&world, &format!("2027-{}", times[2])).await;
        assert_eq!(sent(&world).await, times, "{phrase}");
    }
}

#[tokio::test]
async fn sunday_morning_said_on_sunday_evening_is_next_sunday() {
    let world = World::start().await;
    go_to(&world, "2027-03-14 20:00").await;
    let receipt = world.ann().text("remind me Sunday morning to call dad").await;
    assert_eq!(receipt, "Reminder set for Sun 21 Mar, 9:00 AM: call dad");
}

#[tokio::test]
async fn what_fell_due_during_downtime_goes_once_and_says_that_it_is_late() {
    let mut world = World::start().await;
    world.ann().text("remind me at 11 to leave").await;
    world.stop().await;
    world.set_time(new_york("2027-03-08 11:30"));
    world.restart().await;
    world.settle().await;
    assert_eq!(fired(&world), ["Reminder (late, due Mon 8 Mar, 11:00 AM): leave"]);

    world.ann().text("remind me daily at noon to eat").await;
    world.stop().await;
    world.set_time(new_york("2027-03-10 13:00"));
    world.restart().await;
    live_until(&world, "2027-03-11 12:00").await;
    assert_eq!(
        fired(&world)[1..],
        ["Reminder (late, due Mon 8 Mar, 12:00 PM): eat", "Reminder: eat"]
    );
}

#[tokio::test]
async fn a_prompt_that_fell_due_during_downtime_says_that_it_is_late() {
    let mut world = World::start().await;
    schedule_cheering(&world, "daily at 11").await;
    world.stop().await;
    world.set_time(new_york("2027-03-09 12:00"));
    world.restart().await;
    live_until(&world, "2027-03-10 11:00").await;
    assert_eq!(
        world.ann().heard_with("Chin up."),
        ["Task (late, due Mon 8 Mar, 11:00 AM):\nChin up.", "Chin up."]
    );
}

#[tokio::test]
async fn a_time_that_passed_while_its_text_waited_fires_now_marked_late() {
    let (world, gate) = (World::start().await, Gate::new());
    world.model.say([Say::chat("Hello.").after(&gate)]);
    let ann = world.ann();
    tokio::join!(ann.text("hi"), async {
        gate.reached_by(1).await;
        ann.text("remind me in 5 minutes to stir").await;
        world.set_time(new_york("2027-03-08 10:30"));
        gate.open();
    });
    world.settle().await;
    assert_eq!(fired(&world), ["Reminder (late, due Mon 8 Mar, 10:05 AM): stir"]);
}

#[tokio::test]
async fn two_reminders_close_together_stay_two() {
    let world = World::start().await;
    for (text, schedule, subject) in
        [("oven at 5", "at 5", "oven"), ("call Jo at 5:10", "at 5:10", "call Jo")]
    {
        let arguments = json!({"schedule": schedule, "text": subject});
        world.model.script(one_call("scheduler-agent", "create_scheduled_job", arguments));
        world.ann().ask(text).await;
    }
    let calls = world.model.requests().len();
    live_until(&world, "2027-03-08 18:00").await;
    assert_eq!(fired(&world), ["Reminder: oven", "Reminder: call Jo"]);
    assert_eq!(world.model.requests().len(), calls, "a model that is down could not stop them");
}

#[tokio::test]
async fn a_scheduled_prompt_runs_but_cannot_schedule_more() {
    let world = World::start().await;
    let task = json!({"schedule": "every Monday at 11", "prompt": "Each Monday, review my week"});
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", task.clone()));
    let receipt = world.ann().ask("review my week each Monday").await;
    assert!(receipt.starts_with("Task set for Mon 8 Mar, 11:00 AM (every Monday"), "{receipt}");

    let attempts = [
        ("create_scheduled_job", task),
        ("create_scheduled_job", json!({"schedule": "at 5", "text": "review"})),
        ("update_scheduled_job", json!({"id": 1, "schedule": "every 15 minutes"})),
    ];
    for ((tool, arguments), day) in attempts.into_iter().zip([8, 15, 22]) {
        world.model.script(hands_to("scheduler-agent", move |seen| match seen.role() {
            Role::Planner => Say::json(json!({
                "steps": [{"agent": "scheduler-agent", "task": "review", "dependsOn": []}],
                "finalResponseHint": "",
            })),
            _ => call_then_done(seen, tool, arguments.clone()),
        }));
        go_to(&world, &format!("2027-03-{day:02} 11:00")).await;
        let last = world.model.requests().pop().unwrap();
        assert!(last.tool_results()[0].content.contains("cannot schedule more"), "{tool}");
    }
    assert_eq!(due(&world).await, ["03-29 11:00"]);
}

#[tokio::test]
async fn two_copies_send_each_of_many_reminders_once() {
    let world = World::with(&[FULL_POOL]).await;
    let config = Config::from_pairs(world.settings.clone()).unwrap();
    let second = Box::pin(Service::start(config, world.clock.clone())).await.unwrap();
    let phones: Vec<_> =
        (0..120).map(|n| world.phone(&format!("+1212555{:04}", 1000 + n))).collect();
    for some in phones.chunks(8) {
        join_all(some.iter().map(|phone| phone.ask("remind me at 5pm to go home"))).await;
    }
    go_to(&world, "2027-03-08 17:00").await;
    assert!(phones.iter().all(|phone| phone.heard_with("Reminder: go home").len() == 1));
    Box::pin(second.stop()).await;
}

#[tokio::test]
async fn one_unreadable_reminder_holds_up_nobody_else() {
    let world = World::start().await;
    world.phone(crate::support::BOB).text("remind me at 4pm to break").await;
    world.ann().text("remind me at 5pm to go home").await;
    world.count("update reminders set schedule = '7' where text = 'break' returning id").await;
    world.set_time(new_york("2027-03-08 17:00"));
    until("Ann's reminder goes", async || fired(&world) == ["Reminder: go home"]).await;
}
