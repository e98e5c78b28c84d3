//! What is kept of a provider's own error message.

use serde_json::json;
use textaide::llm::{ModelFailure, Tier};

use super::{DIALECTS, models, question};
use crate::support::model::{FakeModel, Say};

const KEY: &str = "0f3a/9c+77d1e2b4";

async fn failure_of(model: &str, say: Say) -> ModelFailure {
    let fake = FakeModel::start().await;
    fake.say([say.header("x-should-retry", "false")]);
    let settings = [("MODEL", model), ("OPENAI_API_KEY", KEY), ("ANTHROPIC_API_KEY", KEY)];
    models(&fake, &settings).complete(Tier::Main, &question()).await.unwrap_err()
}

#[tokio::test]
async fn the_message_is_kept_but_formatting_the_failure_never_shows_it() {
    for model in DIALECTS {
        let failure = failure_of(model, Say::error(400, "Verify your organisation.")).await;
        assert_eq!(failure.provider_message(), Some("Verify your organisation."));
        assert!(!format!("{failure} {failure:?} {failure:#?}").contains("Verify"));
    }
}

#[tokio::test]
async fn keys_and_control_characters_are_removed_and_the_length_is_bounded() {
    let long = "é".repeat(495);
    for (said, kept) in [
        (format!("Bad header: Bearer {KEY}."), "Bad header: Bearer [key].".to_owned()),
        ("Wrong key: sk-proj-****ab12. See docs".into(), "Wrong key: [key]. See docs".into()),
        ("key='sk-ant-api03-x_Y', task-list".into(), "key='[key]', task-list".into()),
        ("one\0\n two\u{1b}".into(), "one two".into()),
        (format!("{long}{KEY}{long}"), format!("{long}[key]...")),
    ] {
        let failure = failure_of("openai/local", Say::error(400, &said)).await;
        assert_eq!(failure.provider_message(), Some(kept.as_str()));
    }
}

#[tokio::test]
async fn the_message_is_found_wherever_a_server_puts_it() {
    let routed = json!({"code": 400, "message": "Provider error", "metadata": {"raw": "No quota"}});
    for (error, kept) in [
        (json!("model requires more memory"), "model requires more memory"),
        (routed, "Provider error: No quota"),
        (json!({"detail": "Not allowed"}), "Not allowed"),
        (json!({"why": "unknown"}), r#"{"why":"unknown"}"#),
    ] {
        let failure = failure_of("openai/local", Say::raw(json!({"error": error}))).await;
        assert_eq!(failure.provider_message(), Some(kept));
    }
}
