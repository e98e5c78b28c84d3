//! STOP, START and HELP, and the reactions that phones send as texts.

use super::*;
use crate::support::{ANN, BOB};

const OPTED_OUT: &str = "select count(*) from addresses where opted_out_at is not null";

#[tokio::test]
async fn cancel_alone_opts_out_until_start_and_cancel_the_dentist_is_ordinary() {
    let world = acquainted(ANN, &[]).await;
    let ann = world.ann();
    ann.ask("remind me in 5 minutes to stretch").await;
    ann.ask("remind me in 10 minutes to drink").await;
    assert!(!ann.text("cancel the dentist").await.is_empty());
    world.settle().await;
    assert_eq!(world.count(OPTED_OUT).await, 0);

    world.model.take_requests();
    let (runs, attempts) =
        (world.count("select count(*) from runs").await, world.twilio.attempts());
    assert_eq!(ann.text(" Cancel ").await, "");
    assert_eq!(world.count(OPTED_OUT).await, 1);
    world.advance(TimeDelta::minutes(5)).await;
    assert_eq!(world.twilio.attempts(), attempts);
    let errors = world.column("select error from outbox where state = 'failed'").await;
    assert!(errors[0].contains("opted out") && errors[0].contains("21610"), "{errors:?}");

    assert_eq!(ann.text("START").await, "");
    world.advance(TimeDelta::minutes(5)).await;
    assert_eq!(ann.heard().last().unwrap(), "Reminder: drink");
    assert_eq!(world.count("select count(*) from runs").await, runs);
    assert_eq!(world.model.requests().len(), 0);
}

#[tokio::test]
async fn an_opt_out_that_only_twilio_knows_of_is_learnt_and_not_retried() {
    let world = acquainted(ANN, &[("TWILIO_CATCH_UP", "off")]).await;
    world.ann().ask("remind me in 5 minutes to stretch").await;
    world.twilio.receive(ANN, "STOP");
    world.advance(TimeDelta::minutes(5)).await;
    let_pass(&world, TimeDelta::hours(1)).await;
    assert_eq!((world.twilio.attempts(), world.count(OPTED_OUT).await), (1, 1));
}

#[tokio::test]
async fn yes_resumes_after_an_opt_out_and_is_otherwise_an_answer() {
    let world = acquainted(ANN, &[]).await;
    world.ann().text("stop").await;
    assert_eq!(world.ann().text("Yes").await, "");
    assert_eq!(world.count(OPTED_OUT).await, 0);
    assert_eq!(world.ann().text("Yes").await, "Hello.");
}

#[tokio::test]
async fn a_stop_that_is_caught_up_late_does_not_undo_a_newer_start() {
    let world = acquainted(ANN, &[]).await;
    world.twilio.receive(ANN, "STOP");
    world.advance(TimeDelta::minutes(5)).await;
    world.ann().text("START").await;
    let_pass(&world, TimeDelta::minutes(2)).await;
    assert_eq!(world.count("select count(*) from messages where body = 'STOP'").await, 1);
    assert_eq!(world.count(OPTED_OUT).await, 0);
}

#[tokio::test]
async fn the_operators_own_keywords_count_and_whatsapp_has_none() {
    let world = acquainted(ANN, &[]).await;
    assert!(!world.phone(ANN_ON_WHATSAPP).text("quit").await.is_empty());
    assert_eq!(world.count(OPTED_OUT).await, 0);
    let form = [world.twilio.receive(ANN, "arret"), fields(&[("OptOutType", "STOP")])].concat();
    assert_eq!(world.ann().deliver(&form).await, "");
    assert_eq!(world.count(OPTED_OUT).await, 1);
}

#[tokio::test]
async fn help_is_answered_without_a_model() {
    let world = acquainted(ANN, &[]).await;
    world.ann().ask("HELP").await;
    assert_eq!(world.ann().heard_with("/help all").len(), 1);
    assert_eq!(world.model.requests().len(), 0);
}

#[tokio::test]
async fn a_reaction_causes_no_run_and_no_reply_then_or_later() {
    let world = acquainted(ANN, &[]).await;
    for reaction in [
        "Liked \"Reminder set for…\"",
        "Loved “Hello.”",
        "Laughed at “hi”",
        "Liked “Sent from your Twilio trial account - Hello.”",
        "Removed a like from “Hello.”",
        "Reacted 😂 to “Hello.”",
        "\u{200a}\u{200b}👍\u{200b} to “\u{200a}Hello.\u{200a}”\u{200a}",
    ] {
        assert_eq!(world.ann().text(reaction).await, "", "{reaction}");
    }
    let_pass(&world, TimeDelta::minutes(2)).await;
    assert_eq!(world.count("select count(*) from runs").await, 1);
    assert_eq!(world.ann().text("Liked the film, thanks").await, "Hello.");
}

#[tokio::test]
async fn words_that_only_look_like_a_reaction_are_answered() {
    let world = acquainted(ANN, &[]).await;
    let piece = "It is long, and the first hundred pages are slow, but the rest repays them";
    let advice = format!("Try Dune. {piece}.");
    world.model.script(move |_| Say::chat(&advice));
    let advice = world.ann().ask("what should I read?").await;

    assert_eq!(world.ann().text("Loved \"Dune\"").await, advice);
    assert_eq!(world.ann().text(&format!("Loved “{piece}”")).await, "");
    // Bob was never sent those words.
    assert_eq!(world.phone(BOB).text(&format!("Loved “{piece}”")).await, advice);
}
