//! Each search provider, and what a search costs.

use super::*;
use crate::{
    features::calendar::desk::assert_has,
    support::{at, model::Wire, web::BRAVE_KEY},
};

const LIBRARY: &str = "https://library.example/hours?branch=2";
const COSTS: &str =
    "select concat_ws(' ', model, calls, failures, cost) from usage where agent = 'web-search'";

async fn searching_with(provider: &str, more: &[(&str, &str)]) -> World {
    let mut world = World::unstarted(more).await;
    let settings = match provider {
        "searxng" => vec![("SEARXNG_URL", world.web.url(""))],
        "brave" => vec![("BRAVE_API_KEY", BRAVE_KEY.into()), ("BRAVE_BASE_URL", world.web.url(""))],
        "anthropic" => Vec::new(),
        _ => {
            world.settings.retain(|name, _| !name.starts_with("ANTHROPIC"));
            world.model.settings(if provider == "openai" { Wire::Responses } else { Wire::OpenAi })
        }
    };
    world.settings.extend(settings.into_iter().map(|(name, value)| (name.to_owned(), value)));
    let hits = vec![["Hours", LIBRARY, "Open until 8 PM"].map(String::from)];
    world.model.search().summary = "Open until 8 PM".into();
    world.model.search().hits = hits.clone();
    world.web.state().hits = hits;
    world.set_time(at("2027-03-08T15:00:00Z"));
    world.restart().await;
    world
}

#[tokio::test]
async fn every_provider_answers_in_three_calls_at_its_own_price_and_its_outage_is_told() {
    // A hosted search is a cent, and 8,000 tokens in and 200 out.
    for (provider, name, cost) in [
        ("anthropic", "claude-haiku-5-5", 10_900),
        ("openai", "gpt-6-luna", 10_900),
        ("brave", "brave", 5_000),
        ("searxng", "searxng", 0),
    ] {
        let world = searching_with(provider, &[]).await;
        takes_turns(&world, vec![search("!!g library hours")], &format!("At 8 PM. {LIBRARY}"));
        let reply = world.ann().ask("what time does the library close?").await;
        assert_eq!(reply, format!("At 8 PM. {LIBRARY}"), "{provider}");
        assert_has(&last_result(&world), "Open until 8 PM");
        assert_eq!(world.model.requests().len(), 3);
        assert_eq!(world.column(COSTS).await, [format!("{name} 1 0 {cost}")]);

        world.model.search().is_down = true;
        world.web.state().is_down = true;
        takes_turns(&world, vec![search("pool hours")], "");
        assert_eq!(
            world.ann().ask("and the pool?").await,
            "I couldn't search the web: the search provider is not working just now."
        );
        // A hosted search that fails is free, but its tokens are not.
        let cost = cost + if matches!(provider, "anthropic" | "openai") { 900 } else { 0 };
        assert_eq!(world.column(COSTS).await, [format!("{name} 2 1 {cost}")]);
    }
}

#[tokio::test]
async fn an_answer_without_a_source_gets_one_unless_nothing_was_found() {
    let world = searching_with("brave", &[]).await;
    takes_turns(&world, vec![search("library hours")], "At 8 PM.");
    assert_eq!(world.ann().ask("library?").await, format!("At 8 PM.\nTop result: {LIBRARY}"));

    world.web.state().hits.clear();
    takes_turns(&world, vec![search("xyzzy")], "I found nothing.");
    assert_eq!(world.ann().ask("xyzzy?").await, "I found nothing.");
    assert_eq!(last_result(&world), "The search found nothing.");
}

#[tokio::test]
async fn searches_stop_at_the_cap() {
    let world = searching_with("brave", &[("RUN_BUDGET_USD", "0.03")]).await;
    let flood = (0..12).map(|n| ("search_web", json!({"query": format!("query {n}")})));
    takes_turns(&world, vec![Say::calls(flood)], "");
    assert_has(
        &world.ann().ask("look it all up").await,
        "I couldn't search the web: the budget ran out.",
    );
    assert!((1..=6).contains(&world.web.visits("/res").len()));
}

#[tokio::test]
async fn with_no_provider_the_person_is_told_and_the_weather_still_works() {
    let world = searching_with("a local model", &[("MODEL", "openai/qwen3")]).await;
    takes_turns(&world, vec![search("library hours")], "");
    assert_has(&world.ann().ask("library?").await, "no search provider is set up");
    assert_has(&world.ann().ask("weather in Boston").await, "Boston, Massachusetts");
    assert!(world.model.search().requests.is_empty());
}

#[tokio::test]
async fn the_answer_to_the_web_agents_question_becomes_a_whole_task() {
    let world = searching_with("searxng", &[]).await;
    takes_turns(&world, vec![search("library hours"), Say::end("question", "Which branch?")], "");
    assert_eq!(world.ann().ask("library hours?").await, "Which branch?");
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::hand_to(WEB, false),
        Role::Planner => Say::declared_plan(&[(WEB, "Hours of the main library", false, &[])]),
        _ => Say::text("At 8."),
    });
    world.ann().ask("the main one").await;
    assert!(last_turn(&world).text().ends_with("Hours of the main library"));
}

#[tokio::test]
async fn a_paused_search_is_continued_twice_at_most() {
    let world = searching_with("anthropic", &[]).await;
    world.model.search().pauses = 1;
    takes_turns(&world, vec![search("library hours")], "At 8 PM.");
    world.ann().ask("library?").await;
    assert_has(&last_result(&world), "Open until 8 PM");
    assert_eq!(world.model.search().requests[1]["messages"][1]["role"], "assistant");
    assert_eq!(world.column(COSTS).await, ["claude-haiku-5-5 1 0 11800"]);

    world.model.search().pauses = 9;
    takes_turns(&world, vec![search("pool hours")], "");
    assert_has(&world.ann().ask("and the pool?").await, "not working just now");
    assert_eq!(world.model.search().pauses, 6);
}

#[tokio::test]
async fn a_summary_without_hits_is_kept_unless_it_was_cut_short() {
    let world = searching_with("openai", &[]).await;
    world.model.search().hits.clear();
    takes_turns(&world, vec![search("library hours")], "At 8 PM.");
    world.ann().ask("library?").await;
    assert_has(&last_result(&world), "Open until 8 PM");

    world.model.search().is_cut_short = true;
    takes_turns(&world, vec![search("pool hours")], "");
    assert_has(&world.ann().ask("and the pool?").await, "not working just now");
}

#[tokio::test]
async fn a_search_is_placed_by_the_plain_town_and_its_country() {
    for provider in ["anthropic", "brave"] {
        let world = searching_with(provider, &[]).await;
        world.ann().ask("weather").await;
        world.ann().ask("Boston").await;
        takes_turns(&world, vec![search("library hours")], "At 8 PM.");
        world.ann().ask("library?").await;
        if provider == "brave" {
            assert_has(&world.web.visits("/res")[0], "country=US");
        } else {
            let place = world.model.search().requests[0]["tools"][0]["user_location"].clone();
            assert_eq!(place["city"], "Boston");
            assert_eq!(place["country"], "US");
        }
    }
}
