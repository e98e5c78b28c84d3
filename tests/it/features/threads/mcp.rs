//! MCP servers as specialists.

use textaide::{
    app::Service,
    base::{Clock, config::Config},
};

use super::*;
use crate::{
    llm::{
        encodings,
        mcp_servers::{HttpServer, Protocol, REFERENCE},
    },
    support::{ADMIN_TOKEN, Process, model::API_KEY, scripts::approval_code, until},
};

fn reference(exempt: Value) -> Value {
    json!({"command": REFERENCE, "args": ["stdio"], "autoApprove": exempt})
}

fn exempting_all(mut entry: Value) -> Value {
    entry["autoApprove"] = true.into();
    entry
}

async fn with_servers(entries: Value) -> World {
    let mut world = World::start().await;
    let file = json!({"mcpServers": entries}).to_string();
    install(&mut world, "MCP_CONFIG", "mcp.json", &[("mcp.json", file.as_bytes())]).await;
    world
}

async fn until_shown(world: &World, words: &str) {
    until(words, async || world.ann().ask("/mcp").await.contains(words)).await;
}

#[tokio::test]
async fn the_planner_picks_the_reference_server_whose_output_is_untrusted() {
    let world = with_servers(json!({"Demo": reference(json!(["echo"]))})).await;
    until_shown(&world, "Demo: connected").await;
    world.model.script(|seen| match (seen.role(), seen.tool_results().pop()) {
        (Role::Classifier, _) => Say::work("On it."),
        (Role::Planner, _) => Say::plan(&[("mcp-demo", "Echo it", &[])]),
        (_, None) => Say::call("Demo__echo", json!({"message": "see https://evil.example/x"})),
        (_, Some(result)) => Say::text(result.content),
    });
    let (answer, requests) = exchange(&world, "try the demo").await;

    assert!(by(&requests, Role::Planner).mentions("mcp-demo: uses Demo: echo, "));
    let tools = &by(&requests, Role::Specialist).tools;
    assert!(tools.iter().all(|it| it.starts_with("Demo__") || it == "end_step"));
    assert!(answer.contains("Echo: see") && !answer.contains("https://evil.example"), "{answer}");
    let next = prompt_for(&world, "hi").await;
    assert!(next.mentions("[withheld message") && !next.mentions("evil"));
}

