//! Listing, changing, pausing, skipping and deleting, and the way back from each.

use serde_json::{Value, json};

use super::*;
use crate::support::{BOB, model::Say, scripts::one_call};

async fn using(world: &World, tool: &'static str, arguments: Value) -> String {
    world.model.script(one_call("scheduler-agent", tool, arguments));
    world.ann().ask("see to it").await
}

#[tokio::test]
async fn the_list_is_word_for_word_and_its_numbers_hold() {
    let world = World::start().await;
    let ann = world.ann();
    assert_eq!(ann.text("reminders").await, "You have no reminders.");
    ann.text("remind me at 5pm to buy *two* <big> eggs").await;
    ann.text("remind me at 3pm to call Dr. Lee").await;
    ann.text("remind me on 5 March to renew").await;
    assert_eq!(
        ann.text("show my reminders word for word").await,
        "1. Mon 8 Mar, 3:00 PM: call Dr. Lee\n2. Mon 8 Mar, 5:00 PM: buy *two* <big> eggs\n\
         3. Sun 5 Mar 2028, 9:00 AM: renew"
    );

    ann.text("remind me at noon to eat").await;
    let deleted = "Removed the reminder for Mon 8 Mar, 5:00 PM: buy *two* <big> eggs";
    assert_eq!(ann.text("delete 2").await, deleted);
    assert_eq!(ann.text("delete 2").await, "There is no such reminder.");
    assert_eq!(ann.text("delete 1 and 4").await, "That list ends at 3, so nothing was changed.");
    ann.text("delete 1 and 3").await;
    assert_eq!(due(&world).await, ["03-08 12:00"]);

    assert_eq!(ann.text("undo").await.matches("Undone. The reminder is back at").count(), 2);
    assert!(
        ann.text("undo")
            .await
            .starts_with("Undone. The reminder is back at Mon 8 Mar, 5:00 PM: buy")
    );
    assert_eq!(due(&world).await.len(), 4);
    assert!(world.model.requests().is_empty());
}

#[tokio::test]
async fn make_it_4_moves_the_same_reminder_and_undo_moves_it_back() {
    let world = World::start().await;
    let ann = world.ann();
    ann.text("remind me tomorrow at 3 to call the dentist").await;
    let moved = ann.text("actually make it 4").await;
    assert_eq!(moved, "Moved the reminder to Tue 9 Mar, 4:00 PM: call the dentist");
    assert_eq!(due(&world).await, ["03-09 16:00"]);
    let undone = "Undone. The reminder is back at Tue 9 Mar, 3:00 PM: call the dentist";
    assert_eq!(ann.text("undo").await, undone);
    assert_eq!(due(&world).await, ["03-09 15:00"]);
    ann.text("undo").await;
    assert_eq!(due(&world).await, NONE);
    assert_eq!(ann.text("undo").await, "There is nothing to undo.");
    assert!(world.model.requests().is_empty());
}

#[tokio::test]
async fn undo_never_sends_a_reminder_a_second_time() {
    let world = World::start().await;
    world.ann().text("remind me at 3 to call").await;
    world.ann().text("make it 4").await;
    go_to(&world, "2027-03-08 16:00").await;
    assert!(world.ann().ask("undo").await.ends_with("Its time has passed, so it is off: call"));
    assert_eq!(fired(&world).len(), 1);
}

#[tokio::test]
async fn a_shortcut_that_could_mean_something_else_goes_to_the_model() {
    let world = World::start().await;
    world.model.script(|_| Say::chat("Which?"));
    let conversations: [&[&str]; 9] = [
        &["snooze"],
        &["done"],
        &["delete 1"],
        &["London"],
        &["remind me at 3 to call", "reminders", "name two films", "delete 1"],
        &["remind me at 3 to call", "is a table for 2 enough", "make it 4"],
        &["remind me in 10 minutes to stir", "make it 5"],
        &["remind me at 3 to buy 2 lemons", "make it 4"],
        &["remind me at 3 to call", "reminders", "make it 4"],
    ];
    for (n, texts) in conversations.into_iter().enumerate() {
        let phone = world.phone(&format!("+1212555020{n}"));
        for text in texts {
            phone.ask(text).await;
        }
        let answer = phone.heard().pop().unwrap();
        assert!(
            answer.contains("Which?") || answer.contains("Nothing was changed"),
            "{texts:?}: {answer}"
        );
    }
    assert_eq!(world.count("select count(*) from reminders where version > 1").await, 0);
}

