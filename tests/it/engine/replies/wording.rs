//! Texts that read well.

use chrono::TimeDelta;
use chrono_tz::TZ_VARIANTS;
use textaide::when;

use super::*;
use crate::features::calendar::{
    desk::LIST,
    fixtures::{all_day, new_event, timed},
};

#[tokio::test]
async fn an_account_is_connected_in_words() {
    let world = World::start().await;
    let connect = Say::call("connect_account", json!({})).and_end("done", "Gmail is connected!");
    for (text, calls) in
        [("connect my gmail and the family iCloud calendar", 0), ("verbinde mein Postfach", 2)]
    {
        let reply =
            exchange(&world, text, [Say::hand_to("config-agent", true), connect.clone()]).await;
        assert!(reply.0.starts_with("Connect your mail and calendar here: http"), "{reply:?}");
        assert!(!reply.0.contains("connected!") && !reply.0.contains(NOTHING_CHANGED), "{reply:?}");
        assert_eq!(reply.1, calls);
    }
    assert_eq!(exchange(&world, "connect the dots", [Say::chat("Hm.")]).await, ("Hm.".into(), 1));
}

#[tokio::test]
async fn the_welcome_has_three_examples_and_warns_only_on_sms() {
    let world = World::start().await;
    world.welcome_newcomers().await;
    for (address, warns) in [("+12125550111", true), ("whatsapp:+12125550112", false)] {
        let welcome = world.phone(address).ask("/start").await;
        for example in ["remind me at", "add milk", "my calendar"] {
            assert_eq!(welcome.matches(example).count(), 1, "{welcome}");
        }
        assert_eq!(welcome.contains("\"cancel\""), warns, "{welcome}");
        assert_eq!(welcome.matches("I guess you are on New York time.").count(), 1, "{welcome}");
    }
}

#[tokio::test]
async fn the_zone_is_guessed_aloud_again_only_when_it_matters_and_a_day_has_passed() {
    let world = World::with(&[("DEFAULT_TIMEZONE", "")]).await;
    world.welcome_newcomers().await;
    let guesses = async |text| world.ann().ask(text).await.matches("I guess").count();
    assert_eq!(guesses("remind me on 1 June at 5pm to pack").await, 1);
    assert_eq!(guesses("remind me on 2 June at 5pm to pack").await, 0);
    world.advance(TimeDelta::hours(25)).await;
    assert_eq!(guesses("remind me in 20 minutes to pack").await, 0);
    assert_eq!(guesses("remind me on 3 June at 5pm to pack").await, 1);
    assert_has(&world.ann().ask("Denver").await, "You are on Denver time");
}

#[test]
fn no_zone_is_named_by_its_iana_name() {
    for zone in TZ_VARIANTS {
        let name = when::zone_name(zone);
        assert!(!name.contains(['/', '_']), "{name}");
    }
    assert_eq!(when::zone_name("Etc/GMT+5".parse().unwrap()), "UTC-5");
}

#[tokio::test]
async fn one_days_agenda_names_the_day_once() {
    let desk = Desk::google().await;
    desk.diary.create(&new_event("Fair", all_day("2027-03-09", 1))).await;
    desk.diary.create(&new_event("Soccer", timed("2027-03-09 16:00", 60))).await;
    let agenda = desk.call(LIST, json!({"when": "tomorrow"})).await;
    assert_eq!(agenda, "Tue 9 Mar:\nall day: Fair\n4:00 PM to 5:00 PM: Soccer");
}