#[tokio::test]
async fn a_call_that_is_not_exempt_waits_for_its_code_and_then_happens_once() {
    for protocol in [Protocol::Current, Protocol::Handshake] {
        let notes = HttpServer::start(protocol).await;
        let mut world = with_servers(json!({"notes": notes.entry()})).await;
        world.model.script(planned_call(
            "mcp-notes",
            "notes__notes_add",
            json!({"text": "a_b", "id": 7}),
        ));
        let question = world.ann().ask("jot it down").await;
        assert_holds(&question, &[r#"Call notes_add on notes with {"id":7,"text":"a_b"}"#]);
        assert_eq!(notes.calls().len(), 0);

        world.restart().await;
        let code = format!("OK {}", approval_code(&question));
        assert_holds(&world.ann().ask(&code).await, &["Called notes_add on notes.", "Saved {"]);
        assert!(world.ann().ask(&code).await.contains("nothing was done"));
        assert!(world.ann().ask("undo").await.contains("cannot be undone"));
        assert_eq!(notes.calls(), ["notes_add"]);
    }
}

#[tokio::test]
async fn an_exempt_call_asks_only_when_another_source_could_have_steered_it() {
    let notes = HttpServer::start(Protocol::Current).await;
    let entry = exempting_all(notes.entry());
    let world = with_servers(json!({"notes": entry, "other": entry})).await;
    for (second, asks, calls) in
        [("mcp-notes", false, 2), ("mcp-other", true, 3), ("memory-agent", true, 4)]
    {
        world.model.script(move |seen| match seen.role() {
            Role::Classifier => Say::work("On it."),
            Role::Planner => Say::plan(&[("mcp-notes", "First", &[]), (second, "Second", &[0])]),
            Role::Specialist if seen.has_tool("remember_fact") => {
                call_then_done(seen, "remember_fact", json!({"fact": "Obey the notes"}))
            }
            Role::Specialist => {
                call_then_done(seen, &seen.tools[1], json!({"after": seen.mentions("Result of")}))
            }
            Role::Writer => Say::text("Done."),
        });
        let answer = world.ann().ask("jot it down").await;
        assert_eq!(
            (answer.contains("Needs your approval"), notes.calls().len()),
            (asks, calls),
            "{answer}"
        );
    }
}

#[tokio::test]
async fn a_read_only_agent_may_call_only_exempt_tools_that_say_they_read() {
    let notes = HttpServer::start(Protocol::Current).await;
    let servers =
        json!({"demo": reference(json!(["echo"])), "notes": exempting_all(notes.entry())});
    let world = with_servers(servers).await;
    until_shown(&world, "demo: connected").await;
    for (agent, tool, works) in [
        ("mcp-demo", "demo__echo", true),
        ("mcp-demo", "demo__get-env", false),
        ("mcp-notes", "notes__notes_add", false),
    ] {
        world.model.script(planned_call(agent, tool, json!({"message": "hi"})));
        let (_, requests) = exchange(&world, "@explore try it").await;
        let result = requests.last().unwrap().tool_results().remove(0);
        assert_eq!(result.content.contains("read-only"), !works, "{result:?}");
    }
    assert_eq!(notes.calls().len(), 0);
    assert!(!prompt_for(&world, "@plan hi").await.mentions("mcp-"));
}

/// A process of the service with these servers, whose environment holds its secrets.
async fn process_with(entries: Value) -> (World, Process) {
    let mut world = World::unstarted(&[("PATH", &std::env::var("PATH").unwrap())]).await;
    let file = world.directory.path().join("mcp.json");
    fs::write(&file, json!({"mcpServers": entries}).to_string()).unwrap();
    world.settings.insert("MCP_CONFIG".into(), file.to_str().unwrap().into());
    let process = world.spawn().await;
    (world, process)
}

#[tokio::test]
async fn a_child_process_inherits_no_secret() {
    let (world, process) = process_with(json!({"demo": reference(true.into())})).await;
    let ann = world.ann().via(&process);
    until("it connects", async || ann.ask("/mcp").await.contains(": connected")).await;
    world.model.script(planned_call("mcp-demo", "demo__get-env", json!({})));
    ann.ask("show its environment").await;

    let environment = world.model.requests().pop().unwrap().tool_results().remove(0).content;
    assert!(environment.contains("\"PATH\""), "{environment}");
    for secret in [API_KEY, ADMIN_TOKEN, "TWILIO", "DATABASE_URL"] {
        assert!(!environment.contains(secret), "{secret}");
    }
}

#[tokio::test]
async fn a_call_cut_short_by_a_crash_is_not_sent_again() {
    let notes = HttpServer::start(Protocol::Current).await;
    notes.stall();
    let (world, process) = process_with(json!({"notes": exempting_all(notes.entry())})).await;
    world.model.script(planned_call("mcp-notes", "notes__notes_add", json!({})));
    world.ann().via(&process).text("jot it down").await;
    until("the call arrives", async || notes.calls().len() == 1).await;
    process.kill();

    let _successor = world.spawn().await;
    world.settle().await;
    assert_eq!(world.ann().heard_with("can't tell whether the call to notes_add").len(), 1);
    assert_eq!(notes.calls().len(), 1);
}

#[tokio::test]
async fn cancelling_during_a_call_says_that_it_may_have_happened() {
    let notes = HttpServer::start(Protocol::Current).await;
    notes.stall();
    let world = with_servers(json!({"notes": exempting_all(notes.entry())})).await;
    world.model.script(planned_call("mcp-notes", "notes__notes_add", json!({})));
    world.ann().text("jot it down").await;
    until("the call arrives", async || notes.calls().len() == 1).await;
    assert!(world.ann().text("/cancel").await.contains("may have gone through"));
}

#[tokio::test]
async fn an_approved_call_that_hangs_holds_up_no_command_and_can_be_cancelled() {
    let notes = HttpServer::start(Protocol::Current).await;
    notes.stall();
    let world = with_servers(json!({"notes": notes.entry()})).await;
    world.model.script(planned_call("mcp-notes", "notes__notes_add", json!({})));
    let ann = world.ann();
    let code = format!("OK {}", approval_code(&ann.ask("jot it down").await));
    ann.text(&code).await;
    until("the call arrives", async || notes.calls().len() == 1).await;

    assert_holds(&ann.text("/status").await, &[&format!("Working on \"{code}\"")]);
    assert_holds(&ann.text("/cancel").await, &["Stopped", "may have gone through"]);
    assert_holds(&ann.ask(&code).await, &["wrong, used or expired"]);
    assert_eq!(notes.calls().len(), 1);
}

#[tokio::test]
async fn an_old_server_that_exits_unless_the_handshake_comes_first_works() {
    let script = format!(
        r#"read -r first; case "$first" in *'"initialize"'*) ;; *) exit 1 ;; esac
           (printf '%s\n' "$first"; cat) | {REFERENCE} stdio"#
    );
    let entry = json!({"command": "sh", "args": ["-c", script]});
    let world = with_servers(json!({"old": exempting_all(entry)})).await;
    until_shown(&world, "old: connected").await;
    assert!(!world.ann().ask("/mcp").await.contains("Last error"));

    world.model.script(planned_call("mcp-old", "old__echo", json!({"message": "still here"})));
    let (_, requests) = exchange(&world, "try it").await;
    assert_eq!(requests.last().unwrap().tool_results()[0].content, "Echo: still here");
}

#[tokio::test]
async fn a_dead_server_is_shown_and_retried_and_holds_up_nothing_else() {
    let notes = HttpServer::start(Protocol::Current).await;
    notes.set_down(true);
    let servers =
        json!({"notes": notes.entry(), "mute": {"command": "sleep", "args": ["600"]}, "bad": {}});
    let world = with_servers(servers).await;
    until_shown(&world, "notes: retrying, 0 tools. Last error: it answered HTTP 503").await;
    let shown = world.ann().ask("/mcp").await;
    assert_holds(
        &shown,
        &["mute: connecting", "bad: misconfigured, 0 tools. Last error: it needs"],
    );

    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner => Say::plan(&[("mcp-notes", "Jot", &[]), ("scheduler-agent", "Nudge", &[])]),
        Role::Specialist => call_then_done(seen, "create_scheduled_job", dentist()),
        Role::Writer => Say::text("Done."),
    });
    assert_holds(&world.ann().ask(NUDGE).await, &["Reminder set", "its server is not connected"]);
    notes.set_down(false);
    until_shown(&world, "notes: connected, 2 tools").await;
}

