//! The primary agents: choosing one, and how they differ.

use std::collections::HashSet;

use super::*;
use crate::support::{ANN, google::FakeGoogle, model::Gate, scripts::one_call};

const NAMES: [&str; 6] = ["general", "plan", "build", "explore", "strategist", "creator"];

#[tokio::test]
async fn agent_and_tab_go_round_the_list_and_a_choice_is_kept_for_its_thread() {
    let mut world = World::start().await;
    for (name, command) in NAMES.iter().cycle().skip(1).zip(["/agent", "/tab"].repeat(3)) {
        let answer = world.ann().ask(command).await;
        assert!(answer.starts_with(&format!("Agent: {name}")), "{answer}");
        let listed = answer.lines().skip(2).map(|line| line.split_once(": ").unwrap().0);
        assert_eq!(listed.collect::<Vec<_>>(), NAMES);
    }
    for (alias, name) in [("engineer", "build"), ("commander", "general"), ("@planner", "plan")] {
        assert_holds(
            &world.ann().ask(&format!("/agent {alias}")).await,
            &[&format!("Agent: {name}")],
        );
    }
    for internal in ["classifier", "composer", "summary", "memory-agent"] {
        assert!(world.ann().ask(&format!("/agent {internal}")).await.contains("no such agent"));
    }
    world.ann().ask("/new agent").await;
    assert_eq!(world.model.requests().len(), 0);

    world.restart().await;
    assert!(prompt_for(&world, "hi").await.mentions("Work as a planner"));
    assert!(!prompt_for(&world, "@agent1 hi").await.mentions("Work as"));
}

#[tokio::test]
async fn a_mention_uses_an_agent_for_one_text() {
    let world = World::start().await;
    world.ann().ask("/new agent").await;
    for text in ["@plan my week", "@Planner, my week @agent1", "@agent1 @plan my week"] {
        let seen = prompt_for(&world, text).await;
        assert!(seen.mentions("Work as a planner") && seen.text().ends_with("New text:\nmy week"));
    }
    assert!(!prompt_for(&world, "hi").await.mentions("Work as"));
    assert!(world.ann().ask("@plan").await.contains("What would you like me to do?"));
}

#[tokio::test]
async fn each_agent_has_its_own_voice_in_classifier_planner_and_composer_and_its_own_specialists() {
    let world = World::start().await;
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner => Say::plan(&[]),
        _ => Say::text("Hello."),
    });
    let (mut voices, mut rosters) = (HashSet::new(), HashSet::new());
    for name in NAMES {
        let (_, requests) = exchange(&world, &format!("@{name} think it over")).await;
        let voice = |role| {
            let lines = by(&requests, role).system.lines();
            lines.map(str::to_owned).find(|line| line.starts_with("Work as"))
        };
        assert_eq!(voice(Role::Classifier), voice(Role::Planner));
        assert_eq!(voice(Role::Classifier), voice(Role::Writer));
        voices.insert(voice(Role::Writer));
        rosters.insert(
            by(&requests, Role::Planner).system.split_once("Specialists:").unwrap().1.to_owned(),
        );
    }
    // plan and strategist have the same specialists, and differ in what they may do with them.
    assert_eq!((voices.len(), rosters.len()), (6, 5));
}

#[tokio::test]
async fn the_strategist_changes_the_persons_own_things_but_cannot_even_ask_to_send_mail() {
    let google = FakeGoogle::start().await;
    let world = World::with_google(&google).await;
    world.connect_google(ANN, &google, "ann@example.com").await;
    assert!(world.ann().ask("@strategist remind me at 6pm to eat").await.contains("Reminder set"));

    let letter = json!({"to": ["jo@example.org"], "subject": "Lunch", "body": "Noon?"});
    world.model.script(one_call("email-agent", "send_email", letter));
    let (_, requests) = exchange(&world, "@strategist write to Jo").await;
    assert_holds(&requests.last().unwrap().tool_results()[0].content, &["may not do that"]);
    assert_eq!(world.count("select count(*) from approvals").await, 0);
    assert_holds(&world.ann().ask("@creator write to Jo").await, &["Needs your approval"]);
}

#[tokio::test]
async fn a_specialist_that_the_agent_lacks_never_runs() {
    let world = World::start().await;
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::json(
            json!({"needsAsyncWork": true, "immediateResponse": "", "specialist": "config-agent"}),
        ),
        _ => Say::plan(&[("config-agent", "Set the name", &[])]),
    });
    let (answer, requests) = exchange(&world, "@creator my name's Annie").await;
    assert!(answer.contains("Nothing was changed"), "{answer}");
    assert!(
        requests.iter().all(|seen| seen.tools.is_empty() && !seen.system.contains("config-agent"))
    );
}

#[tokio::test]
async fn a_read_only_agent_reads_and_changes_nothing_whatever_the_model_tries() {
    let world = World::start().await;
    world.ann().ask("remember that my dentist is Lee").await;
    for (text, specialist, tool, arguments) in [
        (format!("@plan {NUDGE}"), "scheduler-agent", "create_scheduled_job", dentist()),
        ("@explore I like tea".into(), "memory-agent", "remember_fact", json!({"fact": "tea"})),
        ("@explore drop that".into(), "memory-agent", "forget_fact", json!({"fact": "dentist"})),
    ] {
        world.model.script(one_call(specialist, tool, arguments));
        let (answer, requests) = exchange(&world, &text).await;
        assert_holds(&answer, &["Nothing was changed", "read-only"]);
        assert!(requests.last().unwrap().tool_results()[0].is_error);
    }
    assert_eq!(world.count("select count(*) from changes").await, 1);
    assert_eq!(world.count("select count(*) from approvals").await, 0);

    world.model.script(one_call("memory-agent", "recall_facts", json!({"query": "dentist"})));
    let (_, requests) = exchange(&world, "@explore look it up").await;
    let last = requests.last().unwrap();
    assert!(
        last.tool_results()[0].content.contains("Lee") && last.mentions("Work as a researcher")
    );
}

#[tokio::test]
async fn shortcuts_are_read_only_too() {
    let world = World::start().await;
    let ann = world.ann();
    ann.ask("remind me every day at 5pm to call mom").await;
    ann.ask("/agent plan").await;
    assert!(ann.ask("show my reminders").await.contains("call mom"));
    for text in [
        "remind me at 6pm to eat",
        "remember that I like tea",
        "delete 1",
        "pause 1",
        "skip 1",
        "undo",
        "I'm in London till Tuesday",
    ] {
        assert_holds(&ann.ask(text).await, &["read-only"]);
    }
    assert_eq!(world.count("select count(*) from changes where not undone").await, 1);
    assert_eq!(world.model.requests().len(), 0);
    assert!(ann.ask("@general remind me at 6pm to eat").await.contains("Reminder set"));
}

#[tokio::test]
async fn a_mention_holds_for_a_text_that_waits_and_does_not_spread_to_its_neighbours() {
    let world = World::start().await;
    let gate = Gate::new();
    world.model.say([
        Say::work("On it."),
        Say::plan(&[]).after(&gate),
        Say::text("One."),
        Say::chat("Two."),
    ]);
    world.ann().begin("ponder").await;
    gate.reached_by(1).await;
    for text in ["@plan my week", "name a glacier"] {
        world.ann().text(text).await;
    }
    gate.open();
    world.settle().await;
    let requests = world.model.requests_by(Role::Classifier);
    let as_planner: Vec<_> =
        requests.iter().map(|seen| seen.mentions("Work as a planner")).collect();
    assert_eq!(as_planner, [false, true, false]);
}
