//! Which models the settings choose, and what their providers say of them.

use textaide::{
    base::config::Config,
    llm::{Lifecycle, ModelError, Models, Tier},
};

use super::models;
use crate::support::model::FakeModel;

fn chosen(settings: &[(&str, &str)]) -> Option<String> {
    let config = Config::from_pairs(settings.iter().copied()).unwrap();
    let models = Models::new(&config.models, reqwest::Client::new())?;
    Some(format!("{} {}", models.name(Tier::Main), models.name(Tier::Fast)))
}

#[test]
fn one_key_is_enough_and_a_local_model_serves_both_tiers() {
    let local = ("OPENAI_BASE_URL", "http://127.0.0.1:1/v1");
    let anthropic = ("ANTHROPIC_API_KEY", "key");
    assert_eq!(chosen(&[]), None);
    for (settings, names) in [
        (vec![anthropic], "claude-sonnet-5-6 claude-haiku-5-5"),
        (vec![("OPENAI_API_KEY", "key")], "gpt-6.1-terra gpt-6-luna"),
        (
            vec![anthropic, ("MODEL", "anthropic/claude-opus-5-6")],
            "claude-opus-5-6 claude-haiku-5-5",
        ),
        (vec![local, ("MODEL", "openai/qwen3:8b")], "qwen3:8b qwen3:8b"),
        (vec![local, ("FAST_MODEL", "openai/qwen3:8b")], "qwen3:8b qwen3:8b"),
        (vec![anthropic, local, ("FAST_MODEL", "openai/qwen3:8b")], "claude-sonnet-5-6 qwen3:8b"),
    ] {
        assert_eq!(chosen(&settings).as_deref(), Some(names));
    }
}

#[tokio::test]
async fn a_lifecycle_lookup_finds_retirements_and_wrong_keys_without_a_model_call() {
    let fake = FakeModel::start().await;
    let settings = [
        ("MODEL", "anthropic/claude-opus-4-5"),
        ("FAST_MODEL", "anthropic/claude-sonnet-4-20250514"),
        ("FALLBACK_MODEL", "openai/gpt-6-luna"),
        ("OPENAI_API_KEY", "wrong"),
    ];

    let found = models(&fake, &settings).lifecycles().await;

    let states: Vec<_> = found.into_iter().map(|(_, state)| state).collect();
    let deprecated = Lifecycle::Deprecated { retires_on: "2027-01-22".parse().ok() };
    assert_eq!(states, [Ok(deprecated), Ok(Lifecycle::Retired), Err(ModelError::BadKey)]);
    assert!(fake.requests().is_empty());
}
