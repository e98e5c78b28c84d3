//! A fact is stored once, a correction replaces it, and forgetting is thorough.

use super::*;
use crate::support::{NO_MODEL, model::Say};

const KNOWN: &str = "select text from facts where not forgotten order by id";

#[tokio::test]
async fn a_correction_replaces_the_fact_and_forgetting_removes_both_from_every_recall() {
    let world = World::start().await;
    remember(&world, "my dentist is Lee", "My dentist is Lee").await;
    world.model.say([Say::chat("Lee.")]);
    world.ann().ask("who is my dentist?").await;
    assert!(recall(&world, "dentist").await.mentions("Lee"));

    let receipt = correct(&world, 1, "The user's dentist is Patel").await;
    assert!(receipt.contains("It replaces: My dentist is Lee"), "{receipt}");
    let seen = recall(&world, "dentist Lee").await;
    assert!(seen.tool_results()[0].content.contains("Patel"));
    assert!(!seen.text().replace("dentist Lee", "").contains("Lee"), "{}", seen.text());

    using(&world, "forget my dentist", "forget_fact", json!({"fact": "dentist"})).await;
    let seen = recall(&world, "dentist").await;
    assert!(!seen.mentions("Patel") && !seen.mentions("Lee"), "{}", seen.text());
    assert!(world.ann().text("/memory").await.contains("I remember nothing"));
}

/// Pairs that are worded alike. Some are corrections and some are not, which code cannot tell.
const NEIGHBOURS: [(&str, &str); 6] = [
    ("my blood type is A+", "my blood type is A-"),
    ("I work at Acme", "I work at a standing desk"),
    ("my balance is -50", "my balance is 50"),
    ("I code in C++", "I code in C#"),
    ("my bike is red", "our bike is red"),
    ("my teacher is Сидорова", "my teacher is Петрова"),
];

#[tokio::test]
async fn with_no_model_a_close_neighbour_is_kept_and_named() {
    let world = World::with(&NO_MODEL).await;
    for (earlier, later) in NEIGHBOURS {
        let say = async |fact| world.ann().ask(&format!("remember that {fact}")).await;
        assert_eq!(say(earlier).await, format!("Remembered: {earlier}"));
        let both = format!("Remembered: {later}\nI kept both. The earlier one: {earlier}");
        assert_eq!(say(later).await, both);
        assert_eq!(say(earlier).await, format!("Already remembered: {earlier}"));
    }
    assert_eq!(world.column(KNOWN).await, NEIGHBOURS.map(<[_; 2]>::from).concat());
}

#[tokio::test]
async fn at_a_cap_a_close_neighbour_is_kept_too() {
    let world = World::start().await;
    world.ann().ask("remember that my blood type is A+").await;
    sqlx::query("update people set daily_budget = 0").execute(world.pool()).await.unwrap();
    let receipt = world.ann().ask("remember that my blood type is A-").await;
    assert!(receipt.contains("I kept both"), "{receipt}");
    assert_eq!(world.column(KNOWN).await.len(), 2);
}

#[tokio::test]
async fn a_close_neighbour_is_kept_when_the_model_is_down_or_hangs() {
    let failures: [fn(&Seen) -> Say; 3] = [
        |_| Say::status(500),
        |_| Say::hang(),
        |seen| match seen.has_tool("remember_fact") {
            true => Say::status(400),
            false => Say::hand_to("memory-agent", true),
        },
    ];
    let cases = failures.map(async |failure| {
        let world = World::with(&[("RUN_DEADLINE_SECONDS", "3")]).await;
        world.ann().ask("remember that my blood type is A+").await;
        world.model.script(failure);
        assert_eq!(
            world.ann().ask("remember that my blood type is A-").await,
            "Remembered: my blood type is A-\nI kept both. The earlier one: my blood type is A+"
        );
        assert_eq!(world.column(KNOWN).await.len(), 2);
        // Dropping it blocks this thread, and so the other cases' services.
        world
    });
    futures::future::join_all(cases).await;
}

