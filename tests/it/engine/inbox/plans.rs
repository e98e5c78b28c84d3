//! How plans are checked and their steps run.

use super::*;
use crate::support::{
    World,
    model::{Gate, Role, Say, Seen},
    scripts::{call_then_done, hands_to},
};

fn has_task(seen: &Seen, task: &str) -> bool {
    seen.text().contains(&format!(":\n{task}"))
}

#[tokio::test]
async fn independent_steps_overlap_and_a_dependent_step_gets_its_inputs_whole() {
    let world = World::start().await;
    let results = ["alpha", "beta"].map(|word| format!("{word} ").repeat(900) + "end");
    let (gate, said) = (Gate::new(), results.clone());
    let held = gate.clone();
    world.model.script(move |seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner => Say::declared_plan(&[
            ("memory-agent", "first", false, &[]),
            ("memory-agent", "second", false, &[]),
            ("memory-agent", "third", false, &[0, 1]),
        ]),
        Role::Specialist if has_task(seen, "first") => Say::text(&said[0]).after(&held),
        Role::Specialist if has_task(seen, "second") => Say::text(&said[1]).after(&held),
        Role::Specialist => Say::text("gamma"),
        Role::Writer => Say::text("All three agree."),
    });
    world.ann().begin("compare them").await;
    gate.reached_by(2).await;
    assert_eq!(world.model.requests_by(Role::Specialist).len(), 2);
    gate.open();
    world.settle().await;

    let third = world.model.wait_for(|seen| has_task(seen, "third")).await;
    assert!(results.iter().all(|result| third.mentions(result)));
    assert_eq!(world.ann().heard_with("All three agree.").len(), 1);
}

#[tokio::test]
async fn a_failed_step_skips_its_dependants_and_the_others_finish() {
    let world = World::start().await;
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner => Say::plan(&[
            ("memory-agent", "Find the name", &[]),
            ("config-agent", "Set that name", &[0]),
            ("scheduler-agent", "Set the reminder", &[]),
        ]),
        _ if seen.has_tool("create_scheduled_job") => {
            call_then_done(seen, "create_scheduled_job", dentist_arguments())
        }
        _ => Say::status(400),
    });
    let answer = world.ann().ask(DENTIST_REQUEST).await;
    for line in [DENTIST_RECEIPT, "couldn't finish the memory step", "skipped the config step"] {
        assert!(answer.contains(line), "{answer}");
    }
    let states = world.column("select state from steps order by position").await;
    assert_eq!(states, ["failed", "skipped", "done"]);
}

#[tokio::test]
async fn a_bad_plan_gets_one_repair() {
    let world = World::start().await;
    let good = || Say::declared_plan(&[("memory-agent", "Answer", false, &[])]);
    let too_long = [("memory-agent", "Answer", &[][..]); 9];
    for bad in [
        Say::plan(&[("shell-agent", "Run it", &[])]),
        Say::plan(&[("memory-agent", "Answer", &[0])]),
        Say::plan(&too_long),
        Say::text("First I would think."),
    ] {
        world.model.say([Say::work("On it."), bad.clone(), good(), Say::text("Repaired.")]);
        assert!(world.ann().ask("well?").await.starts_with("Repaired."));

        world.model.take_requests();
        world.model.say([Say::work("On it."), bad]);
        assert!(world.ann().ask("well?").await.starts_with("Sorry"));
        assert_eq!(world.model.requests_by(Role::Planner).len(), 2);
    }
}

#[tokio::test]
async fn bad_tool_calls_go_back_to_the_model_to_correct() {
    let world = World::start().await;
    world.model.script(hands_to("scheduler-agent", |seen| match seen.tool_results().len() {
        0 => Say::calls([
            ("remember_fact", json!({"fact": "not this agent's tool"})),
            ("create_scheduled_job", json!({"text": "no schedule"})),
            ("create_scheduled_job", json!({"schedule": "when pigs fly", "text": "x\0"})),
        ]),
        3 => Say::call("create_scheduled_job", dentist_arguments()),
        _ => Say::text("Done."),
    }));
    assert!(world.ann().ask(DENTIST_REQUEST).await.contains(DENTIST_RECEIPT));
    let results = world.model.requests().pop().unwrap().tool_results();
    assert_eq!(results.iter().map(|it| it.is_error).collect::<Vec<_>>(), [true, true, true, false]);
    assert_eq!(world.count("select count(*) from changes").await, 1);
}

#[tokio::test]
async fn an_agent_that_never_stops_is_stopped() {
    let world = World::start().await;
    world.model.script(hands_to("memory-agent", |_| Say::call("recall_facts", json!({}))));
    assert!(world.ann().ask("well?").await.contains("more work than I allow"));
    assert_eq!(world.model.requests_by(Role::Specialist).len(), 8);
}

#[tokio::test]
async fn the_config_agent_sets_the_name_and_the_zone_that_later_prompts_see() {
    let world = World::start().await;
    world.model.script(hands_to("config-agent", |seen| match seen.tool_results().len() {
        0 => Say::calls([
            ("set_user_name", json!({"name": "Annie"})),
            ("set_user_timezone", json!({"timezone": "Asia/Tokyo"})),
        ]),
        _ => Say::text("Done."),
    }));
    let answer = world.ann().ask("my name's Annie and my home is in Japan now").await;
    assert!(answer.contains("Name set to Annie") && answer.contains("Tokyo"), "{answer}");

    world.model.say([Say::chat("Hello.")]);
    world.ann().ask("hi").await;
    let prompt = world.model.requests().pop().unwrap();
    assert!(prompt.mentions("Tuesday 9 March 2027, 00:00") && prompt.mentions("name:\nAnnie"));
}
