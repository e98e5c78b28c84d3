use std::net::TcpListener;

use nix::sys::signal::Signal;

use super::shell::Shell;
use crate::support::{World, model::Say};

/// A receipt, a restart, and then the reminder, on a private Postgres and with no model.
async fn first_conversation(shell: Shell) {
    let mut chat = shell.start(&["chat"]);
    chat.write("what is the capital of Peru?\nremind me in 10 seconds to stretch\n");
    chat.expect("ANTHROPIC_API_KEY").await;
    chat.expect("Reminder set for").await;
    chat.signal(Signal::SIGKILL);
    chat.ended().await;

    let mut chat = shell.start(&["chat"]);
    chat.write("/usage\n");
    chat.expect("Reminder: stretch").await;
    chat.end().await.succeeded();

    assert!(!shell.path("data/postgres/postmaster.pid").exists(), "Postgres was shut down");
    assert_eq!(shell.chat("").await, "", "nothing is shown twice");
}

#[tokio::test]
async fn a_reminder_outlives_a_killed_chat() {
    first_conversation(Shell::new()).await;
}

#[tokio::test]
async fn a_reminder_outlives_a_killed_chat_of_an_ordinary_user() {
    first_conversation(Shell::of_ordinary_user()).await;
}

#[tokio::test]
async fn a_terminal_gets_line_editing_and_is_left_as_it_was() {
    let shell = Shell::new().with([("TZ", "Asia/Tokyo")]);
    let mut chat = shell.start_on_terminal(&["chat"]);
    chat.answer("> ", "remind me in 1 second to strx\x7fetch").await;
    chat.expect("Reminder: stretch").await;
    chat.signal(Signal::SIGTERM);
    chat.ended().await.succeeded();
    assert!(chat.echoes());

    let mut chat = shell.start_on_terminal(&["chat"]);
    chat.answer("> ", "/usage").await;
    chat.expect("Today: nothing of $3.00").await;
    // Midnight UTC, in this machine's zone.
    chat.expect("9:00 AM").await;
    chat.write("\x04");
    chat.ended().await.succeeded();
    assert!(chat.echoes());
}

#[tokio::test]
async fn a_pipe_is_answered_in_full_by_the_running_service() {
    let world = World::start().await;
    world.model.script(|_| Say::chat("Lima.\u{1b}[2J"));
    let shell = Shell::new().with(world.settings.clone()).with([("BIND", &world.url("")[7..])]);

    let mut chat = shell.start(&["chat", "--as", "ann"]);
    chat.write(&format!("\u{feff}capital of Peru?\r\n\n{}\n", "x".repeat(9000)));
    let ended = chat.end().await.succeeded();

    assert!(ended.out.contains("Lima.") && !ended.out.contains('\u{1b}'), "{ended:?}");
    assert!(ended.out.contains("Not sent: A text holds at most"), "{ended:?}");
    assert_eq!(ended.err, "", "it started no service of its own");
    assert_eq!(world.column("select address from addresses").await, ["local:ann"]);
}

#[tokio::test]
async fn another_program_on_the_port_is_not_shown_the_token() {
    let routes = axum::Router::new().fallback(async |headers: axum::http::HeaderMap| {
        let shown = headers.contains_key("authorization");
        axum::Json(serde_json::json!({"items": [{"text": format!("token: {shown}")}], "next": 0}))
    });
    let (url, _server) = crate::support::serve(routes).await;
    let world = World::unstarted(&[("BIND", &url[7..])]).await;
    let shell = Shell::new().with(world.settings.clone());

    let mut chat = shell.start(&["chat"]);
    chat.write("/usage\n");
    let ended = chat.end().await.succeeded();

    assert!(ended.err.contains("uses a free port"), "{ended:?}");
    assert!(ended.out.contains("Today:") && !ended.out.contains("token:"), "{ended:?}");
}

#[tokio::test]
async fn serve_says_how_to_sign_in_and_stops_its_postgres() {
    let shell = Shell::new();
    let mut serve = shell.start(&["serve"]);
    let ready = serve.logged("ready:").await;
    assert!(ready.contains("/admin") && ready.contains("data/admin-token"), "{ready}");

    serve.signal(Signal::SIGINT);
    let ended = serve.ended().await.succeeded();
    assert!(!ended.err.contains(shell.read("data/admin-token").trim()));
    assert!(!shell.path("data/postgres/postmaster.pid").exists());
}

#[tokio::test]
async fn serve_names_the_setting_that_stops_it() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let shell = Shell::new().with([("BIND", taken.local_addr().unwrap().to_string())]);
    shell.run(&["serve"]).await.failed_with("BIND: cannot listen");
    assert!(!shell.path("data").exists());

    std::fs::write(shell.path(".env"), "DAILY_BUDGET_USD=lots\n").unwrap();
    shell.run(&["serve"]).await.failed_with("DAILY_BUDGET_USD is wrong");
}

#[tokio::test]
async fn when_prints_instants_and_exits_1_on_a_refusal() {
    let shell = Shell::new();
    let monday = ["--zone", "America/New_York", "--now", "2027-03-08T10:00:00-05:00"];
    let arguments = [&["when", "every Friday at 5pm", "--count", "2"], &monday[..]].concat();
    let ended = shell.run(&arguments).await.succeeded();
    assert_eq!(ended.out, "2027-03-12T17:00:00-05:00\n2027-03-19T17:00:00-04:00\n");
    assert!(ended.err.contains("Fri"), "{ended:?}");
    let abroad = shell.run(&[&["when", "6pm Paris time"], &monday[..]].concat()).await.succeeded();
    assert_eq!(abroad.err, "Mon 8 Mar 2027 at 6:00 PM (Paris time)\n");

    let refused = shell.run(&["when", "whenever pigs fly"]).await;
    assert_eq!((refused.code, refused.out.as_str()), (Some(1), ""));
    assert_eq!(shell.run(&["when", "noon", "--zone", "Mars"]).await.code, Some(2));
    assert!(!shell.path("data").exists());
}

#[tokio::test]
async fn a_name_that_no_url_can_hold_is_wrong_usage() {
    let shell = Shell::new();
    for name in [".", "..", "a/b"] {
        assert_eq!(shell.run(&["chat", "--as", name]).await.code, Some(2), "{name}");
    }
    assert!(!shell.path("data").exists());
}
