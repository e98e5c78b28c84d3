//! Undo in words that no shortcut takes.

use serde_json::json;

use super::*;
use crate::support::{
    model::{Role, Say},
    scripts::{approval_code, call_then_done, hands_to, one_call},
};

async fn with_two_reminders() -> World {
    let world = World::start().await;
    world.ann().text("remind me at 3 to call").await;
    world.ann().text("remind me at 5 to eat").await;
    world
}

#[tokio::test]
async fn a_model_undoes_once_however_often_it_calls() {
    let world = with_two_reminders().await;
    world.model.script(hands_to("config-agent", |seen| match seen.tool_results().len() {
        0 | 1 => Say::call("undo", json!({})),
        _ => Say::text("Done."),
    }));
    let answer = world.ann().ask("deshaz eso, por favor").await;
    assert_eq!(answer, "Undone. Removed the reminder for Mon 8 Mar, 5:00 PM: eat");
    assert_eq!(due(&world).await, ["03-08 15:00"]);
}

#[tokio::test]
async fn undo_passes_over_what_its_own_request_changed() {
    let world = with_two_reminders().await;
    world.model.script(hands_to("config-agent", |seen| match seen.tool_results().is_empty() {
        true => Say::calls([("set_user_name", json!({"name": "Annie"})), ("undo", json!({}))]),
        false => Say::text("Done."),
    }));
    world.ann().ask("I go by Annie, and scrap that last one").await;
    assert_eq!(due(&world).await, ["03-08 15:00"]);
    assert_eq!(world.count("select count(*) from people where name = 'Annie'").await, 1);
}

#[tokio::test]
async fn a_model_cannot_merely_say_that_it_has_undone() {
    let world = with_two_reminders().await;
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::json(json!({
            "asksForChange": true, "needsAsyncWork": false, "immediateResponse": "I've undone that.",
        })),
        Role::Planner => Say::plan(&[("config-agent", "Undo it", &[])]),
        _ => Say::text("I've undone that."),
    });
    assert_eq!(world.ann().ask("put it back as it was").await, "Nothing was changed.");
}

#[tokio::test]
async fn a_scheduled_task_cannot_undo() {
    let world = with_two_reminders().await;
    let task = json!({"schedule": "at 11", "prompt": "tidy up"});
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", task));
    world.ann().ask("tidy up at 11").await;
    world.model.script(|seen| match seen.role() {
        Role::Planner => Say::plan(&[("config-agent", "Undo", &[])]),
        _ => call_then_done(seen, "undo", json!({})),
    });
    go_to(&world, "2027-03-08 11:00").await;
    let last = world.model.requests().pop().unwrap();
    assert!(last.tool_results()[0].content.contains("cannot undo"));
    assert_eq!(world.count("select count(*) from changes where undone").await, 0);
}

#[tokio::test]
async fn an_approved_undo_never_reverses_a_change_made_after_the_question() {
    let world = with_two_reminders().await;
    let ann = world.ann();
    ann.text("/safe on").await;
    let undo = ann.text("undo").await;
    let later = ann.text("remind me at 6 to rest").await;
    ann.ask(&format!("OK {}", approval_code(&later))).await;
    let again = ann.ask(&format!("OK {}", approval_code(&undo))).await;
    assert!(again.contains("rest") && again.contains("Reply OK"), "{again}");
    assert_eq!(due(&world).await.len(), 3);
    ann.ask(&format!("OK {}", approval_code(&again))).await;
    assert_eq!(due(&world).await, ["03-08 15:00", "03-08 17:00"]);
}
