//! A contact's reminders are the sender's to pay for, and last only as long as the two agree.

use crate::engine::budget::*;
use crate::support::scripts::one_call;

const PICKUP: &str = "do pickup (from Ann)";

/// Ann, who is person 1, and Bob have named each other.
async fn agreed() -> World {
    let world = World::start().await;
    world.ann().ask(&format!("/contact {BOB} as partner")).await;
    world.phone(BOB).ask(&format!("/contact {ANN} as Ann")).await;
    world
}

async fn remind_bob(world: &World, schedule: &str) -> String {
    let arguments = json!({"who": "partner", "schedule": schedule, "text": "do pickup"});
    world.model.script(one_call("scheduler-agent", "remind_contact", arguments));
    world.ann().ask("Remind my partner about pickup").await
}

async fn pickups_in_an_hour(world: &World) -> usize {
    let before = world.phone(BOB).heard_with(PICKUP).len();
    world.advance(TimeDelta::hours(1)).await;
    world.phone(BOB).heard_with(PICKUP).len() - before
}

#[tokio::test]
async fn the_sender_pays_and_the_senders_cap_decides() {
    let world = agreed().await;
    set_cap(&world, 1, 3.0).await;
    remind_bob(&world, "every minute").await;
    assert!(told_to_the_model(&world).contains("$11.95 a day"));
    remind_bob(&world, "every 15 minutes").await;
    let (anns, bobs) = (world.spent_by(ANN).await, world.spent_by(BOB).await);

    set_cap(&world, 2, 0.0).await;
    world.advance(TimeDelta::minutes(15)).await;
    assert_eq!(world.phone(BOB).heard_with(PICKUP).len(), 1);
    assert_eq!(world.spent_by(ANN).await, anns + SEGMENT);

    set_cap(&world, 1, 0.01).await;
    assert_eq!(pickups_in_an_hour(&world).await + pickups_in_an_hour(&world).await, 0);
    assert_eq!(world.phone(BOB).heard_with(PAUSED).len(), 1);
    assert_eq!(world.spent_by(BOB).await, bobs);
    world.assert_books_balance().await;
}

#[tokio::test]
async fn the_recipient_pays_for_a_snooze() {
    let world = agreed().await;
    remind_bob(&world, "in 1 hour").await;
    assert_eq!(pickups_in_an_hour(&world).await, 1);
    let anns = world.spent_by(ANN).await;
    world.phone(BOB).ask("snooze 60").await;
    assert_eq!(pickups_in_an_hour(&world).await, 1);
    assert_eq!(world.spent_by(ANN).await, anns);
}

#[tokio::test]
async fn either_of_the_two_ends_it_by_removing_the_other_and_undo_brings_it_back() {
    let world = agreed().await;
    remind_bob(&world, "every hour").await;
    for (address, name) in [(BOB, "Ann"), (ANN, "partner")] {
        let phone = world.phone(address);
        let receipt = phone.ask(&format!("/contact remove {name}")).await;
        assert!(receipt.ends_with("That ended 1 reminder between you."), "{receipt}");
        assert_eq!(pickups_in_an_hour(&world).await, 0);
        phone.ask("undo").await;
        assert_eq!(pickups_in_an_hour(&world).await, 1);
    }
}

#[tokio::test]
async fn it_is_held_while_the_sender_is_blocked_and_goes_when_they_are_erased() {
    let world = agreed().await;
    remind_bob(&world, "every hour").await;
    let ann = world.url("/admin/api/people/1");
    let block = async |blocked: bool| {
        let change = world.http.patch(&ann).json(&json!({"blocked": blocked}));
        change.bearer_auth(ADMIN_TOKEN).send().await.unwrap().error_for_status().unwrap();
        world.settle().await;
    };
    block(true).await;
    assert_eq!(pickups_in_an_hour(&world).await, 0);
    assert!(world.phone(BOB).ask("reminders").await.contains("held"));
    block(false).await;
    assert_eq!(pickups_in_an_hour(&world).await, 1);

    world.http.delete(&ann).bearer_auth(ADMIN_TOKEN).send().await.unwrap();
    assert_eq!(pickups_in_an_hour(&world).await, 0);
    assert_eq!(world.count("select count(*) from reminders").await, 0);
}
