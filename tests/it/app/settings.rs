use std::{collections::BTreeSet, path::Path, time::Duration};

use textaide::base::config::{Config, ModelName, Provider, read_text};

fn config(pairs: &[(&str, &str)]) -> Config {
    Config::from_pairs(pairs.iter().copied()).unwrap()
}

fn refusal(pairs: &[(&str, &str)]) -> String {
    Config::from_pairs(pairs.iter().copied()).unwrap_err().to_string()
}

fn allows(config: &Config, address: &str) -> bool {
    config.allowed_senders.allows(&address.parse().unwrap())
}

fn project_file(name: &str) -> String {
    read_text(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

#[test]
fn no_settings_give_a_closed_service_on_loopback() {
    let all_empty: Vec<_> = Config::names().into_iter().map(|name| (name, " ")).collect();
    for config in [config(&[]), config(&all_empty)] {
        assert_eq!(config.bind.to_string(), "127.0.0.1:8080");
        assert!(!allows(&config, "+15551230000"));
        assert!(config.database_url.is_none() && config.twilio.is_none());
        assert_eq!(config.rate_limit_per_minute.get(), 20);
        assert_eq!(config.classifier_deadline, Duration::from_secs(4));
    }
}

#[test]
fn a_wrong_setting_is_refused_by_its_name() {
    for (name, value) in [
        ("BIND", "everywhere"),
        ("BIND", "127.0.0.1:99999"),
        ("DATABASE_URL", "mysql://db/textaide"),
        ("PUBLIC_URL", "bot.example.com"),
        ("PUBLIC_URL", "https://bot.example.com/?x=1"),
        ("TRUSTED_PROXIES", "caddy"),
        ("TRUSTED_PROXIES", "10.0.0.0/33"),
        ("ADMIN_TOKEN", "two words"),
        ("ALLOWED_SENDERS", "+15551230000, mum"),
        ("ALLOWED_SENDERS", "(555) 123-0000"),
        ("DEFAULT_TIMEZONE", "Mars/Olympus"),
        ("DEFAULT_LANGUAGE", "Spanish, please"),
        ("RATE_LIMIT_PER_MINUTE", "0"),
        ("DAILY_BUDGET_USD", "-1"),
        ("DAILY_BUDGET_USD", "NaN"),
        ("RUN_DEADLINE_SECONDS", "1e99"),
        ("RETAIN_MEDIA_DAYS", "0"),
        ("MODEL", "claude-sonnet-5-6"),
        ("MODEL", "anthropic/without-a-key"),
        ("EMBEDDING_MODEL", "all-MiniLM-L6-v2"),
        ("EMBEDDING_MODEL", "local/"),
        ("EMBEDDING_MODEL", "local//no/such/folder"),
        ("EMBEDDING_MODEL", "local/../no-such-folder"),
        ("EMBEDDING_MODEL", "local/owner/name?x=1"),
        ("EMBEDDING_MODEL", "openai/without-a-key"),
        ("HF_ENDPOINT", "hf-mirror.com"),
        ("HF_HUB_DOWNLOAD_TIMEOUT", "soon"),
        ("MCP_CONFIG", "/no/such/file.json"),
        ("OPENAI_API_FORMAT", "completions"),
        ("ANTHROPIC_WORKSPACE_ID", "My workspace"),
        ("LOG_FORMAT", "xml"),
        ("ALLOW_PRIVATE_HOSTS", "maybe"),
        ("SECRET_KEY", "nul\0byte"),
    ] {
        let refusal = refusal(&[(name, value)]);
        assert!(refusal.starts_with(&format!("{name} is wrong")), "{value:?} gave: {refusal}");
    }
}

#[test]
fn half_a_credential_names_the_other_half() {
    assert!(refusal(&[("TWILIO_ACCOUNT_SID", "AC1")]).starts_with("TWILIO_AUTH_TOKEN is not set"));
    assert!(refusal(&[("GOOGLE_CLIENT_SECRET", "s")]).starts_with("GOOGLE_CLIENT_ID is not set"));
    let half = refusal(&[("MICROSOFT_CLIENT_ID", "a")]);
    assert!(half.starts_with("MICROSOFT_CLIENT_SECRET is not set"), "{half}");
    let secrets_id = ("MICROSOFT_CLIENT_SECRET", "0d8f6c1e-52a7-4b39-9e14-7c3a5b2d9f60");
    assert!(refusal(&[("MICROSOFT_CLIENT_ID", "a"), secrets_id]).contains("the Secret ID"));
    let whole = config(&[("TWILIO_ACCOUNT_SID", "AC1"), ("TWILIO_AUTH_TOKEN", "t")]);
    assert_eq!(whole.twilio.unwrap().phone_number, None);
}

#[test]
fn secrets_are_in_neither_refusals_nor_debug_output() {
    let shown = [
        refusal(&[("DATABASE_URL", "postgres://me:hunter2/x@db/textaide")]),
        refusal(&[("OPENAI_API_KEY", "hunter2 x")]),
        refusal(&[("OPENAI_BASE_URL", "https://me:hunter2@models.example")]),
        format!(
            "{:?}",
            config(&[
                ("DATABASE_URL", "postgres://me:hunter2@db/textaide"),
                ("TELEGRAM_BOT_TOKEN", "1:hunter2"),
                ("ANTHROPIC_API_KEY", "hunter2"),
                ("ADMIN_TOKEN", "hunter2"),
            ])
        ),
    ];
    assert!(!shown.concat().contains("hunter2"), "{shown:?}");
}

#[test]
fn numbers_are_understood_as_people_type_them() {
    let config = config(&[
        ("TWILIO_ACCOUNT_SID", "AC1"),
        ("TWILIO_AUTH_TOKEN", "t"),
        ("TWILIO_PHONE_NUMBER", "+1 (555) 999-0000"),
        ("ALLOWED_SENDERS", "(555) 123-0000, 1-555-123-0001;0044 (0)7700 900123 ,telegram:42,"),
    ]);
    for allowed in ["+15551230000", "whatsapp:+15551230001", "+447700900123", "telegram:42"] {
        assert!(allows(&config, allowed), "{allowed}");
    }
    assert!(!allows(&config, "+15551230002") && !allows(&config, "telegram:15551230000"));
    assert_eq!(config.twilio.unwrap().phone_number.unwrap(), "+15559990000");
}

#[test]
fn a_local_server_needs_no_key_and_a_model_name_may_have_slashes() {
    let models =
        config(&[("OPENAI_BASE_URL", "http://127.0.0.1:11434/v1"), ("MODEL", "openai/meta/llama")])
            .models;
    assert_eq!(
        models.main,
        Some(ModelName { provider: Provider::OpenAi, name: "meta/llama".into() })
    );
}

#[test]
fn the_example_file_has_exactly_the_settings_and_valid_values() {
    let example = project_file(".env.example");
    let mut pairs: Vec<_> =
        example.lines().filter_map(|line| line.strip_prefix("# ")?.split_once('=')).collect();
    let named: BTreeSet<_> = pairs.iter().map(|(name, _)| *name).collect();
    assert_eq!(named, Config::names().into_iter().collect());
    pairs.push(("ANTHROPIC_API_KEY", "key"));
    assert!(config(&pairs).models.main.is_some());
}

#[test]
fn the_manual_explains_every_setting() {
    let manual = project_file("docs/operating/settings.md");
    let mut missing = Config::names();
    missing.retain(|name| !manual.contains(&format!("`{name}`")));
    assert_eq!(missing, [""; 0]);
}
