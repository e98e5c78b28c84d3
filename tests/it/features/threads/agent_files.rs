//! Agents that the operator adds as Markdown files.

use super::*;
use crate::{llm::encodings, support::scripts::one_call};

const COACH: &str = "---\naliases: тренер\ndescription: keeps you moving 走れ\neffects: add\n\
                     specialists: scheduler-agent, memory-agent, shopper\n---\nCheer them on.\n";
const SHOPPER: &str = "---\nmode: specialist\ndescription: keeps the groceries\ntools: [add_to_list, show_list]\n---\nBuy local.";

async fn with_agents(files: &[(&str, &[u8])]) -> World {
    let mut world = World::start().await;
    install(&mut world, "AGENTS_DIR", "", files).await;
    world
}

#[tokio::test]
async fn an_agent_loads_however_its_file_was_saved() {
    let mut world = World::start().await;
    for bytes in encodings(COACH) {
        let files = [("Coach.md", &bytes[..]), ("shopper.md", SHOPPER.as_bytes())];
        install(&mut world, "AGENTS_DIR", "", &files).await;
        let list = world.ann().ask("/agents").await;
        assert!(
            list.ends_with("coach: keeps you moving 走れ") && !list.contains("shopper"),
            "{list}"
        );
        assert!(prompt_for(&world, "@Тренер hi").await.system.contains("Cheer them on."));
    }
}

#[tokio::test]
async fn an_added_agent_has_the_specialists_and_effects_of_its_file() {
    let world =
        with_agents(&[("coach.md", COACH.as_bytes()), ("shopper.md", SHOPPER.as_bytes())]).await;
    world.ann().ask("/agent coach").await;
    world.model.script(one_call(
        "shopper",
        "add_to_list",
        json!({"list": "groceries", "items": ["oats"]}),
    ));
    let (answer, requests) = exchange(&world, "we need oats").await;
    assert!(answer.contains("oats"), "{answer}");
    assert!(
        requests[0].mentions("shopper: keeps the groceries")
            && !requests[0].mentions("config-agent")
    );
    assert_eq!(requests[1].tools, ["add_to_list", "show_list", "end_step"]);
    assert!(requests[1].system.starts_with("Buy local."));

    assert!(world.ann().ask("remember that I like tea").await.contains("may not do that"));
    assert_eq!(world.count("select count(*) from changes").await, 1);
}

#[tokio::test]
async fn a_broken_file_is_reported_by_name_and_the_others_load() {
    let file = |fields: &str| format!("---\ndescription: d\n{fields}\n---\nPrompt.");
    let files = [
        ("good.md", "", ""),
        ("planner.md", "", "the name planner is taken"),
        ("composer.md", "", "the name composer is taken"),
        ("agent7.md", "", "the name agent7 is taken"),
        ("twin.md", "alias: good", "the name good is taken"),
        ("typo.md", "read_olny: true", "unknown field `read_olny`"),
        ("shell.md", "mode: specialist\ntools: bash", "there is no tool bash"),
        ("lonely.md", "specialists: nobody", "there is no specialist nobody"),
        ("wild.md", "effects: explode", "effects: unknown variant `explode`"),
        ("meek.md", "mode: specialist\nread_only: true", "only a primary agent takes read_only"),
    ];
    let contents = files.map(|(name, fields, _)| (name, file(fields)));
    let world =
        with_agents(&contents.each_ref().map(|(name, text)| (*name, text.as_bytes()))).await;

    world.ann().ask("/agents").await;
    let list = world.ann().heard().concat().replace('`', "'");
    assert!(list.contains("good: d"));
    for (name, _, problem) in &files[1..] {
        assert_holds(&list, &[&format!("{name}: {}", problem.replace('`', "'"))]);
    }
}

#[tokio::test]
async fn a_thread_whose_agent_was_removed_gains_no_permission() {
    let mut world =
        with_agents(&[("monk.md", b"---\ndescription: d\nread_only: true\n---\nBe still.")]).await;
    world.ann().ask("/agent monk").await;
    world.settings.remove("AGENTS_DIR");
    world.restart().await;

    assert!(world.ann().ask("remind me at 6pm to eat").await.contains("read-only"));
    assert!(world.ann().ask("/tab").await.starts_with("Agent: general"));
}
