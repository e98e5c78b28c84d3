use std::fs;

use nix::sys::signal::Signal;
use serde_json::json;

use super::shell::{Running, Shell};
use crate::support::{
    Database,
    telegram::{BOT_NAME, BOT_TOKEN, FakeTelegram},
    until,
};

const MENU: &str = "Who may text the bot?";

/// Runs setup as far as the choice to write to the bot.
async fn offer_to_write(telegram: &FakeTelegram, settings: &str) -> (Shell, Running) {
    let address = telegram.settings().into_iter().filter(|(name, _)| name.ends_with("_URL"));
    let mut shell = Shell::new().with(address);
    // Tests that are started in the background would pass on that Ctrl-C is ignored.
    shell.wrapper = ["env", "--default-signal=INT"].map(String::from).into();
    fs::write(shell.path(".env"), settings).unwrap();
    let mut setup = shell.start_on_terminal(&["setup"]);
    setup.answer("Which model?", "4").await;
    setup.answer("Which channel?", "1").await;
    setup.answer("@BotFather", BOT_TOKEN).await;
    setup.answer(MENU, "1").await;
    (shell, setup)
}

#[tokio::test]
async fn the_operator_is_told_from_strangers_and_their_first_text_is_answered() {
    let (telegram, database) = (FakeTelegram::start().await, Database::migrated().await);
    telegram.receive(7, "from yesterday");
    let (shell, mut setup) = offer_to_write(&telegram, "ALLOWED_SENDERS=+12125550101\n").await;
    setup.expect(&format!("Open https://t.me/{BOT_NAME} ")).await;

    telegram.receive_message(8, json!({ "text": "hi", "chat": { "id": -8, "type": "group" } }));
    let eve = json!({ "id": 9, "first_name": "Eve\u{1b}]0;\u{202e}\nx", "username": "eve" });
    telegram.receive_message(9, json!({ "text": "me", "from": eve }));
    telegram.receive(9, "me again");
    setup.expect("\"Eve ]0; x\" @eve (telegram:9) wrote: me").await;
    setup.answer("Is that you?", "").await;
    telegram.receive(42, "/help");
    setup.expect("\"Ann\" (telegram:42) wrote: /help").await;
    setup.answer("Is that you?", "2").await;

    let screen = setup.ended().await.succeeded().out;
    assert_eq!(screen.matches("wrote:").count(), 2, "{screen}");
    assert!(shell.read(".env").contains("ALLOWED_SENDERS=+12125550101,telegram:42\n"));
    let shell = shell.with([("DATABASE_URL", database.url.as_str())]);
    let _service = shell.start(&["serve"]);
    until("the first text is answered", async || !telegram.bot().sent.is_empty()).await;
    assert!(telegram.bot().sent.iter().all(|answer| answer.chat == 42));
}

#[tokio::test]
async fn a_webhook_and_another_poller_are_explained_and_ctrl_c_keeps_the_token() {
    let telegram = FakeTelegram::start().await;
    telegram.bot().webhook = Some(("https://textaide.example".into(), "secret".into()));
    let (shell, mut setup) = offer_to_write(&telegram, "").await;
    setup.answer("A webhook takes", "").await;
    setup.answer(MENU, "1").await;
    setup.answer("A webhook takes", "2").await;
    let polls = telegram.bot().polls;
    setup.answer(MENU, "1").await;

    until("setup is waiting", async || telegram.bot().polls >= polls + 2).await;
    let poll = format!("{}/bot{BOT_TOKEN}/getUpdates", shell.env["TELEGRAM_BASE_URL"]);
    let other = reqwest::Client::builder().no_proxy().build().unwrap();
    other.post(poll).json(&json!({})).send().await.unwrap();
    setup.expect("Another program is taking this bot's messages").await;
    setup.answer(MENU, "1").await;
    setup.expect("Waiting for it").await;
    setup.signal(Signal::SIGINT);
    setup.ended().await;
    assert!(shell.read(".env").contains(BOT_TOKEN));

    let flags = shell.run(&["setup", "--telegram-bot-token", BOT_TOKEN]).await.succeeded();
    assert!(flags.out.contains("--allowed-senders telegram:ID"), "{flags:?}");
}

#[tokio::test]
async fn the_package_stops_its_service_while_setup_listens_and_then_the_reminder_is_set() {
    let (telegram, database) = (FakeTelegram::start().await, Database::migrated().await);
    let address = telegram.settings().into_iter().filter(|(name, _)| name.ends_with("_URL"));
    let wrapper = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/textaide");
    let mut shell = Shell::new().with(address).with([("WRAPPER", wrapper)]);
    shell.wrapper = ["sh", "-c", include_str!("wrapped.sh"), "sh"].map(String::from).into();
    // As an earlier setup leaves it, if Ctrl-C ended its wait.
    fs::write(shell.path(".env"), format!("TELEGRAM_BOT_TOKEN={BOT_TOKEN}\n")).unwrap();
    fs::write(shell.path("running"), "").unwrap();

    let mut setup = shell.start_on_terminal(&["setup"]);
    setup.answer("Which model?", "4").await;
    setup.answer("Which channel?", "1").await;
    setup.answer("@BotFather", "").await;
    setup.answer(MENU, "1").await;
    setup.expect("Waiting for it").await;
    assert!(!shell.path("running").exists());
    telegram.receive(42, "remind me in 10 minutes to stretch");
    setup.answer("Is that you?", "2").await;
    let screen = setup.ended().await.succeeded().out;
    assert!(
        screen.contains("sudo textaide chat") && !screen.contains("textaide serve"),
        "{screen}"
    );
    assert!(shell.read("running").contains("telegram:42"));

    shell.wrapper.clear();
    let shell = shell.with([("DATABASE_URL", database.url.as_str())]);
    let _service = shell.start(&["serve"]);
    let confirms = || telegram.bot().sent.iter().any(|answer| answer.text.contains("stretch"));
    until("the reminder is confirmed", async || confirms()).await;
    let set = sqlx::query_scalar::<_, String>("select text from reminders");
    assert_eq!(set.fetch_all(&database.pool).await.unwrap(), ["stretch"]);
}
