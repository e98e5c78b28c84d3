use std::fs;

use super::shell::Shell;
use crate::support::{
    microsoft,
    model::{API_KEY, FakeModel, Say},
    telegram::{BOT_TOKEN, FakeTelegram},
    twilio::{ACCOUNT_SID, AUTH_TOKEN, FakeTwilio, NUMBER},
    web::FakeWeb,
};

const PUBLIC_URL: &str = "https://textaide.example";

struct Vendors {
    model: FakeModel,
    twilio: FakeTwilio,
    _telegram: FakeTelegram,
    /// Knows where the vendors are, and has no credentials.
    shell: Shell,
}

async fn vendors() -> Vendors {
    let (model, twilio) = (FakeModel::start().await, FakeTwilio::start().await);
    let telegram = FakeTelegram::start().await;
    model.script(|_| Say::call("ring_bell", serde_json::json!({"times": 2})));
    let shell = Shell::new()
        .with([("ANTHROPIC_BASE_URL", model.url()), ("TWILIO_BASE_URL", twilio.url())])
        .with(telegram.settings().into_iter().filter(|(name, _)| name.ends_with("_URL")));
    Vendors { model, twilio, _telegram: telegram, shell }
}

#[tokio::test]
async fn flags_are_checked_live_and_added_to_a_file_saved_by_notepad() {
    let Vendors { shell, model, twilio, _telegram } = vendors().await;
    let saved = "\u{feff}# mine\r\nexport DEFAULT_TIMEZONE = \"Europe/London\" \r\nOTHER=kept\r\n";
    fs::write(shell.path(".env"), saved).unwrap();

    #[rustfmt::skip]
    let flags = [
        "setup", "--anthropic-api-key", API_KEY, "--twilio-account-sid", ACCOUNT_SID,
        "--twilio-auth-token", AUTH_TOKEN, "--twilio-phone-number", "+1 (555) 010-0000",
        "--allowed-senders", "(212) 555-0101, 0044 7700 900123", "--public-url", PUBLIC_URL,
        "--point-number",
    ];
    let ended = shell.run(&flags).await.succeeded();

    assert_eq!(model.requests().len(), 2, "the main model and the fast one");
    let webhook = twilio.sms_url().unwrap();
    assert!(webhook.starts_with("https://textaide.example/webhook/sms#rc="), "{webhook}");
    assert!(!ended.out.contains(API_KEY) && !ended.out.contains(AUTH_TOKEN), "{ended:?}");
    let written = shell.read(".env");
    for kept in ["# mine", "OTHER=kept", API_KEY, AUTH_TOKEN] {
        assert!(written.contains(kept), "{written}");
    }
    let noon = shell.run(&["when", "noon", "--now", "2027-07-01T08:00:00Z"]).await.succeeded();
    assert_eq!(noon.out, "2027-07-01T12:00:00+01:00\n");
}

#[tokio::test]
async fn what_fails_its_check_is_written_only_on_request() {
    let vendors = vendors().await;
    let shell = &vendors.shell;
    let wrong: [&[&str]; 4] = [
        &["--anthropic-api-key", "sk-wrong"],
        &["--twilio-account-sid", ACCOUNT_SID, "--twilio-auth-token", "wrong"],
        &["--telegram-bot-token", "1:wrong"],
        &["--default-timezone", "Mars"],
    ];
    let fixes = ["ANTHROPIC_API_KEY", "TWILIO_AUTH_TOKEN", "@BotFather", "IANA zone"];
    for (flags, fix) in wrong.into_iter().zip(fixes) {
        shell.run(&[&["setup"], flags].concat()).await.failed_with(fix);
        assert!(!shell.path(".env").exists());
    }
    shell.run(&["setup"]).await.failed_with("give the settings as flags");

    shell.run(&["setup", "--no-check", "--anthropic-api-key", "sk-wrong"]).await.succeeded();
    assert!(shell.read(".env").contains("sk-wrong"));
}

#[tokio::test]
async fn the_questions_lead_past_a_wrong_key_to_a_pointed_number() {
    let (mut vendors, server) = (vendors().await, microsoft::FakeMicrosoft::start().await);
    vendors.shell.env.insert("MICROSOFT_BASE_URL".into(), server.url.to_string());
    let mut setup = vendors.shell.start_on_terminal(&["setup"]);
    for (question, answer) in [
        ("Number", "1"),
        ("The server's address", ""),
        ("API key", "sk-wrong"),
        ("That did not work.", "1"),
        ("Which model?", "1"),
        ("The server's address", ""),
        ("API key", API_KEY),
        ("Which channel?", "2"),
        ("Account SID", ACCOUNT_SID),
        ("Auth token", AUTH_TOKEN),
        ("Your Twilio number", NUMBER),
        ("The https address", PUBLIC_URL),
        ("The numbers that may text", "212-555-0101"),
        ("Send the texts of", "1"),
        ("Which sign-in", "3"),
        ("Its client ID", microsoft::CLIENT_ID),
        ("Its client secret", microsoft::CLIENT_SECRET),
    ] {
        setup.answer(question, answer).await;
    }
    let screen = setup.ended().await.succeeded().out;

    assert!(vendors.twilio.sms_url().is_some_and(|url| url.starts_with(PUBLIC_URL)));
    assert!(!screen.contains(API_KEY) && !screen.contains(AUTH_TOKEN), "{screen}");
    let written = vendors.shell.read(".env");
    assert!(written.contains(API_KEY) && written.contains("212-555-0101"), "{written}");
    assert!(!written.contains("sk-wrong"), "{written}");
    assert!(written.contains(microsoft::CLIENT_SECRET), "{written}");
    assert!(screen.contains(&format!("{PUBLIC_URL}/auth/microsoft/callback")), "{screen}");
}

#[tokio::test]
async fn a_second_channel_adds_to_those_who_may_text() {
    let vendors = vendors().await;
    fs::write(vendors.shell.path(".env"), "ALLOWED_SENDERS=+12125550101, telegram:42\n").unwrap();
    let mut setup = vendors.shell.start_on_terminal(&["setup"]);
    setup.answer("Which model?", "4").await;
    setup.answer("Which channel?", "1").await;
    setup.answer("@BotFather", BOT_TOKEN).await;
    setup.answer("Who may text the bot?", "2").await;
    setup.answer("as Telegram ids", "42, 5125550199").await;

    setup.ended().await.succeeded();
    let written = vendors.shell.read(".env");
    assert!(written.contains("=+12125550101,telegram:42,telegram:5125550199\n"), "{written}");
}

#[tokio::test]
async fn a_local_model_is_offered_a_search_provider() {
    let (model, web, shell) = (FakeModel::start().await, FakeWeb::start().await, Shell::new());
    model.script(|_| Say::call("ring_bell", serde_json::json!({"times": 2})));
    let mut setup = shell.start_on_terminal(&["setup"]);
    for (question, answer) in [
        ("Which model?", "3"),
        ("The server's address", &model.url()),
        ("API key", API_KEY),
        ("Model name", "qwen3"),
        ("What should search?", "2"),
        ("SearXNG's address", &web.url("")),
        ("Which channel?", "3"),
    ] {
        setup.answer(question, answer).await;
    }
    assert!(setup.ended().await.succeeded().out.contains("searxng answered a search"));
    assert!(shell.read(".env").contains(&web.url("")));
}
