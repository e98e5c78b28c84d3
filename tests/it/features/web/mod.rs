//! Searches, links and the weather, by text.

mod leaks;
mod reading;
mod searching;
mod weather;

use serde_json::{Value, json};

use crate::support::{
    World,
    accounts::PRIVATE_HOSTS,
    model::{Role, Say, Seen},
    scripts::consults,
};

const WEB: &str = "web-agent";

/// A service that may read the fake's pages, and searches with its SearXNG.
async fn world() -> World {
    let mut world = World::unstarted(&[PRIVATE_HOSTS]).await;
    world.settings.insert("SEARXNG_URL".into(), world.web.url(""));
    world.set_time(crate::support::at("2027-03-08T15:00:00Z"));
    world.restart().await;
    world
}

fn open(url: &str) -> Say {
    Say::call("read_web_page", json!({"url": url}))
}

fn search(query: &str) -> Say {
    Say::call("search_web", json!({"query": query}))
}

/// The web agent takes these turns, and then ends with `words`.
fn takes_turns(world: &World, turns: Vec<Say>, words: &str) {
    let (mut turns, words) = (turns.into_iter(), words.to_owned());
    world
        .model
        .script(consults(WEB, move |_| turns.next().unwrap_or_else(|| Say::end("done", &words))));
}

fn last_turn(world: &World) -> Seen {
    world.model.requests_by(Role::Specialist).pop().unwrap()
}

fn last_result(world: &World) -> String {
    last_turn(world).tool_results().pop().unwrap().content
}

fn forecast(arguments: Value) -> Say {
    Say::call("get_weather", arguments)
}
