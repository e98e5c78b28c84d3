//! `scripts/run`, in a copy of the scripts beside a stand-in for cargo.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

/// Notes whether the build could see `.env`, and leaves a program that shows what it was given.
const CARGO: &str = r#"#!/bin/sh
while [ $# -gt 0 ]; do
    case $1 in --manifest-path) project=${2%/*} ;; --target-dir) target=$2 ;; esac
    shift
done
echo "compiling $(ls -A "$project" | xargs)"
cat
mkdir -p "$target/debug"
printf '#!/bin/sh\nprintf "[%%s]" "$@"; cat; exit 7\n' >"$target/debug/textaide"
chmod +x "$target/debug/textaide"
"#;

/// Runs a shell command from outside the project. Returns its exit code, output and errors.
fn sh(home: &Path, script: &str) -> (Option<i32>, String, String) {
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).current_dir(home).env_remove("CARGO_TARGET_DIR");
    shell.env("PATH", format!("{}:{}", home.display(), std::env::var("PATH").unwrap()));
    let output = shell.env("SOURCE", env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn it_builds_aside_and_hands_over_arguments_input_and_exit_code() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("stand-in"), CARGO).unwrap();
    let prepare =
        r#"install stand-in cargo && mkdir 'a clone' && cp -r "$SOURCE/scripts" 'a clone'"#;
    assert_eq!(sh(home.path(), prepare).0, Some(0));

    let (code, out, err) = sh(home.path(), "echo hi | 'a clone/scripts/run'");
    assert_eq!((code, out.as_str()), (Some(7), "[chat]hi\n"), "{err}");
    assert!(err.contains("Building Textaide"), "{err}");

    fs::write(home.path().join("a clone/.env"), "A = b c\n").unwrap();
    let (_, out, err) = sh(home.path(), "'a clone/scripts/run' when 'in 5 minutes'");
    assert_eq!(out, "[when][in 5 minutes]", "{err}");
    assert_eq!(err, "compiling .env.example .sqlx scripts\n");
}

#[test]
fn only_commands_that_use_postgres_install_it() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("stand-in"), CARGO).unwrap();
    let prepare = r#"install stand-in cargo && mkdir clone && cp -r "$SOURCE/scripts" clone &&
                     echo 'need_postgres() { echo installing >&2; }' >>clone/scripts/lib.sh"#;
    assert_eq!(sh(home.path(), prepare).0, Some(0));

    for (command, installs) in [("completions bash", false), ("when now", false), ("serve", true)] {
        let (code, _, err) = sh(home.path(), &format!("DATABASE_URL= clone/scripts/run {command}"));
        assert_eq!((code, err.contains("installing")), (Some(7), installs), "{command}: {err}");
    }
}
