//! The welcome, the guess at a zone, and trips.

use serde_json::json;

use super::*;
use crate::support::{model::Say, scripts::one_call};

const WELCOME: &str = "I'm Textaide. Try \"remind me at 5pm to call mom\", \"add milk to groceries\" \
                       or \"what's on my calendar tomorrow\". \"undo\" takes back a change, and /help \
                       has more. Careful: \"cancel\" or \"stop\" alone unsubscribes you.";
const GUESS: &str = "I guess you are on New York time. Text your city to change it.";

#[tokio::test]
async fn the_welcome_rides_on_the_first_answer_only() {
    let world = World::start().await;
    world.welcome_newcomers().await;
    world.model.script(|_| Say::chat("Hello."));
    world.ann().ask("hi").await;
    world.ann().ask("hi").await;
    assert_eq!(world.ann().heard(), [format!("Hello.\n\n{WELCOME}\n{GUESS}"), "Hello.".into()]);
    assert_eq!(world.model.requests().len(), 2);
}

#[tokio::test]
async fn a_city_in_answer_to_the_guess_puts_new_reminders_right() {
    let world = World::with(&[("DEFAULT_TIMEZONE", "")]).await;
    world.welcome_newcomers().await;
    let ann = world.ann();
    let first = ann.text("remind me at 5pm to call mom").await;
    assert_eq!(
        first,
        format!("Reminder set for Mon 8 Mar, 5:00 PM: call mom\n\n{WELCOME}\n{GUESS}")
    );
    assert!(ann.text("remind me in 2 hours to stir").await.ends_with("stir"));
    ann.text("/start").await;

    // They meant 5pm on their own clock, and two hours on any.
    assert_eq!(
        ann.text("Chicago").await,
        "You are on Chicago time, where it is Mon 8 Mar, 9:00 AM.\n\
         1. Moved to Mon 8 Mar, 5:00 PM: call mom"
    );
    assert_eq!(due(&world).await, ["03-08 12:00", "03-08 18:00"]);
    assert_eq!(ann.text("remind me at 6 to eat").await, "Reminder set for Mon 8 Mar, 6:00 PM: eat");
    ann.text("undo").await;
    ann.text("undo").await;
    assert_eq!(due(&world).await, ["03-08 12:00", "03-08 17:00"]);
    assert!(world.phone("+447700900123").text("reminders").await.contains("London time"));
    assert!(world.model.requests().is_empty());
}

async fn with_a_pill_and_a_call() -> World {
    let world = World::start().await;
    world.ann().text("remind me every day at 9pm to take my pill").await;
    world.ann().text("remind me every day at 3pm New York time to join the call").await;
    world
}

#[tokio::test]
async fn a_trip_moves_what_follows_the_person_and_moves_it_back() {
    let world = with_a_pill_and_a_call().await;
    let reply = world.ann().text("I'm in London till Tuesday").await;
    let [receipt, moved, _advice] = reply.lines().collect::<Vec<_>>()[..] else {
        panic!("{reply}")
    };
    let expected =
        "You are on London time until the end of Tue 9 Mar, and then back on New York time.";
    assert_eq!(receipt, expected);
    assert!(
        moved.starts_with("1. Moved to Mon 8 Mar, 9:00 PM") && moved.ends_with("pill"),
        "{moved}"
    );
    assert_eq!(due(&world).await, ["03-08 15:00", "03-08 16:00"]);

    // Tuesday ends in London before New York's 9pm, which must not bring a second pill.
    live_until(&world, "2027-03-09 23:00").await;
    assert_eq!(world.ann().heard_with("Reminder: take my pill").len(), 2);
    assert_eq!(due(&world).await, ["03-10 15:00", "03-10 21:00"]);
    assert_eq!(world.column("select zone from people").await, ["America/New_York"]);
    assert!(world.model.requests().is_empty());
}

#[tokio::test]
async fn a_time_that_the_new_clock_is_past_comes_once_more_at_its_old_instant() {
    let world = with_a_pill_and_a_call().await;
    live_until(&world, "2027-03-08 17:00").await;
    world.ann().ask("I'm in London for 3 days").await;
    assert_eq!(fired(&world).len(), 1);
    live_until(&world, "2027-03-08 21:00").await;
    assert_eq!(fired(&world)[1..], ["Reminder: take my pill"]);
    assert_eq!(due(&world).await, ["03-09 15:00", "03-09 16:00"]);
}

#[tokio::test]
async fn a_trip_ends_early_by_undo_or_by_coming_home() {
    let world = with_a_pill_and_a_call().await;
    for ending in ["undo", "I'm home"] {
        let trip = json!({"timezone": "Asia/Dubai", "until": "Friday"});
        world.model.script(one_call("config-agent", "set_user_timezone", trip));
        world.ann().ask("off to the Gulf this week").await;
        assert_eq!(due(&world).await, ["03-08 12:00", "03-08 15:00"]);
        assert!(world.ann().text(ending).await.contains("Moved to Mon 8 Mar, 9:00 PM"));
        assert_eq!(due(&world).await, ["03-08 15:00", "03-08 21:00"]);
        assert_eq!(world.count("select count(home_at) from people").await, 0);
    }
}

#[tokio::test]
async fn a_one_off_keeps_its_instant_and_shows_a_named_zone() {
    let world = World::start().await;
    world.ann().text("my timezone is New York").await;
    let receipt = world.ann().text("remind me at 3pm PT to call Kim").await;
    assert_eq!(receipt, "Reminder set for Mon 8 Mar, 6:00 PM (3:00 PM Los Angeles time): call Kim");
    world.ann().text("remind me at 5pm to call mom").await;
    assert!(!world.ann().text("set my time zone to Tokyo").await.contains("Moved"));
    assert_eq!(due(&world).await, ["03-08 17:00", "03-08 18:00"]);
}
