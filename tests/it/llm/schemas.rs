//! Schemas for tools and structured output.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use textaide::llm::{Request, Tier, schema_of};

use super::{DIALECTS, models, question};
use crate::support::model::{FakeModel, Say};

/// Meant for programmers, and so not sent.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Order {
    /// What to call
    /// the order.
    #[schemars(length(max = 40))]
    title: String,
    #[serde(default)]
    lines: Vec<Line>,
    speed: Option<Speed>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Line {
    count: Option<u32>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Speed {
    Slow,
    Fast,
}

#[test]
fn a_schema_is_inlined_and_says_nothing_needless() {
    let line = json!({"type": "object", "properties": {"count": {"type": "integer"}}});
    let expected = json!({
        "type": "object",
        "properties": {
            "title": {"type": "string", "description": "What to call the order.", "maxLength": 40},
            "lines": {"type": "array", "items": line},
            "speed": {"type": "string", "enum": ["Slow", "Fast"]},
        },
        "required": ["title"],
    });
    assert_eq!(schema_of::<Order>(), expected);
}

#[tokio::test]
async fn strict_mode_accepts_the_schema_and_its_answer_parses() {
    for model in DIALECTS {
        let fake = FakeModel::start().await;
        fake.say([Say::json(json!({"title": "Tea", "lines": null, "speed": null}))]);
        let request = Request { schema: Some(schema_of::<Order>()), ..question() };

        let reply =
            models(&fake, &[("MODEL", model)]).complete(Tier::Fast, &request).await.unwrap();

        let order = Order { title: "Tea".into(), lines: Vec::new(), speed: None };
        assert_eq!(serde_json::from_str::<Order>(&reply.text).unwrap(), order);
        let [seen] = &fake.requests()[..] else { panic!("{model} refused the schema") };
        assert!(seen.asks_for("title"));
    }
}

#[tokio::test]
async fn a_server_without_structured_output_gets_the_schema_in_its_prompt() {
    let fake = FakeModel::start().await;
    fake.say([Say::error(400, "This response_format type is unavailable"), Say::json(json!({}))]);
    let request = Request { schema: Some(schema_of::<Order>()), ..question() };

    models(&fake, &[("MODEL", "openai/local")]).complete(Tier::Fast, &request).await.unwrap();

    let retry = &fake.requests()[1];
    assert!(retry.schema.is_none() && retry.system.contains("What to call the order."));
}

#[tokio::test]
async fn a_model_that_may_ignore_the_schema_is_also_told_of_it() {
    let fake = FakeModel::start().await;
    let request = Request { schema: Some(schema_of::<Line>()), ..question() };
    for (name, is_told) in [("anthropic/claude-haiku-5-5", false), ("anthropic/smollm2", true)] {
        fake.say([Say::json(json!({"count": 1}))]);
        models(&fake, &[("MODEL", name)]).complete(Tier::Main, &request).await.unwrap();
        assert_eq!(fake.take_requests()[0].system.ends_with(r#"{"count": 0}"#), is_told, "{name}");
    }
}
