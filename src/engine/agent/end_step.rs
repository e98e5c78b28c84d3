//! The tool that ends a step. Calling it together with the last tools saves a turn.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use crate::{base::RunKind, engine::reply::only_asks, llm::ToolSpec};

pub const NAME: &str = "end_step";

/// How an agent says that its step ends. Code has yet to check that.
#[derive(Deserialize)]
pub struct Claim {
    pub outcome: Claimed,
    #[serde(default)]
    text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claimed {
    Done,
    Question,
    Cannot,
    Silent,
}

pub fn spec(run: RunKind) -> Arc<ToolSpec> {
    let (outcomes, when_silent): (&[&str], _) = match run {
        RunKind::Scheduled => {
            (&["done", "question", "cannot", "silent"], " With silent, no text is sent.")
        }
        _ => (&["done", "question", "cannot"], ""),
    };
    Arc::new(ToolSpec {
        name: NAME.into(),
        description: format!(
            "Finish. Beside other calls it holds only if they all succeed.{when_silent}"
        ),
        schema: json!({
            "type": "object",
            "properties": {
                "outcome": {"type": "string", "enum": outcomes},
                "text": {"type": "string", "description": "Your answer, question or reason"},
            },
            "required": ["outcome"],
        }),
    })
}

impl Claim {
    /// The claim of a turn with text and no tool call.
    pub fn plain(words: &str) -> Self {
        let outcome = if only_asks(words) { Claimed::Question } else { Claimed::Done };
        Self { outcome, text: Some(words.into()) }
    }

    /// `said` is what the model wrote beside the call. The error is for the model.
    pub fn read(arguments: &str, said: &str) -> Result<Self, String> {
        let mut claim: Self = serde_json::from_str(arguments)
            .map_err(|error| format!("Wrong arguments: {error}."))?;
        if claim.words().is_empty() {
            claim.text = Some(said.into());
        }
        Ok(claim)
    }

    pub fn words(&self) -> &str {
        self.text.as_deref().unwrap_or_default().trim()
    }
}
