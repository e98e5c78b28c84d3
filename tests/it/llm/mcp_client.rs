//! The MCP client against real servers: the reference one over stdio, and rmcp's over HTTP.

use std::{collections::HashMap, fs, path::Path, time::Duration};

use serde_json::{Value, json};
use textaide::connectors::mcp::{
    CallError, Fault, Output, Sandbox, Server, Servers, State, Status,
};

use super::{
    encodings,
    mcp_servers::{HttpServer, Protocol, REFERENCE, TOKEN},
};

const LIMIT: Duration = Duration::from_secs(90);

fn start_from(bytes: &[u8]) -> anyhow::Result<Servers> {
    let directory = tempfile::tempdir().unwrap();
    // A server that is started again looks into its data directory, so that one must last.
    let (data_dir, executable) = (env!("CARGO_TARGET_TMPDIR"), env!("CARGO_BIN_EXE_textaide"));
    let sandbox = Sandbox {
        executable: executable.into(),
        data_dir: Path::new(data_dir).join("mcp-client"),
        mcp_config: directory.path().join("mcp.json"),
    };
    fs::write(&sandbox.mcp_config, bytes).unwrap();
    Servers::start(&sandbox, &HashMap::from([("TOKEN".into(), TOKEN.into())]), false)
}

fn start(entries: Value) -> Servers {
    start_from(json!({"mcpServers": entries}).to_string().as_bytes()).unwrap()
}

async fn connected(server: &Server) -> Status {
    let status = server.wait_for(LIMIT, |status| status.state == State::Connected).await;
    assert_eq!(status.state, State::Connected, "{:?}", status.last_error);
    status
}

async fn failure(server: &Server) -> Fault {
    server.wait_for(LIMIT, |status| status.last_error.is_some()).await.last_error.unwrap()
}

async fn call(server: &Server, name: &str, input: Value) -> Result<Output, CallError> {
    let status = connected(server).await;
    let tool = status.tools.iter().find(|tool| tool.name == name).unwrap();
    server.call(tool, serde_json::from_value(input).unwrap()).await
}

#[tokio::test]
async fn the_reference_server_works_over_stdio_and_sees_only_its_own_environment() {
    let servers = start(json!({"demo": {
        "command": REFERENCE, "args": ["stdio"], "autoApprove": ["echo"],
        "env": {"OWN": "${TOKEN}", "PORT": 80, "MODE": "${UNSET:-quiet}"},
    }}));
    let server = &servers.all()[0];

    let status = connected(server).await;
    let exempt = status.tools.iter().filter(|tool| tool.is_exempt);
    assert_eq!(exempt.map(|tool| &tool.alias).collect::<Vec<_>>(), ["demo__echo"]);
    let echoed = call(server, "echo", json!({"message": "Grüße\0"})).await.unwrap();
    assert_eq!(echoed, Output { text: "Echo: Grüße".into(), is_error: false });
    assert!(call(server, "echo", json!({})).await.unwrap().is_error);
    let image = call(server, "get-tiny-image", json!({})).await.unwrap();
    assert!(image.text.contains("[an image, not shown]"));

    let env = call(server, "get-env", json!({})).await.unwrap().text;
    let env: Value = serde_json::from_str(&env).unwrap();
    assert_eq!([&env["OWN"], &env["PORT"], &env["MODE"]], [TOKEN, "80", "quiet"]);
    assert!(std::env::var("TEST_DATABASE_URL").is_ok() && env["TEST_DATABASE_URL"].is_null());
    servers.shutdown().await;
}

#[tokio::test]
async fn both_revisions_work_over_http_with_names_and_schemas_that_models_accept() {
    for protocol in [Protocol::Current, Protocol::Handshake] {
        let http = HttpServer::start(protocol).await;
        let servers = start(json!({"заметки": http.entry()}));
        let server = &servers.all()[0];

        let status = connected(server).await;
        let [dotted, plain] = &status.tools[..] else { panic!("not two tools") };
        assert_ne!(dotted.alias, plain.alias);
        assert!(dotted.alias.is_ascii() && !dotted.alias.contains('.'));
        let fields = json!({"text": {"type": "string"}, "id": {"type": "integer"}});
        assert_eq!(dotted.schema, json!({"type": "object", "properties": fields}));

        let output = call(server, "notes.add", json!({"text": "x".repeat(40_000)})).await.unwrap();
        assert!(output.text.ends_with("[cut off here]") && output.text.len() < 31_000);
        assert_eq!(http.saw_handshake(), protocol == Protocol::Handshake);
    }
}

