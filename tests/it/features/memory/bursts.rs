//! Texts that arrive while a run is unfinished.

use super::*;
use crate::support::{
    at,
    model::{Gate, Role, Say},
    scripts::{call_then_done, hands_to},
};

/// Sends `first`, and the `others` while the model is still busy with it.
async fn burst(world: &World, gate: &Gate, first: &str, others: &[&str]) {
    let ann = world.ann();
    tokio::join!(ann.text(first), async {
        gate.reached_by(1).await;
        for text in others {
            assert_eq!(ann.text(text).await, "");
        }
        assert!(ann.text("/help").await.contains("/help"), "commands do not wait");
        gate.open();
    });
    world.settle().await;
}

#[tokio::test]
async fn one_thought_in_four_texts_makes_one_reminder() {
    let (world, gate) = (World::start().await, Gate::new());
    let held = gate.clone();
    world.model.script(hands_to("scheduler-agent", move |seen| {
        if seen.text().contains("New text:\ncall dentist\nat 3\nno 4") {
            let arguments = json!({"schedule": "at 4", "text": "call dentist"});
            call_then_done(seen, "create_scheduled_job", arguments)
        } else {
            Say::text("About what, and when?").after(&held)
        }
    }));
    burst(&world, &gate, "remind me", &["call dentist", "at 3", "no 4"]).await;

    let due: Vec<chrono::DateTime<chrono::Utc>> =
        sqlx::query_scalar("select next_at from reminders").fetch_all(world.pool()).await.unwrap();
    assert_eq!(due, [at("2027-03-08T21:00:00Z")]);
    let classified = world.model.requests_by(Role::Classifier);
    assert_eq!(classified.len(), 2);
    assert!(!classified[0].mentions("dentist") && classified[1].mentions("About what, and when?"));
}

#[tokio::test]
async fn a_shortcut_in_a_burst_is_taken_by_code_in_its_turn() {
    let (world, gate) = (World::start().await, Gate::new());
    let held = gate.clone();
    world.model.script(move |seen| {
        let text = seen.text();
        let (_, request) = text.rsplit_once("New text:\n").unwrap();
        Say::chat(&format!("Heard {}", request.trim().replace('\n', "+"))).after(&held)
    });
    burst(&world, &gate, "one", &["two", "three", "remind me at 5pm to rest", "four"]).await;

    let sent: Vec<_> = world.twilio.sent().into_iter().map(|text| text.body).collect();
    let [.., merged, receipt, last] = &sent[..] else { panic!("{sent:?}") };
    assert_eq!((merged.as_str(), last.as_str()), ("Heard two+three", "Heard four"));
    assert!(receipt.starts_with("Reminder set for Mon 8 Mar, 5:00 PM: rest"), "{receipt}");
}
