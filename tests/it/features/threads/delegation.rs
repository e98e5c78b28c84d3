//! When `general` may hand work over, and what a delegate can see and do.

use super::*;

const ONCE: &str = "for this request only";

fn is_delegate(seen: &Seen, name: &str) -> bool {
    seen.role() == Role::Specialist && seen.system.contains(&format!("You act as the {name} agent"))
}

/// The planner hands the work to `delegate` whenever that is on its list.
fn delegating(
    delegate: &'static str,
    mut act: impl FnMut(&Seen) -> Say + Send + 'static,
) -> impl FnMut(&Seen) -> Say + Send + 'static {
    move |seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner if seen.system.contains(&format!("\n{delegate}: ")) => {
            Say::declared_plan(&[(delegate, "Compare kayaks", false, &[])])
        }
        Role::Planner => Say::plan(&[]),
        Role::Specialist => act(seen),
        Role::Writer => Say::text("The red one wins."),
    }
}

/// Whether a delegate worked on `text`, and whether the reply says that this was an exception.
async fn delegates(world: &World, text: &str) -> (bool, bool) {
    world.model.script(delegating("explore", |_| Say::text("Red is lighter.")));
    let (answer, requests) = exchange(world, text).await;
    assert!(by(&requests, Role::Planner).mentions("memory-agent: "));
    (requests.iter().any(|seen| is_delegate(seen, "explore")), answer.contains(ONCE))
}

#[tokio::test]
async fn the_switch_starts_off_takes_every_spelling_and_is_kept() {
    let mut world = World::start().await;
    assert_eq!(delegates(&world, "which kayak").await, (false, false));
    for (word, on) in [
        ("", true),
        ("off", false),
        ("ON", true),
        ("disable", false),
        ("enable", true),
        ("toggle", false),
        ("toggle", true),
    ] {
        world.ann().ask(&format!("/subagents {word}")).await;
        assert_eq!(delegates(&world, "which kayak").await, (on, false), "{word}");
    }
    world.restart().await;
    assert_eq!(delegates(&world, "delegate: which kayak").await, (true, false));
    assert_eq!(delegates(&world, "which kayak? Do it YOURSELF").await, (false, false));
    assert_eq!(delegates(&world, "@strategist delegate: which kayak").await, (false, false));
}

#[tokio::test]
async fn the_operator_can_turn_the_default_on() {
    let world = World::with(&[("DELEGATION_DEFAULT", "true")]).await;
    assert_eq!(delegates(&world, "which kayak").await, (true, false));
    assert!(world.ann().ask("/subagents toggle").await.contains("are off"));
    assert_eq!(delegates(&world, "which kayak").await, (false, false));
}

#[tokio::test]
async fn certain_words_allow_it_once_unless_it_was_refused() {
    let world = World::start().await;
    for words in [
        "subagent",
        "DELEGATE",
        "Spawn Agent",
        "parallel task",
        "parallel agent",
        "agent delegation",
        "use  agent",
    ] {
        assert_eq!(
            delegates(&world, &format!("which kayak, {words}")).await,
            (true, true),
            "{words}"
        );
    }
    for text in ["which kayak", "because agents say so", "no need to delegate, do it yourself"] {
        assert_eq!(delegates(&world, text).await, (false, false), "{text}");
    }
    world.ann().ask("/subagents off").await;
    assert_eq!(delegates(&world, "delegate: which kayak").await, (false, false));
}

