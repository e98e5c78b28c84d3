use std::fs;

use serde_json::json;

use super::shell::{Ended, Shell};
use crate::support::{
    World,
    google::FakeGoogle,
    microsoft::FakeMicrosoft,
    model::{API_KEY, FakeModel, ORGANISATION_KEY, Say, Wire},
    serve,
    telegram::FakeTelegram,
    twilio::AUTH_TOKEN,
    web::{BRAVE_KEY, FakeWeb},
};

/// Each line's verdict and subject.
fn verdicts(report: &Ended, verdict: &str) -> Vec<String> {
    let lines = report.out.lines().filter(|line| line.starts_with(verdict));
    let mut subjects: Vec<_> = lines.map(|line| line[6..17].trim().to_owned()).collect();
    subjects.dedup();
    subjects
}

async fn installation() -> (World, Shell) {
    let world = World::start().await;
    world.model.script(|_| Say::call("ring_bell", json!({"times": 2})));
    let shell = Shell::new().with(world.settings.clone()).with([("PUBLIC_URL", world.url(""))]);
    shell.run(&["setup", "--point-number"]).await.succeeded();
    (world, shell)
}

#[tokio::test]
async fn with_no_settings_all_passes_and_nothing_is_created() {
    let shell = Shell::new();
    let report = shell.run(&["doctor"]).await.succeeded();
    assert_eq!(verdicts(&report, "ok"), ["settings", "database", "weather"]);
    assert!(!shell.path("data").exists());
}

#[tokio::test]
async fn a_whole_installation_passes() {
    let (_world, shell) = installation().await;
    let (telegram, google) = (FakeTelegram::start().await, FakeGoogle::start().await);
    let servers = json!({"mcpServers": {"reference": {"command": "mcp-server-everything"}}});
    fs::write(shell.path("mcp.json"), servers.to_string()).unwrap();
    let shell =
        shell.with(telegram.settings()).with(google.env()).with([("MCP_CONFIG", "mcp.json")]);
    let shell = shell.with(FakeMicrosoft::start().await.env());

    let report = shell.run(&["doctor"]).await.succeeded();

    let passed = [
        "database",
        "model",
        "search",
        "weather",
        "twilio",
        "webhook",
        "telegram",
        "google",
        "microsoft",
        "mcp",
    ];
    assert_eq!(verdicts(&report, "ok"), passed, "{}", report.out);
    assert!(report.out.contains("called a tool") && report.out.contains("but unencrypted"));
    assert!(!report.out.contains(AUTH_TOKEN));
}

#[tokio::test]
async fn each_failure_names_its_fix() {
    let (world, shell) = installation().await;
    let google = FakeGoogle::start().await;
    let (elsewhere, _server) = serve(axum::Router::new()).await;
    let servers = json!({"mcpServers": {"gone": {"command": "/nonexistent/server"}}});
    fs::write(shell.path("mcp.json"), servers.to_string()).unwrap();
    let mut shell = shell.with(google.env()).with(FakeMicrosoft::start().await.env());

    let no_database = format!("{}_missing", world.database.url);
    for (name, value, failing, fix) in [
        ("DATABASE_URL", no_database.as_str(), &["database"][..], "Check DATABASE_URL"),
        ("ANTHROPIC_API_KEY", "sk-wrong", &["model"], "Check ANTHROPIC_API_KEY"),
        ("ANTHROPIC_API_KEY", ORGANISATION_KEY, &["model"], "Set ANTHROPIC_WORKSPACE_ID"),
        ("MODEL", "anthropic/claude-sonnet-4-20250514", &["model"], "Name a current model"),
        ("TWILIO_AUTH_TOKEN", "wrong", &["twilio", "webhook"], "Copy TWILIO_ACCOUNT_SID"),
        ("TWILIO_PHONE_NUMBER", "+15550109999", &["webhook"], "one of its numbers"),
        ("PUBLIC_URL", &elsewhere, &["webhook", "public url"], "setup --point-number"),
        ("GOOGLE_CLIENT_SECRET", "wrong", &["google"], "Copy GOOGLE_CLIENT_ID"),
        ("MICROSOFT_CLIENT_ID", "wrong", &["microsoft"], "Copy MICROSOFT_CLIENT_ID"),
        ("MCP_CONFIG", "mcp.json", &["mcp"], "Correct its entry"),
    ] {
        let before = shell.env.insert(name.into(), value.into());
        let report = shell.run(&["doctor"]).await.failed_with(fix);
        assert_eq!(verdicts(&report, "FAIL"), failing, "{}", report.out);
        shell.env.insert(name.into(), before.unwrap_or_default());
    }

    world.model.script(|_| Say::text("Ding, ding."));
    shell.run(&["doctor"]).await.failed_with("answered without calling its tool");
}

