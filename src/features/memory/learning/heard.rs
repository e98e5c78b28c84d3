//! The lasting things that the classifier heard in a text. They wait in the journal until the run's
//! steps are done.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    base::{one_line, without_invisible},
    engine::{
        plan::{Observation, object_schema},
        run::{JournalPath, Progress, Work},
    },
};

pub const TOLD: JournalPath = JournalPath::named("told");
/// Bounds the work that a runaway model can cause.
const MOST_HEARD: usize = 12;

pub const FACTS: Observation = Observation {
    field: "facts",
    schema: || {
        let text = json!({"type": "string"});
        json!({"type": "array", "items": object_schema(json!({"text": text, "replaces": text}))})
    },
    guidance: include_str!("classifier.md"),
    take: |work, request, facts| Box::pin(note(work, request, facts)),
};

#[derive(Serialize, Deserialize)]
pub struct Told {
    /// The text as the classifier saw it, which may be several joined.
    pub request: String,
    pub facts: Vec<Heard>,
}

/// A model's claim that the person said this. Nothing in it has been checked.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Heard {
    pub text: String,
    pub replaces: Option<i64>,
}

impl Heard {
    fn read(fact: &Value) -> Option<Self> {
        let text = fact["text"].as_str().or(fact.as_str())?;
        let text = one_line(&without_invisible(text));
        (!text.is_empty()).then(|| Self { text, replaces: read_id(&fact["replaces"]) })
    }
}

/// Takes 7, "7" and "id 7".
fn read_id(id: &Value) -> Option<i64> {
    let Some(words) = id.as_str() else { return id.as_i64() };
    words.trim().trim_start_matches("id").trim_start().parse().ok()
}

async fn note(work: &Work, request: &str, facts: &Value) -> anyhow::Result<()> {
    let listed = facts.as_array().into_iter().flatten();
    let facts: Vec<_> = listed.filter_map(Heard::read).take(MOST_HEARD).collect();
    // A run that crashed before its direct answer is classified again.
    if !facts.is_empty() && work.journal.get::<Told>(&TOLD)?.is_none() {
        let told = Told { request: request.to_owned(), facts };
        work.note(Progress::entry(&TOLD, &told)?).await;
    }
    Ok(())
}
