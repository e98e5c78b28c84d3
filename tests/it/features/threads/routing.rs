//! Where a text goes, and what each thread knows.

use chrono::TimeDelta;

use super::*;
use crate::support::{
    BOB,
    model::Gate,
    scripts::{approval_code, one_call},
};

async fn with_threads(count: usize) -> World {
    let world = World::start().await;
    for _ in 0..count {
        world.ann().ask("/new agent").await;
    }
    world
}

#[tokio::test]
async fn replies_are_tagged_from_the_second_thread_on_and_threads_survive_a_restart() {
    let mut world = World::start().await;
    assert_eq!(world.ann().ask("hi").await, "Hello.");
    assert!(world.ann().ask("/new agent").await.starts_with("[@agent0] Created @agent1"));
    assert!(world.ann().ask("  /NEW_Agent ").await.contains("Created @agent2"));
    world.restart().await;

    assert_eq!(world.ann().ask("hi").await, "[@agent0] Hello.");
    assert_eq!(world.ann().ask("@agent2 hi").await, "[@agent2] Hello.");
    assert_eq!(world.phone(BOB).ask("hi").await, "Hello.");
    assert!(world.phone(BOB).ask("@agent2 hi").await.contains("There is no @agent2"));
}

#[tokio::test]
async fn the_tag_leads_every_part_of_a_long_answer_and_leaves_its_markdown_readable() {
    let world = with_threads(1).await;
    world.model.say([Say::chat(&format!("# Tides\n{}", "Water moves. ".repeat(150)))]);
    world.ann().ask("@agent1 explain").await;
    let parts = world.ann().heard().split_off(1);
    assert!(parts.iter().all(|part| part.starts_with("[@agent1] ")), "{parts:?}");
    assert!(parts[0].contains("Tides") && !parts[0].contains('#'), "{}", parts[0]);
}

#[tokio::test]
async fn a_tag_anywhere_routes_the_text_and_is_removed_and_the_first_wins() {
    let world = with_threads(2).await;
    for (text, thread, request) in [
        ("@agent1 how far is Oslo", 1, "how far is Oslo"),
        ("how far @AGENT2 is Oslo", 2, "how far is Oslo"),
        ("how far is Oslo @agent1?", 1, "how far is Oslo?"),
        ("@agent2: Привет", 2, "Привет"),
        ("how far is Oslo?@agent1", 1, "how far is Oslo?"),
        ("@agent2奥斯陆有多远", 2, "奥斯陆有多远"),
        ("奥斯陆有多远@agent1", 1, "奥斯陆有多远"),
        ("你好，@agent1", 1, "你好，"),
        ("写信给张三@agent1.com", 0, "写信给张三@agent1.com"),
        ("[@agent1] two\nlines", 1, "two\nlines"),
        ("@agent2 what did @agent1 mean", 2, "what did @agent1 mean"),
        ("mail sam@agent1.com", 0, "mail sam@agent1.com"),
        ("dinner @7", 0, "dinner @7"),
        ("@7 works for me", 0, "@7 works for me"),
        ("see example.com/@agent1 and @agent1.com", 0, "see example.com/@agent1 and @agent1.com"),
        ("I follow @nasa", 0, "I follow @nasa"),
    ] {
        let (answer, requests) = exchange(&world, text).await;
        assert_eq!(answer, format!("[@agent{thread}] Hello."), "{text}");
        assert!(requests[0].text().ends_with(&format!("New text:\n{request}")), "{text}");
    }
}

#[tokio::test]
async fn a_tag_alone_asks_what_to_do_and_an_unknown_one_lists_what_exists() {
    let world = with_threads(1).await;
    assert!(
        world.ann().ask("@agent1").await.starts_with("[@agent1] What would you like me to do?")
    );
    assert_eq!(world.model.requests().len(), 0);
    assert_eq!(world.ann().ask("tell me a joke").await, "[@agent1] Hello.");

    for text in [
        "@agent999 hi",
        "hi @agent99999999999999",
        "@nobody hi",
        "@agent1 @composer hi",
        "@agent1 @nobody ask @agent0",
    ] {
        let (answer, requests) = exchange(&world, text).await;
        assert_holds(&answer, &["There is no @", "@agent0, @agent1", "general, plan"]);
        assert_eq!(requests.len(), 0);
    }
}

#[tokio::test]
async fn a_reminder_answers_in_its_thread_and_an_untagged_shortcut_follows_it() {
    let world = with_threads(1).await;
    let ann = world.ann();
    ann.ask("@agent1 remind me in 10 minutes to stretch").await;
    assert_eq!(ann.ask("hi").await, "[@agent0] Hello.");
    world.advance(TimeDelta::minutes(10)).await;
    assert!(ann.heard().pop().unwrap().starts_with("[@agent1] Reminder: stretch"));

    assert!(ann.ask("snooze 20").await.starts_with("[@agent1] "));
    assert!(ann.ask("undo").await.starts_with("[@agent1] Undone"));
    assert_eq!(world.model.requests().len(), 1);
}