#[tokio::test]
async fn parameter_names_that_providers_refuse_get_aliases_and_the_server_gets_its_own() {
    let long = "x".repeat(65);
    let row = json!({"type": "object", "properties": {"@odata.type": {"type": "string"}}});
    let fields = json!({
        "$top": {"type": "integer"}, "top": {"$ref": "#/properties/$top"},
        "天気": {"description": "Weather"}, "気温": {}, &long: {}, "rows[]": {"items": row},
    });
    let schema = json!({"type": "object", "properties": fields, "required": ["$top", "top"]});
    let listing = json!({"name": "query", "inputSchema": schema});
    let http = HttpServer::with_more_tools(Protocol::Current, vec![listing]).await;
    let servers = start(json!({"notes": http.entry()}));
    let server = &servers.all()[0];

    let schema = connected(server).await.tools[2].schema.clone();
    let names: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    let [top, plain, weather, warmth, short, rows] = names[..] else { panic!("{names:?}") };
    let kind = schema["properties"][rows]["items"]["properties"].as_object().unwrap().keys().next();
    for name in names.iter().copied().chain(kind) {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        assert!(name.len() <= 64 && name.chars().all(is_allowed), "{name}");
    }
    assert_eq!(schema["required"], json!([top, "top"]));
    assert_eq!(schema["properties"]["top"]["$ref"], format!("#/properties/{top}"));
    assert_eq!(schema["properties"][weather]["description"], "(天気) Weather");

    let input =
        json!({top: 1, plain: 2, weather: 3, warmth: 4, short: 5, rows: [{kind.unwrap(): "$top"}]});
    let got = json!({"$top": 1, "top": 2, "天気": 3, "気温": 4, long: 5, "rows[]": [{"@odata.type": "$top"}]});
    assert_eq!(call(server, "query", input).await.unwrap().text, format!("Saved {got}"));
    for both in [json!({top: 1, "$top": 2}), json!({"$top": 2, top: 1})] {
        assert_eq!(call(server, "query", both).await.unwrap().text, r#"Saved {"$top":1}"#);
    }
}

#[tokio::test]
async fn a_server_that_goes_down_is_noticed_and_reconnected() {
    let http = HttpServer::start(Protocol::Current).await;
    let servers = start(json!({"notes": http.entry()}));
    let server = &servers.all()[0];
    let tool = connected(server).await.tools[0].clone();

    http.set_down(true);
    let lost = server.call(&tool, Default::default()).await;
    assert!(matches!(lost, Err(CallError::OutcomeUnknown(_))));
    server.wait_for(LIMIT, |status| status.state == State::Retrying).await;
    assert_eq!(server.call(&tool, Default::default()).await, Err(CallError::NotConnected));

    http.set_down(false);
    assert_eq!(connected(server).await.last_error, Some(Fault::Http(503)));
    assert!(http.calls().is_empty(), "the lost call was sent again");
}

#[tokio::test]
async fn a_child_that_exits_is_started_again() {
    let directory = tempfile::tempdir().unwrap();
    // One attempt starts it twice: with the probe, and without.
    let script = format!("test -e twice && exec {REFERENCE} stdio; mv once twice || touch once");
    let entry = json!({"command": "sh", "args": ["-c", script], "cwd": directory.path()});
    let servers = start(json!({"flaky": entry}));

    assert_eq!(connected(&servers.all()[0]).await.last_error, Some(Fault::Closed));
    servers.shutdown().await;
}

#[tokio::test]
async fn each_bad_entry_says_what_is_wrong_without_its_secrets_and_the_rest_work() {
    let http = HttpServer::start(Protocol::Current).await;
    let servers = start(json!({
        "good": http.entry(),
        "silent": {"command": "sleep", "args": ["600"]},
        "off": {"command": "sh", "disabled": true},
        "missing": {"command": "/no/such/program"},
        "locked": {"url": format!("{}?key=hunter2", http.url()), "headers": {"Authorization": "hunter2"}},
        "nameless": {"url": http.url(), "oauth": {"clientSecret": "hunter2"}},
        "empty": {},
        "mistyped": {"command": "sh", "env": "KEY=hunter2"},
        "unset": {"command": "sh", "args": ["${NOPE}"]},
        "ftp": {"url": "ftp://me:hunter2@127.0.0.1"},
    }));
    let [good, silent, bad @ ..] = servers.all() else { panic!("too few servers") };

    connected(good).await;
    let mut faults = Vec::new();
    for server in bad {
        faults.push(format!("{}: {}", server.name, failure(server).await));
    }

    let expected = [
        "missing: its command could not be started (entity not found)",
        "locked: it refused the credentials",
        "nameless: its clientSecret needs a clientId",
        "empty: it needs either a command or a url",
        "mistyped: env has the wrong type",
        "unset: NOPE is not set",
        "ftp: its url is not an http or https address",
    ];
    assert_eq!(faults, expected);
    assert_ne!(silent.status().state, State::Connected);
    servers.shutdown().await;
}

#[tokio::test]
async fn the_file_loads_however_it_was_saved_and_a_broken_one_is_refused() {
    let text = "{ // Mine\n\"mcpServers\": {\"天気\": {\"x\": \"\\\"//,}\"}, /* \" */},\n}\n";
    for bytes in encodings(text) {
        assert_eq!(start_from(&bytes).unwrap().all()[0].name, "天気");
    }
    for (text, problem) in [
        ("{\"mcpServers\": {:}}", "line 1 column 17"),
        ("/* a\nb */ {\n  \"token\": hunter2}", "line 3 column 12"),
        ("{\"token\": \"hunter2\" \"next\": 1}", "line 1"),
        ("{\n\"token\": \"hunter2\\ud800\"}", "line 2"),
        ("```json\n{}\n```", "remove the ``` lines"),
        ("[]", "no mcpServers"),
        (r#"{"mcpServers": {"Tasks": {}, "tasks": {}}}"#, r#""Tasks" and "tasks" need names"#),
    ] {
        let error = start_from(text.as_bytes()).err().unwrap();
        let error = format!("{error:#}");
        assert!(error.contains(problem), "{error}");
        assert!(!error.contains("hunter2") && !error.to_lowercase().contains("d800"), "{error}");
    }
}
