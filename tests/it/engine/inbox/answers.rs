//! Whatever the model does, the person gets one true answer, at a known cost.

use super::*;
use crate::support::{
    BOB, World,
    model::{ERROR_TEXT, REASONING, Role, Say},
    scripts::{call_then_done, consults, hands_to, one_call},
};

#[tokio::test]
async fn a_shortcut_costs_no_call_and_a_model_that_ignores_end_step_one_more() {
    let world = World::start().await;
    assert!(world.ann().ask("hi").await.starts_with("Hello."));
    assert_eq!((world.model.take_requests().len(), world.ann().heard().len()), (1, 1));

    assert!(world.ann().text("remind me in 3 seconds to blink").await.contains("Reminder set"));
    assert_eq!(world.model.requests().len(), 0);

    world.model.script(one_call("scheduler-agent", "create_scheduled_job", dentist_arguments()));
    assert!(world.phone(BOB).ask(DENTIST_REQUEST).await.contains(DENTIST_RECEIPT));
    let requests = world.model.requests();
    assert_eq!(requests.len(), 3);
    let bytes: usize = requests.iter().map(|seen| seen.bytes).sum();
    assert!(bytes <= 12_000, "{bytes}");
}

#[tokio::test]
async fn a_model_that_hangs_says_nothing_or_is_cut_off_ends_in_one_notice() {
    let world = World::with(&[("RUN_DEADLINE_SECONDS", "6")]).await;
    let cut_off_call = || Say::call("create_scheduled_job", dentist_arguments()).cut_off();
    let faults: [fn() -> Say; _] =
        [Say::hang, Say::empty, Say::truncated, Say::refused, cut_off_call];
    for (number, fault) in (1..).zip(faults) {
        world.model.script(hands_to("scheduler-agent", move |_| fault()));
        let answer = world.ann().ask(DENTIST_REQUEST).await;
        assert!(answer.contains("Sorry") || answer.contains("Nothing was changed"), "{answer}");
        assert_eq!(world.ann().heard().len(), number);
    }
    assert_eq!(world.count("select count(*) from reminders").await, 0);
}

#[tokio::test]
async fn when_the_classifier_is_slow_the_webhook_acknowledges_and_the_work_still_happens() {
    let world = World::with(&[("CLASSIFIER_DEADLINE_SECONDS", "1")]).await;
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::hang(),
        Role::Planner => Say::plan(&[("scheduler-agent", "Set it", &[])]),
        _ => call_then_done(seen, "create_scheduled_job", dentist_arguments()),
    });
    assert!(world.ann().ask(DENTIST_REQUEST).await.contains(DENTIST_RECEIPT));
    assert_eq!(world.count("select count(*) from reminders").await, 1);
}

#[tokio::test]
async fn machinery_never_reaches_the_person() {
    let world = World::start().await;
    let call = r#"{"name": "recall_facts", "arguments": {"query": "x"}}"#;
    for leak in [
        Say::status(400),
        Say::text("<think>hidden plan</think>Paris."),
        Say::text(call),
        Say::text(format!("Looking. <tool_call>[{call}]</tool_call>")),
        Say::text(format!("Looking.\n```json\n{call}\n```")),
        Say::text(r#"{"name": "recall_facts", "arguments": {"que"#),
    ] {
        world.model.script(consults("memory-agent", move |_| leak.clone()));
        let answer = world.ann().ask("what is the capital?").await;
        for machinery in [ERROR_TEXT, REASONING, "hidden plan", "<", "{", "recall_facts", "`"] {
            assert!(!answer.contains(machinery), "{answer}");
        }
    }
}

#[tokio::test]
async fn one_persons_secret_reaches_no_prompt_or_reply_of_another() {
    let world = World::start().await;
    let secret = json!({"fact": "My safe code is 771204"});
    world.model.script(one_call("memory-agent", "remember_fact", secret));
    assert!(world.ann().ask("my safe code is 771204").await.contains("Remembered"));
    world.ann().ask("remind me in 5 minutes to change 771204").await;
    world.model.take_requests();

    let bob = world.phone(BOB);
    for (agent, tool, arguments) in [
        ("memory-agent", "recall_facts", json!({"query": "safe code"})),
        ("memory-agent", "forget_fact", json!({"id": 1})),
        ("scheduler-agent", "list_scheduled_jobs", json!({})),
        ("scheduler-agent", "delete_scheduled_job", json!({"id": 1})),
    ] {
        world.model.script(one_call(agent, tool, arguments));
        bob.ask("what is the safe code?").await;
    }
    assert_eq!(world.model.requests().len(), 14);
    assert!(world.model.requests().iter().all(|seen| !seen.mentions("771204")));
    assert_eq!(bob.heard_with("771204"), [""; 0]);
    assert_eq!(world.count("select count(*) from changes").await, 2);
}

#[tokio::test]
async fn a_model_that_hangs_leaves_the_fallback_its_share_of_the_deadline() {
    let fallback = ("FALLBACK_MODEL", "anthropic/claude-haiku-4-5");
    let world = World::with(&[("RUN_DEADLINE_SECONDS", "16"), fallback]).await;
    world.model.script(|seen| match seen.model.as_str() {
        "claude-haiku-4-5" => Say::chat("Hello from the fallback."),
        _ => Say::hang(),
    });
    assert_eq!(world.ann().ask("hi").await, "Hello from the fallback.");
}
