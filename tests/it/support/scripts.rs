//! Scripts for the fake model that many tests share.

use serde_json::{Value, json};

use super::{
    World,
    model::{Role, Say, Seen},
};

/// The classifier names `specialist` for a text that asks for no change.
pub fn consults(
    specialist: &'static str,
    mut act: impl FnMut(&Seen) -> Say + Send + 'static,
) -> impl FnMut(&Seen) -> Say + Send + 'static {
    move |seen| match seen.role() {
        Role::Classifier => Say::hand_to(specialist, false),
        Role::Planner => Say::plan(&[(specialist, "Do as they ask", &[])]),
        _ => act(seen),
    }
}

/// The classifier names `specialist` and declares nothing. `act` answers the specialist's turns.
pub fn hands_to(
    specialist: &'static str,
    mut act: impl FnMut(&Seen) -> Say + Send + 'static,
) -> impl FnMut(&Seen) -> Say + Send + 'static {
    move |seen| match seen.role() {
        Role::Classifier => Say::json(
            json!({"needsAsyncWork": true, "immediateResponse": "On it.", "specialist": specialist}),
        ),
        _ => act(seen),
    }
}

/// The classifier names `specialist`, which makes one tool call and then says "Done."
pub fn one_call(
    specialist: &'static str,
    tool: &'static str,
    arguments: Value,
) -> impl FnMut(&Seen) -> Say + Send + 'static {
    hands_to(specialist, move |seen| call_then_done(seen, tool, arguments.clone()))
}

/// A specialist's turn: the call if it has made none yet, and otherwise "Done."
pub fn call_then_done(seen: &Seen, tool: &str, arguments: Value) -> Say {
    if seen.tool_results().is_empty() { Say::call(tool, arguments) } else { Say::text("Done.") }
}

/// Ann sets a task with this schedule. Whenever it runs, the model answers "Chin up."
pub async fn schedule_cheering(world: &World, schedule: &str) {
    let task = json!({"schedule": schedule, "prompt": "cheer me up"});
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", task));
    world.ann().ask(&format!("cheer me up {schedule}")).await;
    world.model.script(|seen| match seen.role() {
        Role::Planner => Say::plan(&[]),
        _ => Say::text("Chin up."),
    });
}

/// The code in "Reply OK 4821 or NO 4821", in any language.
pub fn approval_code(question: &str) -> &str {
    let line = regex::Regex::new(r"OK (\d{4}) \S+ NO \d{4}").unwrap();
    let found = line.captures(question).and_then(|it| it.get(1));
    found.unwrap_or_else(|| panic!("{question:?}")).as_str()
}
