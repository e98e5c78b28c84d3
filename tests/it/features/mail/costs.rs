//! What three requests cost. `scripts/test mail::costs -- --nocapture` prints the figures.

use serde_json::json;

use super::{
    follow_up::{REQUEST, diligent, with_deadlines},
    provider::Provider,
};
use crate::support::{World, scripts::one_call};

/// Model calls, bytes of their requests, and SMS segments sent.
async fn cost(world: &World, text: &str) -> [usize; 3] {
    let segments = "select coalesce(sum(segments), 0) from outbox";
    let before = world.count(segments).await;
    world.ann().ask(text).await;
    let (requests, sent) = (world.model.take_requests(), world.count(segments).await - before);
    let cost = [requests.len(), requests.iter().map(|seen| seen.bytes).sum(), sent as usize];
    println!("{text}: {} calls, {} bytes, {} segments", cost[0], cost[1], cost[2]);
    world.ann().ask("/new").await;
    cost
}

#[tokio::test]
async fn talk_a_reminder_and_mail_to_reminders_stay_within_their_budgets() {
    let provider = Provider::google().await;
    let world = with_deadlines(&provider).await;
    assert!(matches!(cost(&world, "hi").await, [1, ..3000, 1]));
    assert_eq!(cost(&world, "remind me at 5pm to call mom").await, [0, 0, 1]);

    let reminder = json!({"schedule": "tomorrow at 4pm", "text": "call the dentist"});
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", reminder));
    let request = "I mustn't miss calling the dentist, can you nudge me about that?";
    assert!(matches!(cost(&world, request).await, [3, ..=12_000, 1]));

    world.model.script(diligent("today"));
    assert!(matches!(cost(&world, REQUEST).await, [..=8, ..40_000, ..=3]));
}
