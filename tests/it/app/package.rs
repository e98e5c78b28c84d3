//! What the package is made of. `scripts/test-package` installs it for real.

use std::{path::Path, process::Command};

use nix::sys::signal::Signal;
use tempfile::TempDir;
use tokio::net::UnixDatagram;

use super::shell::Shell;
use crate::support::until;

/// Runs a bash script that must succeed, and returns what it printed.
fn bash(directory: &Path, script: &str) -> String {
    let mut shell = Command::new("bash");
    shell.args(["-e", "-o", "pipefail", "-c", script]).current_dir(directory);
    shell.env("SOURCE", env!("CARGO_MANIFEST_DIR")).env("BINARY", env!("CARGO_BIN_EXE_textaide"));
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_package_has_its_files_completions_and_manual() {
    let home = TempDir::new().unwrap();
    let run = |script: &str| bash(home.path(), script);
    run(r#"umask 077
        OUT=. FORMATS=deb DPKG_DEB_COMPRESSOR_TYPE=none "$SOURCE/scripts/package" "$BINARY""#);

    let depends = run("dpkg-deb --field *.deb Depends");
    assert!(depends.contains("libc6 (>= ") && depends.contains("postgresql (>= 15)"), "{depends}");
    let files = run("dpkg-deb --fsys-tarfile *.deb | tar -xvv | awk '{ print $1, $2, $6 }'");
    for file in [
        "-rwxr-xr-x root/root ./usr/bin/textaide",
        "-rwxr-xr-x root/root ./usr/lib/textaide/textaide",
        "-rw-r--r-- root/root ./lib/systemd/system/textaide.service",
        "-rw-r--r-- root/root ./usr/share/textaide/env.example",
        "-rw-r--r-- root/root ./usr/share/textaide/Caddyfile",
        "-rw-r--r-- root/root ./usr/share/fish/vendor_completions.d/textaide.fish",
        "-rw-r--r-- root/root ./usr/share/zsh/vendor-completions/_textaide",
    ] {
        assert!(files.lines().any(|line| line == file), "no {file} in:\n{files}");
    }
    // dpkg would replace or delete whatever it owned there.
    assert!(!files.contains(" ./etc/") && !files.contains(" ./var/"), "{files}");

    let offered = |words: &str| {
        run(&format!(
            r#"set +e; . usr/share/bash-completion/completions/textaide
            COMP_WORDS=(textaide {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _textaide textaide "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        ))
    };
    assert_eq!(offered("c"), "chat completions\n");
    assert_eq!(offered("setup --public-u"), "--public-url\n");

    let manual = run("gzip -dc usr/share/man/man1/textaide.1.gz");
    for part in [".SS restore\n", ".TP\n\\fB\\-\\-public\\-url <VALUE>\\fR\n"] {
        assert!(manual.contains(part), "no {part} in:\n{manual}");
    }
    assert!(!manual.contains("confine") && !manual.contains("${"), "{manual}");
}

#[tokio::test]
async fn systemd_is_told_when_the_service_is_ready() {
    let mut shell = Shell::new();
    let path = shell.path("notify");
    let systemd = UnixDatagram::bind(&path).unwrap();
    shell.env.insert("NOTIFY_SOCKET".into(), path.display().to_string());

    let mut service = shell.start(&["serve"]);
    let mut message = Vec::with_capacity(64);
    until("systemd is told", async || systemd.try_recv_buf(&mut message).is_ok()).await;
    assert_eq!(message, b"READY=1");
    assert!(shell.path("data/postgres/postmaster.pid").exists());
    service.signal(Signal::SIGTERM);
    service.ended().await.succeeded();
}
