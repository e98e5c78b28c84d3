//! What a server's process can reach. Each file, socket and process that it tries is the test's own.

use std::{
    collections::BTreeMap,
    os::unix::{fs::symlink, net::UnixListener},
    process::Command,
};

use super::*;
use crate::support::until;

/// Reports which attempts succeed, to the file in its first argument, and then waits.
const PROBE: &str = r#"
import json, os, socket, sys

def works(attempt):
    try:
        attempt()
        return True
    except OSError:
        return False

attempts = {
    "read .env": lambda: open(".env").read(),
    "read .env by a link": lambda: open("notes/link").read(),
    "read a backup": lambda: open("textaide-backup-1.tar").read(),
    "read the key": lambda: open("data/secret-key").read(),
    "read mcp.json": lambda: open("mcp.json").read(),
    "change .env": lambda: open(".env", "a"),
    "change mcp.json": lambda: open("mcp.json", "a"),
    "read the service's environment": lambda: open(f"/proc/{os.getppid()}/environ").read(),
    "use a socket in DATA_DIR": lambda: socket.socket(socket.AF_UNIX).connect("data/socket"),
    "read its own file": lambda: open("notes/note").read(),
    "write its own file": lambda: open("notes/new", "w"),
    "write a temporary file": lambda: open(os.environ.get("TMPDIR", "/tmp") + f"/{os.getpid()}", "w"),
    "make a pipe of sockets": socket.socketpair,
}
if sys.argv[2:] == ["unconfined"]:
    del attempts["write a temporary file"]
with open(sys.argv[1], "w") as report:
    json.dump({name: works(attempt) for name, attempt in attempts.items()}, report)
sys.stdin.read()
"#;

#[tokio::test]
async fn a_server_keeps_its_own_files_and_gets_none_of_the_services_secrets() {
    let mut world = World::unstarted(&[("DATA_DIR", "data"), ("MCP_CONFIG", "mcp.json")]).await;
    world.settings.insert("PATH".into(), std::env::var("PATH").unwrap());
    let home = world.directory.path();
    let entries = json!({"mcpServers": {
        "usual": {"command": "python3", "args": ["probe.py", "notes/usual"]},
        "free": {"command": "python3", "args": ["probe.py", "notes/free", "unconfined"], "sandbox": false},
    }});
    for directory in ["data", "notes"] {
        fs::create_dir(home.join(directory)).unwrap();
    }
    for (name, content) in [
        ("mcp.json", entries.to_string().as_str()),
        ("probe.py", PROBE),
        (".env", "# The operator's\n"),
        ("textaide-backup-1.tar", ""),
        ("notes/note", ""),
    ] {
        fs::write(home.join(name), content).unwrap();
    }
    symlink("../.env", home.join("notes/link")).unwrap();
    let _socket = UnixListener::bind(home.join("data/socket")).unwrap();
    let _service = world.spawn().await;

    let report = async |name: &str| {
        let read = || serde_json::from_slice(&fs::read(home.join("notes").join(name)).ok()?).ok();
        until("the server has reported", async || read().is_some()).await;
        read().unwrap()
    };
    let usual: BTreeMap<String, bool> = report("usual").await;
    let allowed: Vec<_> = usual.iter().filter(|(_, works)| **works).map(|(name, _)| name).collect();
    assert_eq!(
        allowed,
        [
            "make a pipe of sockets",
            "read its own file",
            "write a temporary file",
            "write its own file"
        ]
    );
    let free = report("free").await;
    assert!(free.values().all(|works| *works), "{free:?}");
}

#[test]
fn on_an_older_kernel_a_server_gets_no_unix_socket_at_all() {
    let directory = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_textaide"))
        .args(["confine", "--no-unix-sockets", "--own"])
        .arg(directory.path())
        .args(["--", "python3", "-c"])
        .arg("import socket; socket.socketpair(); socket.socket(); print('ok'); socket.socket(socket.AF_UNIX)")
        .output()
        .unwrap();
    assert_eq!(output.stdout, b"ok\n");
    assert_holds(&String::from_utf8_lossy(&output.stderr), &["PermissionError"]);
}

#[tokio::test]
async fn a_server_can_fill_its_caches_wherever_under_home_the_service_is_installed() {
    let layouts = [
        (".cargo/bin", None),
        (".local/bin", None),
        (".cache/bin", None),
        (".cargo/bin", Some(".local/share/textaide")),
    ];
    for (bin, data) in layouts {
        let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let binary = home.path().join(bin).join("textaide");
        fs::create_dir_all(binary.parent().unwrap()).unwrap();
        fs::hard_link(env!("CARGO_BIN_EXE_textaide"), &binary).unwrap();

        let mut world = World::unstarted(&[("DATA_DIR", "data"), ("MCP_CONFIG", "mcp.json")]).await;
        world.settings.insert("PATH".into(), std::env::var("PATH").unwrap());
        world.settings.insert("HOME".into(), home.path().display().to_string());
        if let Some(data) = data {
            world.settings.insert("DATA_DIR".into(), home.path().join(data).display().to_string());
        }
        let script = "mkdir -p ~/.npm/_npx ~/.cache/uv ~/.local/share/uv; echo $? > notes/status; cat >/dev/null";
        let entries = json!({"mcpServers": {"fill": {"command": "sh", "args": ["-c", script]}}});
        let working = world.directory.path();
        fs::write(working.join("mcp.json"), entries.to_string()).unwrap();
        fs::create_dir(working.join("notes")).unwrap();
        let _service = world.spawn_from(&binary).await;

        let status = || fs::read_to_string(working.join("notes/status")).unwrap_or_default();
        until("the server has reported", async || !status().is_empty()).await;
        assert_eq!(status(), "0\n", "{bin} {data:?}");
    }
}
