//! Lateness is judged when a text leaves, not when it is written.

use super::*;
use crate::support::{scripts::schedule_cheering, until};

/// Goes to 11:00, where Twilio answers 503, and lets it recover `minutes` later.
async fn outage_at_eleven(world: &World, minutes: i64) {
    let attempts = world.twilio.attempts();
    world.twilio.fail_next(1000, 503);
    world.set_time(new_york("2027-03-08 11:00"));
    until("a send is refused", async || world.twilio.attempts() > attempts).await;
    world.set_time(world.clock.now() + TimeDelta::minutes(minutes));
    // One more refusal, to show that the note is not added twice.
    let attempts = world.twilio.attempts();
    until("it is refused again", async || world.twilio.attempts() > attempts).await;
    world.twilio.recover();
    world.settle().await;
}

#[tokio::test]
async fn a_reminder_that_twilio_held_up_says_that_it_is_late() {
    for (minutes, text) in
        [(3, "Reminder (late, due Mon 8 Mar, 11:00 AM): leave"), (1, "Reminder: leave")]
    {
        let world = World::start().await;
        world.ann().text("remind me at 11 to leave").await;
        outage_at_eleven(&world, minutes).await;
        assert_eq!(fired(&world), [text]);
    }
}

#[tokio::test]
async fn so_does_the_answer_of_a_task() {
    let world = World::start().await;
    schedule_cheering(&world, "at 11").await;
    outage_at_eleven(&world, 3).await;
    assert_eq!(world.ann().heard_with("Chin"), ["Task (late, due Mon 8 Mar, 11:00 AM):\nChin up."]);
}

#[tokio::test]
async fn a_task_that_starts_late_and_is_then_held_up_says_so_once() {
    let world = World::start().await;
    schedule_cheering(&world, "at 10:30am").await;
    outage_at_eleven(&world, 3).await;
    assert_eq!(world.ann().heard_with("Chin"), ["Task (late, due Mon 8 Mar, 10:30 AM):\nChin up."]);
}

#[tokio::test]
async fn one_that_twilio_had_after_all_is_not_sent_again_as_late() {
    let world = World::with(&[("TWILIO_CATCH_UP", "off")]).await;
    world.ann().text("remind me at 11 to leave").await;
    world.twilio.drop_next_reply();
    world.twilio.fail_listings(2);
    world.set_time(new_york("2027-03-08 11:00"));
    until("Twilio has it", async || !fired(&world).is_empty()).await;
    world.advance(TimeDelta::minutes(3)).await;
    assert_eq!(fired(&world), ["Reminder: leave"]);
}