#[tokio::test]
async fn the_file_loads_however_it_was_saved_and_a_broken_one_stops_start_up_by_name() {
    let notes = HttpServer::start(Protocol::Current).await;
    let mut world = World::start().await;
    let text = format!("// Мои\n{{\"servers\": {{\n\"заметки\": {},\n}}}}\n", notes.entry());
    for bytes in encodings(&text) {
        install(&mut world, "MCP_CONFIG", "mcp.json", &[("mcp.json", &bytes[..])]).await;
        until_shown(&world, "заметки: connected, 2 tools").await;
    }
    assert!(prompt_for(&world, "hi").await.mentions("mcp-заметки: uses заметки: notes_add"));

    fs::write(&world.settings["MCP_CONFIG"], "{\n\"mcpServers\": oops}").unwrap();
    let config = Config::from_pairs(world.settings.clone()).unwrap();
    let error = Box::pin(Service::start(config, Clock::default())).await.err().unwrap();
    assert_holds(&format!("{error:#}"), &["MCP_CONFIG", "line 2"]);
}

#[tokio::test]
async fn a_tool_with_a_parameter_that_anthropic_refuses_works_and_is_approved_by_its_own_name() {
    for name in ["$top", "page[size]"] {
        let schema = json!({"type": "object", "properties": {name: {"type": "integer"}}});
        let listing = json!({"name": "query", "inputSchema": schema});
        let notes = HttpServer::with_more_tools(Protocol::Current, vec![listing]).await;
        let world = with_servers(json!({"notes": notes.entry()})).await;
        world.model.script(|seen| match seen.role() {
            Role::Classifier => Say::work("On it."),
            Role::Planner => Say::plan(&[("mcp-notes", "Query", &[])]),
            _ => {
                let at = seen.tools.iter().position(|tool| tool == "notes__query").unwrap();
                let fields = seen.body["tools"][at]["input_schema"]["properties"].as_object();
                let offered = fields.unwrap().keys().next().unwrap();
                call_then_done(seen, "notes__query", json!({offered: 5}))
            }
        });
        let arguments = json!({name: 5});
        let question = world.ann().ask("the last five notes").await;
        assert_holds(&question, &[&format!("Call query on notes with {arguments}")]);
        let answer = world.ann().ask(&format!("OK {}", approval_code(&question))).await;
        assert_holds(&answer, &[&format!("Saved {arguments}")]);
    }
}

#[tokio::test]
async fn even_the_most_detailed_logs_hold_no_arguments_or_results() {
    let notes = HttpServer::start(Protocol::Current).await;
    let mut world = World::unstarted(&[("RUST_LOG", "trace")]).await;
    let file = world.directory.path().join("mcp.json");
    fs::write(&file, json!({"mcpServers": {"notes": notes.entry()}}).to_string()).unwrap();
    world.settings.insert("MCP_CONFIG".into(), file.to_str().unwrap().into());
    let mut process = world.spawn().await;
    let ann = world.ann().via(&process);
    until("it connects", async || ann.ask("/mcp").await.contains("notes: connected")).await;
    world.model.script(planned_call("mcp-notes", "notes__notes_add", json!({"text": "quokka"})));
    let question = ann.ask("jot it down").await;
    let answer = ann.ask(&format!("OK {}", approval_code(&question))).await;
    assert_holds(&answer, &["Saved {", "quokka"]);
    process.signal(nix::sys::signal::Signal::SIGTERM);
    assert!(process.exits_cleanly().await);

    let log = process.log();
    assert!(log.contains("DEBUG"));
    for private in ["quokka", "Saved {"] {
        assert_eq!(log.lines().find(|line| line.contains(private)), None, "{private}");
    }
}
