//! While someone may not text, what they scheduled is held, and shown as held.

use chrono::TimeDelta;

use crate::http::*;
use crate::support::{ANN, BOB, scripts::schedule_cheering};

/// Ann has a one-off reminder and a daily task, both due at 11.
async fn scheduled() -> World {
    let world = World::start().await;
    world.ann().ask("remind me at 11 to leave").await;
    schedule_cheering(&world, "daily at 11").await;
    world.model.take_requests();
    world
}

async fn assert_held(world: &World) {
    let (api, heard) = (Api(world), world.ann().heard());
    assert_eq!(api.get("/people/1").await["held"], true);
    assert_eq!(api.each("/reminders", "state").await, ["held", "held"]);
    assert!(api.each("/reminders?state=live", "id").await.is_empty());
    assert_eq!(api.status("POST /reminders/1/run", Value::Null).await / 100, 4);
    world.advance(TimeDelta::hours(2)).await;
    assert_eq!((world.ann().heard(), world.model.requests().len()), (heard, 0));
    assert_eq!(api.each("/reminders?state=held", "id").await.len(), 2);
}

async fn assert_released(world: &World) {
    world.settle().await;
    assert_eq!(Api(world).get("/people/1").await["held"], false);
    assert_eq!(world.ann().heard_with("(late, due Mon 8 Mar, 11:00 AM)").len(), 2);
    assert_eq!(Api(world).each("/reminders", "state").await, ["live"]);
}

#[tokio::test]
async fn while_blocked() {
    let world = scheduled().await;
    Api(&world).ok("PATCH /people/1", json!({"blocked": true})).await;
    assert_held(&world).await;
    Api(&world).ok("PATCH /people/1", json!({"blocked": false})).await;
    assert_released(&world).await;
}

#[tokio::test]
async fn while_off_the_list_of_allowed_senders() {
    let mut world = scheduled().await;
    world.settings.insert("ALLOWED_SENDERS".into(), BOB.into());
    world.restart().await;
    assert_held(&world).await;
    world.settings.insert("ALLOWED_SENDERS".into(), ANN.into());
    world.restart().await;
    assert_released(&world).await;
}

#[tokio::test]
async fn until_the_operator_invites_them() {
    let mut world = scheduled().await;
    world.settings.insert("ALLOWED_SENDERS".into(), String::new());
    world.restart().await;
    assert_held(&world).await;
    Api(&world).ok("POST /people/1/addresses", json!({"address": ANN})).await;
    assert_released(&world).await;
}