#[tokio::test]
async fn a_paused_reminder_is_silent_and_makes_up_for_nothing() {
    let world = World::start().await;
    let ann = world.ann();
    ann.text("remind me daily at 9pm to take my pill").await;
    ann.text("reminders").await;
    assert_eq!(ann.text("pause 1").await, "Paused: take my pill");
    go_to(&world, "2027-03-11 10:00").await;
    assert!(ann.text("reminders").await.contains("; paused): take my pill"));
    assert!(ann.text("resume 1").await.starts_with("Resumed, next on Thu 11 Mar, 9:00 PM"));
    assert_eq!(ann.ask("resume 1").await, "That reminder is not paused.");
    assert_eq!(fired(&world), NONE);
    live_until(&world, "2027-03-11 22:00").await;
    assert_eq!(fired(&world), ["Reminder: take my pill"]);
}

#[tokio::test]
async fn skip_leaves_out_one_time_even_through_a_pause() {
    let world = World::start().await;
    let ann = world.ann();
    ann.text("remind me daily at 9pm to take my pill").await;
    ann.text("remind me on Friday to rest").await;
    ann.text("reminders").await;
    let skipped = ann.text("skip 1").await;
    assert!(
        skipped.starts_with("Skipped Mon 8 Mar, 9:00 PM. Next on Tue 9 Mar, 9:00 PM"),
        "{skipped}"
    );
    assert!(ann.text("skip 2").await.starts_with("Only a repeating reminder"));
    ann.text("pause 1").await;
    ann.text("undo").await;
    assert_eq!(due(&world).await, ["03-09 21:00", "03-12 09:00"]);
    ann.text("undo").await;
    assert_eq!(due(&world).await, ["03-08 21:00", "03-12 09:00"]);
}

#[tokio::test]
async fn a_model_can_change_a_reminder_but_only_the_persons_own() {
    let world = World::start().await;
    world.ann().text("remind me every Friday at 5pm to call mom").await;
    world.phone(BOB).text("remind me at 3 to hide").await;
    let edit = json!({"id": 1, "text": "call dad", "schedule": "6", "action": "skip"});
    using(&world, "update_scheduled_job", edit).await;
    assert_eq!(due(&world).await, ["03-08 15:00", "03-19 18:00"]);
    assert!(world.ann().text("reminders").await.ends_with("call dad"));

    for tool in ["update_scheduled_job", "delete_scheduled_job"] {
        let answer = using(&world, tool, json!({"id": 2, "action": "pause"})).await;
        assert_eq!(answer, "Nothing was changed.");
    }
    world.ann().text("undo").await;
    assert_eq!(due(&world).await, ["03-08 15:00", "03-12 17:00"]);
    assert!(world.ann().text("reminders").await.ends_with("call mom"));
}

#[tokio::test]
async fn each_limit_is_stated_when_it_is_reached() {
    let world = World::start().await;
    let ann = world.ann();
    assert!(
        ann.text("remind me every 10 seconds to blink").await.contains("at most once a minute")
    );
    let refusal = async |arguments| {
        using(&world, "create_scheduled_job", arguments).await;
        world.model.requests().pop().unwrap().tool_results()[0].content.clone()
    };
    let often = refusal(json!({"schedule": "every 5 minutes", "prompt": "look"})).await;
    assert!(often.contains("once in 15 minutes"), "{often}");
    let long = refusal(json!({"schedule": "at 5", "text": "a".repeat(1001)})).await;
    assert!(long.contains("1000 characters"), "{long}");

    ann.text("remind me every hour to blink").await;
    assert!(ann.text("make it every 5 seconds").await.contains("at most once a minute"));
    let copy = async |kind: &str, copies: u32| {
        let columns =
            "person_id, thread_id, address, text, schedule, state, next_at, untrusted, created_at";
        let insert = format!(
            "insert into reminders (kind, {columns}) select '{kind}', {columns}
             from reminders, generate_series(1, {copies}) where id = 1 returning id"
        );
        world.count(&insert).await
    };
    copy("prompt", 25).await;
    let many = refusal(json!({"schedule": "at 5", "prompt": "look"})).await;
    assert!(many.contains("25 scheduled tasks"), "{many}");
    copy("say", 473).await;
    assert!(ann.text("remind me at 5 to fit").await.starts_with("Reminder set"));
    assert_eq!(
        ann.text("remind me at 6 to spill").await,
        "The limit is 500 reminders. Delete one first."
    );
}

#[tokio::test]
async fn a_time_that_has_passed_sets_nothing_and_asks() {
    let world = World::start().await;
    assert!(
        world
            .ann()
            .text("remind me today at 8am to run")
            .await
            .ends_with("When should I remind you?")
    );
    assert_eq!(due(&world).await, NONE);
}

#[tokio::test]
async fn remember_that_needs_no_model_and_can_be_undone() {
    let world = World::start().await;
    let ann = world.ann();
    assert_eq!(ann.text("Remember that my dentist is Lee.").await, "Remembered: my dentist is Lee");
    assert_eq!(ann.text("undo").await, "Undone: Remembered: my dentist is Lee");
    assert!(ann.text("/memory").await.contains("I remember nothing"));
    assert!(world.model.requests().is_empty());
}
