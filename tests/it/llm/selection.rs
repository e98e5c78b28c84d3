//! Which models the settings choose, and what their providers say of them.

use textaide::{
    base::config::{Config, Provider, WireFormat},
    llm::{Lifecycle, ModelError, Models, Tier},
};

use super::{models, question};
use crate::support::model::{FakeModel, ORGANISATION_KEY, WORKSPACE_ID};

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

#[test]
fn a_base_url_that_is_the_vendors_own_keeps_its_fast_model() {
    for (setting, url, model, fast) in [
        ("ANTHROPIC_BASE_URL", "https://api.anthropic.com/", "anthropic/big", "claude-haiku-5-5"),
        ("OPENAI_BASE_URL", "https://api.openai.com/v1", "openai/big", "gpt-6-luna"),
        ("OPENAI_BASE_URL", "https://eu.api.openai.com/v1/", "openai/big", "gpt-6-luna"),
        ("OPENAI_BASE_URL", "https://api.openai.com.example/v1", "openai/big", "big"),
    ] {
        let settings = [
            ("ANTHROPIC_API_KEY", "key"),
            ("OPENAI_API_KEY", "key"),
            (setting, url),
            ("MODEL", model),
        ];
        assert_eq!(chosen(&settings), Some(format!("big {fast}")), "{url}");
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

    let states: Vec<_> = found.into_iter().map(|(_, state)| state.map_err(|it| it.cause)).collect();
    let deprecated = Lifecycle::Deprecated { retires_on: "2027-01-22".parse().ok() };
    assert_eq!(states, [Ok(deprecated), Ok(Lifecycle::Retired), Err(ModelError::BadKey)]);
    assert!(fake.requests().is_empty());
}

#[test]
fn openais_own_host_gets_the_responses_api_and_other_servers_chat_completions() {
    for (url, chosen, format) in [
        ("", "", WireFormat::Responses),
        ("https://API.openai.com/v1", "", WireFormat::Responses),
        ("https://eu.api.openai.com/v1/", "", WireFormat::Responses),
        ("https://api.openai.com.example/v1", "", WireFormat::ChatCompletions),
        ("http://127.0.0.1:11434/v1", "", WireFormat::ChatCompletions),
        ("http://127.0.0.1:4000/v1", "Responses", WireFormat::Responses),
        ("", "chat", WireFormat::ChatCompletions),
    ] {
        let pairs =
            [("OPENAI_API_KEY", "key"), ("OPENAI_BASE_URL", url), ("OPENAI_API_FORMAT", chosen)];
        let models = Config::from_pairs(pairs).unwrap().models;
        assert_eq!(models.format(Provider::OpenAi), format, "{url} {chosen}");
        assert_eq!(models.format(Provider::Anthropic), WireFormat::Messages);
    }
}

#[tokio::test]
async fn a_shutdown_date_ends_an_openai_model() {
    let fake = FakeModel::start().await;
    let settings = [
        ("MODEL", "openai/gpt-6.1-terra"),
        ("FAST_MODEL", "openai/gpt-5-mini"),
        ("FALLBACK_MODEL", "openai/gpt-4.1-nano"),
    ];
    let found = models(&fake, &settings).lifecycles().await;

    let states: Vec<_> = found.into_iter().map(|(_, state)| state.unwrap()).collect();
    let ending = Lifecycle::Deprecated { retires_on: "2099-02-26".parse().ok() };
    assert_eq!(states, [Lifecycle::Active, ending, Lifecycle::Retired]);
}

#[tokio::test]
async fn a_key_that_spans_workspaces_works_once_one_is_named() {
    let fake = FakeModel::start().await;
    let key = ("ANTHROPIC_API_KEY", ORGANISATION_KEY);
    let refused = models(&fake, &[key]).complete(Tier::Main, &question()).await;
    assert_eq!(refused.unwrap_err().cause, ModelError::WorkspaceNeeded);

    let models = models(&fake, &[key, ("ANTHROPIC_WORKSPACE_ID", WORKSPACE_ID)]);
    assert_eq!(models.complete(Tier::Main, &question()).await.unwrap().text, "Hello.");
    assert_eq!(models.lifecycles().await[0].1, Ok(Lifecycle::Active));
}
