//! Only what Twilio took is charged, and only once.

use super::*;
use crate::support::{model::Say, until};

const SEGMENTS: &str = "select sum(segments)::int8 from usage";

#[tokio::test]
async fn texts_that_never_reach_twilio_are_neither_charged_nor_counted_as_sent() {
    let world = World::start().await;
    world.ann().ask("remind me every hour to drink").await;
    let spent = world.spent_by(ANN).await;

    world.twilio.fail_next(1, 400);
    world.advance(TimeDelta::hours(1)).await;
    // The first is refused by Twilio, which alone knows of the STOP, and the second is not tried.
    world.twilio.receive(ANN, "STOP");
    for _ in 0..2 {
        world.advance(TimeDelta::hours(1)).await;
    }

    assert_eq!(world.count("select count(*) from outbox where state = 'failed'").await, 3);
    assert_eq!((world.spent_by(ANN).await, world.count(SEGMENTS).await), (spent, 1));
    let sent = "select sum(count)::int8 from activity_between(0, 1000) where measure = 'sent'";
    assert_eq!(world.count(sent).await, 1);
    world.assert_books_balance().await;
}

#[tokio::test]
async fn a_text_is_charged_when_twilio_takes_it_and_once_however_often_it_was_tried() {
    let world = World::start().await;
    world.ann().ask("remind me in 1 minute to stir").await;
    let held = world.twilio.hold_next();
    world.set_time(world.clock.now() + TimeDelta::minutes(1));
    held.arrived().await;
    assert_eq!(world.spent_by(ANN).await, SEGMENT);
    held.release();
    world.settle().await;
    assert_eq!(world.spent_by(ANN).await, 2 * SEGMENT);

    world.ann().ask("remind me in 1 minute to serve").await;
    world.twilio.fail_next(1, 503);
    world.twilio.drop_next_reply();
    minutes_pass(&world, 1).await;
    assert_eq!(world.spent_by(ANN).await, 4 * SEGMENT);
    world.assert_books_balance().await;
}

#[tokio::test]
async fn a_reply_that_was_lost_and_then_refused_is_refunded() {
    let world = World::start().await;
    // The response is dropped on the way, so Twilio never has the reply.
    world.ann().post("/webhook/sms", &world.twilio.receive(ANN, "reminders")).await;
    assert_eq!(world.spent_by(ANN).await, SEGMENT);
    world.twilio.fail_next(1, 400);
    minutes_pass(&world, 1).await;
    until("it is refunded", async || world.spent_by(ANN).await == 0).await;
    world.assert_books_balance().await;
}

#[tokio::test]
async fn a_call_that_timed_out_is_charged_for_its_input() {
    let world = World::with(&[("CLASSIFIER_DEADLINE_SECONDS", "1")]).await;
    world.model.say([Say::hang(), Say::plan(&[]), Say::text("Hello.")]);
    world.ann().ask("hi").await;
    let failed = "select min(cost) from model_calls where failed and agent = 'classifier'";
    // At ten cents a million tokens. The room for its answer alone would cost 256.
    assert!((1..200).contains(&world.count(failed).await));
    world.assert_books_balance().await;
}
