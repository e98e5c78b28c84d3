//! A person's name and quiet hours. The tests of zones are with the reminders that they move.

use serde_json::json;

use crate::support::{World, scripts::one_call};

#[tokio::test]
async fn settings_changed_through_the_model_can_be_undone() {
    let world = World::start().await;
    let settings = "select concat(name, ' ', quiet_from, ' ', quiet_until) from people";
    for (tool, arguments) in [
        ("set_user_name", json!({"name": "Ann"})),
        ("set_quiet_hours", json!({"hours": "from 1pm to 3pm"})),
    ] {
        world.model.script(one_call("config-agent", tool, arguments));
        world.ann().ask("see to it").await;
    }
    assert_eq!(world.column(settings).await, ["Ann 13:00:00 15:00:00"]);
    assert!(world.ann().text("undo").await.starts_with("Undone: Quiet hours are 1:00 PM to"));
    assert_eq!(world.ann().text("undo").await, "Undone: Name set to Ann.");
    assert_eq!(world.column(settings).await, [" 22:00:00 07:00:00"]);
}
