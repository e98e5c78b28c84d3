//! How answers reach the phone.

use textaide::channels::segments;

use super::*;
use crate::support::{
    World,
    model::Say,
    scripts::{consults, one_call},
};

/// A world in which Ann has texted before, so that no reply carries a welcome.
async fn acquainted() -> World {
    let world = World::start().await;
    world.ann().ask("hi").await;
    world.model.take_requests();
    world
}

#[tokio::test]
async fn after_three_errors_from_twilio_the_answer_is_sent_once_and_the_work_is_not_repeated() {
    for status in [429, 500] {
        let world = acquainted().await;
        world.model.script(one_call(
            "scheduler-agent",
            "create_scheduled_job",
            dentist_arguments(),
        ));
        world.twilio.fail_next(3, status);

        world.ann().text_for_rest(DENTIST_REQUEST).await;
        world.settle().await;
        assert_eq!(world.ann().heard().pop().unwrap(), DENTIST_RECEIPT);
        assert_eq!((world.twilio.attempts(), world.twilio.sent().len()), (4, 1));
        assert_eq!(world.model.requests().len(), 3);
    }
}

#[tokio::test]
async fn a_long_answer_comes_in_numbered_parts_in_order_with_nothing_cut() {
    let world = acquainted().await;
    let pieces: Vec<_> =
        (0..100).map(|n| format!("word{n} https://example.com/page/{n} 👩‍👩‍👧")).collect();
    let answer = pieces.join(" ");
    assert!(answer.chars().count() > 3900);
    let said = answer.clone();
    world.model.script(consults("memory-agent", move |_| Say::text(&said)));

    let first_part = world.twilio.hold_next();
    world.ann().text("tell me a long story").await;
    first_part.arrived().await;
    assert_eq!(world.count("select count(*) from outbox where attempts > 0").await, 1);
    first_part.release();
    world.settle().await;

    let parts = world.twilio.sent();
    assert!(parts.len() >= 3);
    let words = (1..).zip(&parts).flat_map(|(number, part)| {
        let label = format!("({number}/{})", parts.len());
        assert!(part.body.contains(&label), "{}", part.body);
        part.body.split_whitespace().filter(move |word| *word != label)
    });
    assert_eq!(words.collect::<Vec<_>>().join(" "), answer);
}

#[tokio::test]
async fn typographic_marks_do_not_cost_segments_and_other_scripts_are_kept() {
    let world = acquainted().await;
    let answer = format!("It’s fine — {}", "x".repeat(138));
    world.model.say([Say::chat(&answer), Say::chat("Say hi to 李明 and Zoë")]);
    let reply = world.ann().text("well?").await;
    assert!(reply.starts_with("It's fine - x"), "{reply}");
    assert_eq!(segments(&reply), 1);
    assert_eq!(world.ann().text("and?").await, "Say hi to 李明 and Zoë");
}

#[tokio::test]
async fn markdown_is_removed_and_links_stay_whole() {
    let world = acquainted().await;
    world.model.say([Say::chat("**https://example.com/a_b_c** and [form](https://example.com/f)")]);
    let reply = world.ann().text("links?").await;
    assert!(reply.starts_with("https://example.com/a_b_c and form"), "{reply}");
    assert!(reply.contains("https://example.com/f") && !reply.contains(['*', '[']), "{reply}");
}