#[tokio::test]
async fn an_untagged_answer_goes_to_the_thread_that_asked_while_the_question_is_fresh() {
    let world = with_threads(1).await;
    let long = "please tell me all about the history of Norway";
    for (minutes, text, thread) in
        [(1, long, 1), (120, "the blue one", 1), (120, long, 0), (2000, "yes", 0)]
    {
        world.model.say([Say::chat("Which one? I know two."), Say::chat("Fine.")]);
        world.ann().ask("@agent1 about the car").await;
        world.advance(TimeDelta::minutes(minutes)).await;
        let (answer, requests) = exchange(&world, text).await;
        assert_eq!(answer, format!("[@agent{thread}] Fine."), "{minutes} {text}");
        assert_eq!(requests[0].mentions("Which one?"), thread == 1);
    }
}

#[tokio::test]
async fn an_untagged_approval_code_goes_to_the_thread_that_issued_it() {
    let world = with_threads(1).await;
    world.ann().ask("@agent1 /safe on").await;
    let question = world.ann().ask("@agent1 remind me at 5pm to call mom").await;
    world.ann().ask("hi").await;
    let answer = world.ann().ask(&format!("ok {}", approval_code(&question))).await;
    assert!(answer.starts_with("[@agent1] Reminder set"), "{answer}");
}

#[tokio::test]
async fn threads_work_at_the_same_time_and_have_separate_histories() {
    let world = with_threads(1).await;
    let gate = Gate::new();
    let held = gate.clone();
    world.model.script(move |seen| match seen.role() {
        Role::Classifier if seen.mentions("volcano") => Say::work("On it."),
        Role::Classifier => Say::chat("Quick."),
        Role::Planner => Say::plan(&[]).after(&held),
        _ => Say::text("Slow."),
    });
    world.ann().begin("@agent1 ponder the volcano").await;
    gate.reached_by(1).await;
    assert_eq!(world.ann().text("name a glacier").await, "[@agent0] Quick.");
    gate.open();
    world.settle().await;
    assert_eq!(world.ann().heard().pop().unwrap(), "[@agent1] Slow.");

    world.ann().ask("/status").await;
    let (main, other) = (prompt_for(&world, "hi").await, prompt_for(&world, "@agent1 hi").await);
    assert!(main.mentions("glacier") && !main.mentions("volcano"));
    assert!(other.mentions("volcano") && !other.mentions("glacier"));
}

#[tokio::test]
async fn facts_of_the_main_thread_are_known_in_all_and_others_stay_where_they_were_saved() {
    let world = with_threads(2).await;
    world.ann().ask("@agent1 remember that the surprise is a kayak").await;
    world.ann().ask("remember that my dentist is Lee").await;
    for (tag, knows_surprise) in [("@agent0", false), ("@agent1", true), ("@agent2", false)] {
        world.model.script(one_call("memory-agent", "recall_facts", json!({"query": "surprise"})));
        let (_, requests) = exchange(&world, &format!("{tag} look it up")).await;
        let last = requests.last().unwrap();
        assert!(last.mentions("dentist is Lee"));
        assert_eq!(last.mentions("kayak"), knows_surprise, "{tag}");
    }
}

#[tokio::test]
async fn new_clears_only_the_main_conversation() {
    let world = with_threads(1).await;
    let ann = world.ann();
    for text in ["remember that my dentist is Lee", "remind me at 5pm to polish the glacier"] {
        ann.ask(text).await;
    }
    ann.ask("@agent1 ponder the volcano").await;
    assert!(ann.ask("/new").await.contains("cleared"));

    world.model.script(one_call("memory-agent", "recall_facts", json!({"query": "polish"})));
    let (_, requests) = exchange(&world, "look it up").await;
    let last = requests.last().unwrap();
    assert!(last.mentions("dentist is Lee") && !last.mentions("glacier"), "{}", last.text());
    assert!(prompt_for(&world, "@agent1 hi").await.mentions("volcano"));
    assert_eq!(world.count("select count(*) from reminders where state = 'live'").await, 1);
}

#[tokio::test]
async fn closing_a_thread_keeps_its_reminders_voids_its_codes_and_can_be_undone() {
    let world = with_threads(1).await;
    let ann = world.ann();
    ann.ask("@agent1 remind me in 10 minutes to stretch").await;
    ann.ask("@agent1 /safe on").await;
    let question = ann.ask("@agent1 remind me at 5pm to call mom").await;
    assert_holds(&ann.ask("/close").await, &["@agent0 stays open", "Usage: /close"]);

    assert_holds(&ann.ask("/close @agent1").await, &["Closed @agent1", "reminders now come from"]);
    assert!(ann.ask("@agent1 hi").await.contains("There is no @agent1"));
    assert!(
        ann.ask(&format!("ok {}", approval_code(&question))).await.contains("nothing was done")
    );
    assert!(ann.ask("undo").await.contains("Undone: Closed @agent1"));
    assert_eq!(ann.ask("@agent1 hi").await, "[@agent1] Hello.");

    ann.ask("/close 1").await;
    world.advance(TimeDelta::minutes(10)).await;
    assert!(ann.heard().pop().unwrap().starts_with("Reminder: stretch"));
    assert!(ann.ask("/new agent").await.contains("Created @agent2"));
}

#[tokio::test]
async fn a_new_thread_takes_an_agent_and_safe_mode_and_there_is_a_limit() {
    let world = with_threads(18).await;
    world.ann().ask("/safe on").await;
    assert!(world.ann().ask("/new agent planner").await.contains("@agent19, with the plan agent"));
    assert_eq!(world.count("select count(*) from threads where safe and agent = 'plan'").await, 1);
    assert!(world.ann().ask("/new agent").await.contains("20 threads, which is the limit"));
}
