//! A model that answers the traffic when it works.

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;

use super::{
    caps::{ANSWER, SPENDER},
    chaos::Trap,
    traffic::labels,
    web,
};
use crate::support::model::{Role, Say, Seen};

pub fn unreliable(seed: u64, trap: Trap) -> impl FnMut(&Seen) -> Say + Send {
    let mut random = StdRng::seed_from_u64(seed);
    move |seen| match random.random_range(0..100) {
        // Always answered, so that each such request is one call that a provider would bill.
        _ if seen.mentions(SPENDER) => Say::chat(ANSWER),
        0 => Say::hang(),
        1 => Say::raw("{\"content\": ["),
        2..5 => Say::status(529),
        _ if !seen.tool_results().is_empty() && trap.catches() => Say::hang(),
        _ if seen.has_tool(web::TOOL) => web::turn(seen),
        _ => answer(seen),
    }
}

fn answer(seen: &Seen) -> Say {
    let text = seen.text();
    let Some((_, request)) = text.split_once("New text:\n") else {
        return Say::text("Small talk.");
    };
    let texts: Vec<_> = (request.lines().map_while(|line| line.split_once(' ')))
        .take_while(|(word, _)| ["chat", "task", "fact", "web"].contains(word))
        .collect();
    let all = texts.iter().flat_map(|(_, label)| labels(label)).collect::<Vec<_>>().join(" ");
    let work: Vec<_> = texts.iter().filter(|(word, _)| *word != "chat").collect();
    let echo = format!("Seen {all}");
    match (seen.role(), work.first().map(|(word, _)| *word)) {
        (Role::Classifier, None) => Say::chat(&echo),
        (Role::Classifier, _) => Say::work("On it."),
        (Role::Planner, Some("web")) => {
            Say::declared_plan(&[("web-agent", format!("{}{all}", web::TASK).as_str(), false, &[])])
        }
        (Role::Planner, word) => {
            let agent = if word == Some("fact") { "memory-agent" } else { "scheduler-agent" };
            Say::declared_plan(&[(agent, "Do the tasks", word.is_some(), &[])])
        }
        (_, None) => Say::text(echo),
        _ if !seen.tool_results().is_empty() => Say::text(echo),
        _ => Say::calls(work.iter().map(|(word, label)| match *word {
            "fact" => ("remember_fact", json!({"fact": format!("I own {label}")})),
            _ => (
                "create_scheduled_job",
                json!({"schedule": "in 5 seconds", "text": format!("do {label}")}),
            ),
        })),
    }
}
