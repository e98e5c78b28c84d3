//! Requests that need a search, each of which costs money.

use std::collections::HashSet;

use serde_json::json;

use super::traffic::{Kind, Sent, address, labels, owner};
use crate::support::{
    World,
    model::{Say, Seen},
    web::BRAVE_KEY,
};

pub const TOOL: &str = "search_web";
/// Opens the task of a web step, before the labels.
pub const TASK: &str = "Look up ";
/// In millionths of a dollar.
const SEARCH: i64 = 5_000;

/// Gives the fake search engine something to find, and returns the settings that select it.
pub fn engine(world: &World) -> [(&'static str, String); 2] {
    let hit = ["Hours", "https://library.example/hours", "Open until 8 PM"];
    world.web.state().hits = vec![hit.map(String::from)];
    [("BRAVE_API_KEY", BRAVE_KEY.into()), ("BRAVE_BASE_URL", world.web.url(""))]
}

/// A web step searches for its task's labels, and repeats them only if that worked.
pub fn turn(seen: &Seen) -> Say {
    let text = seen.text();
    let task = text.split_once(TASK).and_then(|(_, rest)| rest.lines().next()).unwrap_or_default();
    match seen.tool_results().first() {
        None => Say::call(TOOL, json!({"query": task})),
        Some(result) if result.is_error => Say::end("done", ""),
        Some(_) => Say::text(format!("Seen {task}")),
    }
}

/// Each answer has a search in its person's totals, and no search is there that was not made. One
/// whose copy died before it was recorded is made again, and charged once.
pub async fn assert_searches_charged(world: &World, sent: &[Vec<Sent>]) {
    let searches = world.web.visits("/res");
    for (person, sent) in sent.iter().enumerate() {
        let (address, name) = (address(person), format!("p{person}"));
        let is_web = |label: &str| sent.iter().any(|it| it.kind == Kind::Web && it.label == label);
        let heard = world.phone(&address).heard().into_iter();
        let answers: HashSet<_> = heard.filter(|text| labels(text).any(is_web)).collect();
        let is_theirs = |uri: &&String| labels(uri).next().is_some_and(|it| owner(it) == name);
        let made = searches.iter().filter(is_theirs).count();
        let charged = format!(
            "select coalesce(sum(cost), 0)::int8 from usage join addresses using (person_id)
             where address = '{address}' and agent = 'web-search'"
        );
        let (charged, answered) = (world.count(&charged).await, answers.len());
        assert!(
            (answered as i64 * SEARCH..=made as i64 * SEARCH).contains(&charged),
            "{name} was charged {charged} for {made} searches and {answered} answers"
        );
    }
}