#[tokio::test]
async fn only_a_close_neighbour_goes_to_the_model_and_only_the_model_replaces_it() {
    let world = World::start().await;
    for fact in ["my blood type is A+", "I work at Acme", "my blood type is A+"] {
        world.ann().ask(&format!("remember that {fact}")).await;
    }
    assert!(world.model.requests().is_empty());

    let correction = json!({"fact": "my blood type is A-", "replaces": 1});
    let receipt =
        using(&world, "remember that my blood type is A-", "remember_fact", correction).await;
    assert_eq!(receipt, "Remembered: my blood type is A-\nIt replaces: my blood type is A+");
    assert!(world.model.requests()[1].mentions("id 1: my blood type is A+"));

    let desk = "I work at a standing desk";
    remember(&world, &format!("remember that {desk}"), desk).await;
    assert_eq!(world.column(KNOWN).await, ["I work at Acme", "my blood type is A-", desk]);
}

#[tokio::test]
async fn a_correction_in_another_thread_holds_wherever_the_fact_did() {
    let world = World::start().await;
    let ann = world.ann();
    ann.ask("remember that my dentist is Lee").await;
    ann.ask("remember that I drive a Fiat").await;
    ann.ask("/new agent").await;
    let link = ann.ask("@agent1 /edit memory").await;
    let page = link.split_whitespace().find(|word| word.contains("/p/")).unwrap();
    let form = [("intent", "save"), ("entry", "1"), ("text", "my dentist is Patel")];
    world.http.post(page).form(&form).send().await.unwrap().error_for_status().unwrap();
    let by_chat = json!({"fact": "I drive a Volvo", "replaces": 2});
    using(&world, "@agent1 I got a Volvo", "remember_fact", by_chat).await;

    for thread in ["@agent0", "@agent1"] {
        let known = ann.ask(&format!("{thread} /memory")).await;
        assert!(known.ends_with("- I drive a Volvo\n- my dentist is Patel"), "{known}");
    }
    assert_eq!(
        world
            .count("select count(*) from changes where thread_id = 2 and reversal ? 'facts'")
            .await,
        2
    );
}

#[tokio::test]
async fn undo_brings_back_what_was_replaced_or_forgotten() {
    let world = World::start().await;
    remember(&world, "news", "My dentist is Lee").await;
    correct(&world, 1, "My dentist is Patel").await;
    forget(&world, 2).await;

    assert_eq!(world.ann().text("undo").await, "Undone: Forgotten: My dentist is Patel");
    assert_eq!(world.ann().text("/memory").await, "- My dentist is Patel");
    world.ann().text("undo").await;
    assert_eq!(world.ann().text("/MEMORY  dentist").await, "- My dentist is Lee");
    world.ann().text("undo").await;
    assert_eq!(world.column(KNOWN).await, [""; 0]);
    assert!(!recall(&world, "dentist").await.mentions("Lee"));
}

#[tokio::test]
async fn forgetting_by_words_that_fit_several_facts_forgets_none() {
    let world = World::start().await;
    remember(&world, "news", "My car is red").await;
    remember(&world, "news", "My car needs tyres").await;
    let answer = using(&world, "forget my car", "forget_fact", json!({"fact": "car"})).await;
    assert_eq!(answer, "Nothing was changed.");
    assert_eq!(world.column(KNOWN).await.len(), 2);
}

#[tokio::test]
async fn search_syntax_in_a_query_is_only_words() {
    let world = World::start().await;
    remember(&world, "news", "My site is o'neil.example/a:b").await;
    for query in ["site & | ! ( :* <-> \\", "o'neil.example/a:b", "'site'"] {
        assert!(
            recall(&world, query).await.tool_results()[0].content.contains("My site"),
            "{query}"
        );
    }
    assert_eq!(recall(&world, "the ???").await.tool_results()[0].content, "Nothing found.");
}
