//! Snoozes and nags add texts without disturbing the reminder that they follow.

use super::*;
use crate::support::{model::Say, scripts::approval_code};

const NAG: &str = "Reminder: pay rent\nReply DONE when it is done.";

#[tokio::test]
async fn a_snooze_is_one_more_text_and_tomorrow_is_unchanged() {
    let world = World::start().await;
    let ann = world.ann();
    ann.text("remind me daily at noon to take my pill").await;
    go_to(&world, "2027-03-08 12:00").await;
    assert_eq!(ann.text("snooze 20").await, "Snoozed until Mon 8 Mar, 12:20 PM: take my pill");
    assert_eq!(due(&world).await, ["03-08 12:20", "03-09 12:00"]);
    live_until(&world, "2027-03-08 12:30").await;
    assert_eq!(ann.text("done").await, "Marked done: take my pill");
    assert_eq!(ann.text("undo").await, "Undone: Marked done: take my pill");
    assert_eq!(fired(&world), ["Reminder: take my pill"; 2]);
    assert_eq!(due(&world).await, ["03-09 12:00"]);
    assert!(world.model.requests().is_empty());
}

#[tokio::test]
async fn a_second_snooze_replaces_the_first_and_done_ends_it() {
    let world = World::start().await;
    let ann = world.ann();
    ann.text("remind me at noon to eat").await;
    go_to(&world, "2027-03-08 12:00").await;
    ann.text("snooze").await;
    ann.text("snooze until 3").await;
    assert_eq!(due(&world).await, ["03-08 15:00"]);
    ann.text("undo").await;
    assert_eq!(due(&world).await, ["03-08 12:10"]);
    ann.text("done").await;
    assert_eq!(due(&world).await, NONE);
}

#[tokio::test]
async fn reminders_that_came_together_are_snoozed_together() {
    let world = World::start().await;
    for text in ["at 11 to leave", "at noon to eat", "at noon to drink"] {
        world.ann().text(&format!("remind me {text}")).await;
    }
    live_until(&world, "2027-03-08 12:00").await;
    let receipt = world.ann().text("snooze 1h").await;
    assert!(receipt.contains("eat") && receipt.contains("drink") && !receipt.contains("leave"));
}

#[tokio::test]
async fn nagging_ends_after_five_texts() {
    let world = World::start().await;
    let receipt = world.ann().text("nag me at 3 to pay rent").await;
    assert_eq!(receipt, "Reminder set for Mon 8 Mar, 3:00 PM (until done): pay rent");
    live_until(&world, "2027-03-10 10:00").await;
    assert_eq!(fired(&world), [NAG; 5]);
}

#[tokio::test]
async fn done_ends_the_nags_even_after_other_talk_but_not_the_repeat() {
    let world = World::start().await;
    world.ann().text("remind me daily at 3 to pay rent until done").await;
    live_until(&world, "2027-03-08 15:20").await;
    world.model.say([Say::chat("Hello.")]);
    world.ann().ask("hi").await;
    assert_eq!(world.ann().text("DONE").await, "Marked done: pay rent");
    assert_eq!(due(&world).await, ["03-09 15:00"]);
    assert_eq!(fired(&world), [NAG; 2]);
    go_to(&world, "2027-03-09 15:00").await;
    assert_eq!(due(&world).await, ["03-09 15:15", "03-10 15:00"]);

    world.ann().text("reminders").await;
    world.ann().text("delete 2").await;
    assert_eq!(due(&world).await, NONE, "its nags go with it");
}

#[tokio::test]
async fn quiet_hours_hold_nags_but_not_what_the_person_timed() {
    let world = World::start().await;
    let ann = world.ann();
    assert!(ann.text("/quiet").await.starts_with("Quiet hours are 10:00 PM to 7:00 AM."));
    assert!(ann.text("/quiet 9-6:30").await.starts_with("Quiet hours are 9:00 PM to 6:30 AM."));
    assert!(ann.text("/quiet soon").await.starts_with("Give two different times"));
    ann.text("nag me at 8:50pm to pay rent").await;
    ann.text("nag me at 11pm to sleep").await;
    live_until(&world, "2027-03-08 23:00").await;
    assert_eq!(fired(&world).len(), 2);
    assert_eq!(due(&world).await, ["03-08 23:15", "03-09 06:30"]);

    assert_eq!(ann.text("/quiet off").await, "Quiet hours are off.");
    ann.text("undo").await;
    assert!(ann.text("/quiet").await.contains("9:00 PM to 6:30 AM"));
}

#[tokio::test]
async fn a_nag_that_downtime_pushed_into_the_night_waits_for_morning() {
    let mut world = World::start().await;
    world.ann().text("nag me at 9pm to pay rent").await;
    go_to(&world, "2027-03-08 21:00").await;
    world.stop().await;
    world.set_time(new_york("2027-03-09 03:00"));
    world.restart().await;
    world.settle().await;
    assert_eq!(due(&world).await, ["03-09 07:00"]);
    assert_eq!(fired(&world), [NAG]);
    go_to(&world, "2027-03-09 07:00").await;
    assert_eq!(fired(&world), [NAG; 2]);
}

#[tokio::test]
async fn in_safe_mode_a_snooze_asks_first() {
    let world = World::start().await;
    let ann = world.ann();
    ann.text("remind me at noon to eat").await;
    ann.text("/safe on").await;
    go_to(&world, "2027-03-08 12:00").await;
    let question = ann.text("snooze 20").await;
    assert!(question.contains("Remind you again (in 20 minutes): eat"), "{question}");
    assert_eq!(due(&world).await, NONE);
    ann.text(&format!("OK {}", approval_code(&question))).await;
    assert_eq!(due(&world).await, ["03-08 12:20"]);
}