#[tokio::test]
async fn a_delegate_gets_a_fresh_context_and_its_result_is_put_in_plain_words() {
    let world = World::start().await;
    for text in ["remember that I weigh 60 kilos", "ponder the volcano", "/subagents on"] {
        world.ann().ask(text).await;
    }
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner => Say::declared_plan(&[
            ("memory-agent", "Find the budget", false, &[]),
            ("strategist", "Compare kayaks", false, &[0]),
        ]),
        Role::Specialist if is_delegate(seen, "strategist") => Say::text("Red is lighter."),
        Role::Specialist => Say::text("The budget is 900."),
        Role::Writer => Say::text("Take the red one."),
    });
    let (answer, requests) = exchange(&world, "which boat, between us?").await;

    assert_eq!(answer, "Take the red one.");
    let delegate = requests.iter().find(|seen| is_delegate(seen, "strategist")).unwrap();
    assert_holds(
        &delegate.text(),
        &["Compare kayaks", "60 kilos", "budget is 900", "8 March 2027"],
    );
    assert!(!delegate.mentions("volcano") && !delegate.mentions("between us"));
    assert!(delegate.has_tool("recall_facts") && !delegate.has_tool("set_user_name"));
    let result = r#"{"delegateStatus":"done","actions":[],"answer":"Red is lighter."}"#;
    assert!(by(&requests, Role::Writer).mentions(result));
}

#[tokio::test]
async fn a_delegate_keeps_its_own_limits_and_the_threads() {
    let world = World::start().await;
    world.ann().ask("/subagents on").await;
    let sets_reminder = |seen: &Seen| call_then_done(seen, "create_scheduled_job", dentist());

    world.model.script(delegating("plan", sets_reminder));
    assert!(world.ann().ask("which kayak").await.contains("Nothing was changed"));
    world.ann().ask("/safe on").await;
    world.model.script(delegating("build", sets_reminder));
    assert!(world.ann().ask("which kayak").await.contains("Needs your approval"));
    assert_eq!(world.count("select count(*) from reminders").await, 0);

    world.ann().ask("/safe off").await;
    assert!(world.ann().ask("which kayak").await.contains("Reminder set for Tue 9 Mar"));
}

#[tokio::test]
async fn nothing_can_delegate_back_or_onward() {
    let world = World::start().await;
    world.ann().ask("/subagents on").await;
    world.model.script(delegating("build", |seen| call_then_done(seen, "explore", json!({}))));
    let (_, requests) = exchange(&world, "which kayak").await;
    assert!(requests.iter().all(|seen| !is_delegate(seen, "explore")));
    assert!(
        requests.iter().flat_map(Seen::tool_results).any(|it| it.content.contains("No such tool"))
    );

    for (text, agent) in [("which kayak", "general"), ("@plan which kayak", "build")] {
        world.model.say([Say::work("On it."), Say::plan(&[(agent, "Do it", &[])])]);
        let (answer, requests) = exchange(&world, text).await;
        assert!(answer.starts_with("Sorry") && requests.iter().all(|seen| seen.tools.is_empty()));
    }
}

#[tokio::test]
async fn when_a_delegate_is_down_or_too_slow_the_person_is_told_and_general_takes_over() {
    let world = World::with(&[("RUN_DEADLINE_SECONDS", "16")]).await;
    world.ann().ask("/subagents on").await;
    for (fault, why) in [
        (Say::status(400), "not answering"),
        (Say::refused(), "declined"),
        (Say::hang(), "took too long"),
    ] {
        world.model.script(delegating("explore", move |seen| match is_delegate(seen, "explore") {
            true => fault.clone(),
            false => Say::text("Red, I think."),
        }));
        let (answer, _) = exchange(&world, "which kayak").await;
        assert_holds(&answer, &["Red, I think.", "explore agent could not finish", why]);
    }
}

#[tokio::test]
async fn taking_over_never_repeats_what_the_delegate_had_done() {
    let world = World::start().await;
    world.ann().ask("/subagents on").await;
    world.model.script(delegating("build", |seen| match seen.tool_results().is_empty() {
        false if is_delegate(seen, "build") => Say::status(400),
        _ => call_then_done(
            seen,
            "add_to_list",
            json!({"list": "kayaks", "items": [seen.bytes.to_string()]}),
        ),
    }));
    let (answer, requests) = exchange(&world, "which kayak").await;
    assert_holds(&answer, &["kayaks", "build agent could not finish"]);
    assert!(requests.iter().any(|seen| seen.mentions("It had done:")));
    assert_eq!(world.count("select count(*) from list_items").await, 1);
}
