//! Reminders for someone else.

use crate::channels::*;
use crate::support::{ANN, BOB, scripts::one_call};

const REQUEST: &str = "Remind my partner to do pickup at 5";
const LIVE: &str = "select count(*) from reminders where state = 'live'";

async fn ready() -> World {
    let world = acquainted(ANN, &[]).await;
    let arguments = json!({"who": "my partner", "schedule": "at 5", "text": "do pickup"});
    world.model.script(one_call("scheduler-agent", "remind_contact", arguments));
    world
}

async fn agree(world: &World) {
    world.ann().ask("/contact (212) 555-0102 as partner").await;
    world.phone(BOB).ask(&format!("/contact {ANN} as Ann")).await;
}

#[tokio::test]
async fn between_two_who_agreed_it_reaches_the_other_and_none_of_their_prompts() {
    let world = ready().await;
    agree(&world).await;
    let receipt = world.ann().ask(REQUEST).await;
    assert_eq!(receipt, "Reminder for partner set for Mon 8 Mar, 5:00 PM: do pickup");

    world.advance(TimeDelta::hours(7)).await;
    let bob = world.phone(BOB);
    assert_eq!(bob.heard().last().unwrap(), "Reminder: do pickup (from Ann)");
    assert_eq!(world.ann().heard().last().unwrap(), &receipt);

    world.model.say([Say::chat("Hello.")]);
    world.model.take_requests();
    bob.ask("hi").await;
    assert!(!world.model.requests()[0].mentions("pickup"));
}

#[tokio::test]
async fn otherwise_it_says_why_not_and_does_not_tell_who_is_enrolled() {
    let world = ready().await;
    let (ann, bob) = (world.ann(), world.phone(BOB));
    assert!(ann.ask(REQUEST).await.contains("Add one with: /contact NUMBER as partner"));

    ann.ask(&format!("/contact {BOB} as partner")).await;
    let unknown = ann.ask(REQUEST).await;
    assert!(unknown.contains("has not agreed") && unknown.contains(&format!("/contact {ANN}")));
    bob.ask("/contact").await;
    assert_eq!(ann.ask(REQUEST).await, unknown);

    bob.ask(&format!("/contact {ANN} as Ann")).await;
    bob.ask("/contact remove ann").await;
    assert_eq!(ann.ask(REQUEST).await, unknown);
    bob.ask("undo").await;
    bob.text("STOP").await;
    assert!(ann.ask(REQUEST).await.contains("stopped my texts"));
    assert_eq!(world.count(LIVE).await, 0);
}

#[tokio::test]
async fn the_sender_can_undo_it_and_the_recipients_own_undo_is_untouched() {
    let world = ready().await;
    agree(&world).await;
    world.phone(BOB).ask("remind me at 6pm to cook").await;
    world.ann().ask(REQUEST).await;
    assert!(world.phone(BOB).ask("undo").await.contains("cook"));
    assert!(world.ann().ask("undo").await.starts_with("Undone: Reminder for partner"));
    assert_eq!(world.count(LIVE).await, 0);

    world.ann().ask(REQUEST).await;
    world.advance(TimeDelta::hours(7)).await;
    assert!(world.ann().ask("undo").await.starts_with("This cannot be undone"));
}

#[tokio::test]
async fn a_photo_cannot_remind_a_contact_unasked() {
    let world = ready().await;
    agree(&world).await;
    world.ann().deliver(&world.twilio.receive_with_media(ANN, "", &[("image/jpeg", JPEG)])).await;
    world.settle().await;
    assert!(world.ann().heard().last().unwrap().contains("Needs your approval: Remind partner"));
    assert_eq!(world.count(LIVE).await, 0);
}

#[tokio::test]
async fn bad_contacts_are_refused_in_plain_words() {
    let world = ready().await;
    let long = format!("/contact {BOB} as {}", "x".repeat(41));
    for (text, answer) in [
        ("/contact 555-0102 as Sam", "country code"),
        ("/contact Sam", "Give a number and a name"),
        ("/contact whatsapp:+12125550101 as me", "your own address"),
        ("/contact remove Sam", "no contact \"Sam\""),
        (long.as_str(), "too long"),
        ("/contacts", "You have no contacts"),
    ] {
        let reply = world.ann().ask(text).await;
        assert!(reply.contains(answer), "{text}: {reply}");
    }
}