#[tokio::test]
async fn what_works_but_is_probably_not_meant_gets_a_warning() {
    let (_world, shell) = installation().await;
    let lines = "ALOWED_SENDERS=*\nMODEL=anthropic/claude-opus-4-5\nFAST_MODEL=anthropic/novel\n";
    fs::write(shell.path(".env"), lines).unwrap();

    let report = shell.run(&["doctor"]).await.succeeded().out;

    for warning in ["Write ALLOWED_SENDERS", "retires on 2027-01-22", "novel has no price"] {
        assert!(report.contains(warning), "{report}");
    }
}

#[tokio::test]
async fn a_providers_own_words_are_shown_without_the_key() {
    let model = FakeModel::start().await;
    model.say([Say::error(400, &format!("Key {API_KEY} needs a verified organisation."))]);
    for wire in Wire::ALL {
        let report = Shell::new().with(model.settings(wire)).run(&["doctor"]).await;
        report.failed_with("The provider said: Key [key] needs a verified organisation.");
    }
}

#[tokio::test]
async fn the_end_of_a_transcription_model_is_announced() {
    let model = FakeModel::start().await;
    model.say([Say::call("ring_bell", json!({"times": 2}))]);
    let shell = Shell::new().with(model.settings(Wire::Responses));
    let shell = shell.with([("TRANSCRIPTION_MODEL", "whisper-1")]);

    let report = shell.run(&["doctor"]).await.succeeded().out;

    for words in ["called a tool", "whisper-1 retires on 2099-02-26", "in TRANSCRIPTION_MODEL"] {
        assert!(report.contains(words), "{report}");
    }
}

#[tokio::test]
async fn doctor_and_setup_say_to_upgrade_a_trial_account() {
    let (world, shell) = installation().await;
    world.twilio.set_trial(true);
    for command in [&["doctor"][..], &["setup", "--twilio-auth-token", AUTH_TOKEN]] {
        let report = shell.run(command).await;
        assert_eq!((report.code, verdicts(&report, "FAIL")), (Some(1), vec!["twilio".to_owned()]));
        assert!(report.out.contains("Upgrade the account"), "{}", report.out);
    }
    let report = shell.with([("TWILIO_AUTH_TOKEN", "not-the-token")]).run(&["doctor"]).await;
    assert!(report.out.contains("The provider said: Twilio's own wording"), "{}", report.out);
}

#[tokio::test]
async fn each_model_is_asked_once_so_that_none_hides_anothers_failure() {
    let model = FakeModel::start().await;
    let shell = Shell::new().with(model.settings(Wire::Anthropic)).with([
        ("MODEL", "anthropic/large"),
        ("FAST_MODEL", "anthropic/small"),
        ("FALLBACK_MODEL", "anthropic/spare"),
    ]);
    for broken in ["small", "spare"] {
        model.script(move |seen| match seen.model.as_str() {
            name if name == broken => Say::error(400, "Not in your plan."),
            "large" => Say::call("ring_bell", json!({"times": 2})),
            _ => Say::text("Hello."),
        });
        let report = shell.run(&["doctor"]).await.failed_with("said: Not in your plan.");
        let failed: Vec<_> = report.out.lines().filter(|it| it.starts_with("FAIL")).collect();
        assert!(failed.len() == 1 && failed[0].contains(broken), "{}", report.out);
        let asked: Vec<_> = model.take_requests().into_iter().map(|seen| seen.model).collect();
        assert_eq!(asked, ["large", "small", "spare"]);
    }
}

#[tokio::test]
async fn each_search_provider_and_the_weather_are_tried() {
    let web = FakeWeb::start().await;
    let doctor = async |settings: &[(&str, &str)]| {
        Shell::new().with(settings.iter().copied()).run(&["doctor"]).await
    };
    let url = web.url("");
    let brave = |key| [("BRAVE_BASE_URL", url.as_str()), ("BRAVE_API_KEY", key)];
    assert!(doctor(&brave(BRAVE_KEY)).await.succeeded().out.contains("brave answered a search"));
    doctor(&brave("wrong")).await.failed_with("Check BRAVE_API_KEY");
    web.state().has_json_off = true;
    doctor(&[("SEARXNG_URL", &url)]).await.failed_with("Add json to search.formats");
    web.state().is_down = true;
    doctor(&[("WEATHER_BASE_URL", &url)])
        .await
        .failed_with("Open-Meteo: it answered with HTTP 503");
    let off = doctor(&[("WEATHER_BASE_URL", &url), ("WEB_ACCESS", "false")]).await.succeeded();
    assert!(verdicts(&off, "off").contains(&"web".into()));
}
