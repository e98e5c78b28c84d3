//! Commands that need no model, and what they cost those who never use them.

use super::*;
use crate::support::{ANN, BOB, NO_MODEL, model::Gate, scripts::hands_to};

#[tokio::test]
async fn commands_work_without_a_model_in_any_case_and_spelling() {
    let world = World::with(&NO_MODEL).await;
    let every =
        ["/new agent", "/status", "/cancel", "/close", "/agent", "/subagents", "/new skill"];
    assert_holds(&world.ann().ask("/start").await, &["I'm Textaide"]);
    assert_holds(&world.ann().ask("/HELP").await, &["in your own words"]);
    world.ann().ask("/Help ALL").await;
    assert_holds(&world.ann().heard().concat(), &every);
    for (text, answer) in [
        (" /Id ", ANN),
        ("/new    AGENT", "Created @agent1"),
        ("/new_agent", "Created @agent2"),
        ("/Agent   PLAN", "Agent: plan"),
        ("/agent_build", "Agent: build"),
        ("/subagents_OFF", "Subagents are off"),
        ("/mcp", "No MCP server"),
        ("/skills", "no skills yet"),
        ("/cancel", "nothing to cancel"),
    ] {
        assert_holds(&world.ann().ask(text).await, &[answer]);
    }
}

#[tokio::test]
async fn a_wrong_command_or_argument_gets_its_usage_and_the_nearest_match() {
    let world = World::start().await;
    for (text, parts) in [
        ("/stauts", ["no /stauts", "/status - "]),
        ("/new agnet", ["/new agent [name] - ", "Usage: /new - "]),
        ("/agent plna", ["nearest is plan", "Usage: /agent [name]"]),
        ("/subagents toogle", ["nearest is /subagents toggle", "Usage: /subagents on|off"]),
        ("/skills exprot x", ["nearest is /skills export", "Usage: /skills"]),
        ("/close 7", ["no such thread", "Usage: /close @agentN"]),
        ("/cancel al", ["nearest is /cancel all", "Usage: /cancel"]),
    ] {
        assert_holds(&world.ann().ask(text).await, &parts);
    }
    assert_eq!(world.model.requests().len(), 0);
}

/// The scheduler sets one reminder, and then waits at the gate before it sets another.
fn stalls_halfway(world: &World) -> Gate {
    let gate = Gate::new();
    let held = gate.clone();
    world.model.script(hands_to("scheduler-agent", move |seen| match seen.tool_results().len() {
        0 => Say::call("create_scheduled_job", dentist()),
        1 => {
            Say::call("create_scheduled_job", json!({"schedule": "5pm", "text": "b"})).after(&held)
        }
        _ => Say::text("Done."),
    }));
    gate
}

#[tokio::test]
async fn status_shows_each_thread_and_answers_while_work_is_in_progress() {
    let world = World::start().await;
    let ann = world.ann();
    for text in
        ["/new agent explore", "@agent1 /safe on", "@agent1 ponder the volcano", "/subagents"]
    {
        ann.ask(text).await;
    }
    let gate = stalls_halfway(&world);
    ann.text(NUDGE).await;
    gate.reached_by(1).await;
    ann.text("and then some").await;

    let expected = "[@agent0] @agent0: \"I mustn't miss calling the dentist, can ...\"\n\
                    Agent general (write), safe off, subagents on\n\
                    Working on \"I mustn't miss calling the dentist, can ...\", 1 waiting\n\
                    3 messages, last Mon 8 Mar, 10:00 AM\n\n\
                    @agent1: \"ponder the volcano\"\n\
                    Agent explore (read-only), safe on, subagents off\n\
                    Idle\n\
                    2 messages, last Mon 8 Mar, 10:00 AM";
    assert_eq!(ann.text("/status").await, expected);
}

#[tokio::test]
async fn cancel_stops_the_work_and_says_what_was_already_done() {
    let world = World::start().await;
    let gate = stalls_halfway(&world);
    world.ann().text(NUDGE).await;
    gate.reached_by(1).await;
    world.ann().text("and polish the glacier").await;

    let answer = world.ann().text("/cancel").await;
    assert_holds(
        &answer,
        &["Already done:\nReminder set for Tue 9 Mar", "glacier\".\nIt had changed"],
    );
    gate.open();
    assert!(!prompt_for(&world, "hi").await.mentions("glacier"));

    // A graceful stop waits for the task that was cancelled, so nothing can come later.
    let mut world = world;
    world.stop().await;
    assert_eq!(world.count("select count(*) from reminders").await, 1);
    assert_eq!(world.count("select count(*) from runs where state = 'cancelled'").await, 2);
    assert_eq!(world.twilio.sent().len(), 0);
}

#[tokio::test]
async fn cancel_leaves_other_threads_working_unless_it_is_for_all() {
    let world = World::start().await;
    world.ann().ask("/new agent").await;
    let gate = stalls_halfway(&world);
    world.ann().text(&format!("@agent1 {NUDGE}")).await;
    gate.reached_by(1).await;

    assert_holds(&world.ann().text("/cancel").await, &["nothing to cancel", "working: @agent1"]);
    assert_holds(&world.ann().text("/cancel all").await, &["Stopped", "Already done"]);
    world.settle().await;
}

#[tokio::test]
async fn someone_who_uses_none_of_this_pays_for_none_of_it() {
    let world = World::start().await;
    world.phone("+12125550103").ask("hi").await;
    let before = world.model.take_requests();
    for text in
        ["/new agent", "/subagents", "/new skill tides", "Tide times", "tide", "Say when", "/tab"]
    {
        world.ann().ask(text).await;
    }

    assert_eq!(world.phone(BOB).ask("hi").await, "Hello.");
    let [hi] = &world.model.take_requests()[..] else { panic!("not one call") };
    assert_eq!(hi.body, before[0].body);
    assert_eq!(
        hi.text(),
        "Now: Monday 8 March 2027, 10:00 (America/New_York, guessed).\n\nNew text:\nhi"
    );
    let (prompt, roster) = hi.system.split_once("\nSpecialists:\n").unwrap();
    let engine = include_str!("../../../../src/engine/agent/prompts/classifier.md");
    let memory = include_str!("../../../../src/features/memory/learning/classifier.md");
    assert_eq!(prompt, [engine, memory].concat());
    let is_built_in = |line: &str| line.contains("-agent: ") || line.contains("morning-briefing");
    assert!(roster.lines().all(is_built_in), "{roster}");
    assert!(!hi.asks_for("skill"));
    let required = r#""specialist","specialists","language","facts"]"#;
    assert!(hi.body.to_string().contains(required), "{}", hi.body);
}
