//! Threads, primary agents, delegation, skills and MCP specialists, as a person meets them.

mod agent_files;
mod agents;
mod commands;
mod delegation;
mod mcp;
mod mcp_sandbox;
mod mcp_sign_in;
mod routing;

pub use std::fs;

pub use serde_json::{Value, json};

pub use crate::support::{
    World,
    model::{Role, Say, Seen},
    scripts::call_then_done,
};

/// A request that no shortcut takes.
pub const NUDGE: &str = "I mustn't miss calling the dentist, can you nudge me about that?";

pub fn dentist() -> Value {
    json!({"schedule": "tomorrow at 4pm", "text": "call the dentist"})
}

/// Writes files under `directory`, points `setting` at `target` within it, and restarts.
pub async fn install(world: &mut World, setting: &str, target: &str, files: &[(&str, &[u8])]) {
    let root = world.directory.path().join(setting);
    for (name, content) in files {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    world.settings.insert(setting.into(), root.join(target).to_str().unwrap().into());
    world.restart().await;
}

/// Ann sends `text`. Returns the answer, and every request that it cost.
pub async fn exchange(world: &World, text: &str) -> (String, Vec<Seen>) {
    world.model.take_requests();
    let answer = world.ann().ask(text).await;
    (answer, world.model.take_requests())
}

/// The one request that small talk costs.
pub async fn prompt_for(world: &World, text: &str) -> Seen {
    world.model.say([Say::chat("Hello.")]);
    let (_, mut requests) = exchange(world, text).await;
    assert_eq!(requests.len(), 1, "{text}");
    requests.remove(0)
}

pub fn by(requests: &[Seen], role: Role) -> &Seen {
    requests.iter().find(|seen| seen.role() == role).unwrap_or_else(|| panic!("no {role:?}"))
}

/// The planner gives one step to `agent`, which makes one call.
pub fn planned_call(
    agent: &'static str,
    tool: &'static str,
    arguments: Value,
) -> impl FnMut(&Seen) -> Say + Send + 'static {
    move |seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner => Say::plan(&[(agent, "See to it", &[])]),
        Role::Specialist => call_then_done(seen, tool, arguments.clone()),
        Role::Writer => Say::text("Done."),
    }
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text:?}");
    }
}
