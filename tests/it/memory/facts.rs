//! A fact is stored once, a correction replaces it, and forgetting is thorough.

use super::*;
use crate::support::model::Say;

const KNOWN: &str = "select text from facts where not forgotten order by id";

#[tokio::test]
async fn a_correction_replaces_the_fact_and_forgetting_removes_both_from_every_recall() {
    let world = World::start().await;
    remember(&world, "my dentist is Lee", "My dentist is Lee").await;
    world.model.say([Say::chat("Lee.")]);
    world.ann().ask("who is my dentist?").await;
    assert!(recall(&world, "dentist").await.mentions("Lee"));

    let receipt = remember(&world, "it's Patel now", "The user's dentist is Patel").await;
    assert!(receipt.contains("It replaces: My dentist is Lee"), "{receipt}");
    let seen = recall(&world, "dentist Lee").await;
    assert!(seen.tool_results()[0].content.contains("Patel"));
    assert!(!seen.text().replace("dentist Lee", "").contains("Lee"), "{}", seen.text());

    using(&world, "forget my dentist", "forget_fact", json!({"fact": "dentist"})).await;
    let seen = recall(&world, "dentist").await;
    assert!(!seen.mentions("Patel") && !seen.mentions("Lee"), "{}", seen.text());
    assert!(world.ann().text("/memory").await.contains("I remember nothing"));
}

#[tokio::test]
async fn the_same_fact_in_other_dress_is_stored_once() {
    let world = World::start().await;
    remember(&world, "news", "My dog is called Rex").await;
    let receipt = remember(&world, "news", "the user's dog is called rex.").await;
    assert!(receipt.starts_with("Already remembered"), "{receipt}");
    assert_eq!(world.column(KNOWN).await, ["My dog is called Rex"]);
}

#[tokio::test]
async fn only_a_plain_correction_replaces_a_fact_unasked() {
    let world = World::start().await;
    let lasting = ["My sister is Ann", "My sister is Beth", "My vet is Kim", "My vet is away"];
    let corrected = ["I live in Leeds", "My locker code is 11", "My favourite tea is green"];
    let corrections = ["I live in York", "My locker code is now 22", "My favourite tea is black"];
    for fact in lasting.iter().chain(&corrected).chain(&corrections) {
        remember(&world, "news", fact).await;
    }
    assert_eq!(world.column(KNOWN).await, [&lasting[..], &corrections].concat());

    let named = json!({"fact": "My sister is Anne", "replaces": 1});
    using(&world, "with an e", "remember_fact", named).await;
    assert!(!world.column(KNOWN).await.contains(&"My sister is Ann".into()));
}

#[tokio::test]
async fn undo_brings_back_what_was_replaced_or_forgotten() {
    let world = World::start().await;
    remember(&world, "news", "My dentist is Lee").await;
    remember(&world, "news", "My dentist is Patel").await;
    using(&world, "drop that", "forget_fact", json!({"id": 2})).await;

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
