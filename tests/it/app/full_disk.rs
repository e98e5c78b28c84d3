//! Faults of the machine, made in namespaces of the test's own, which need no root.

use std::{
    fs::{self, File, Permissions},
    io::{self, Read},
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use nix::sys::signal::Signal;

use super::shell::Shell;

const FULL: &str = "is full";
const FREE: &str = "free some space";

/// A small disk and an empty network, on which `shell` runs as an ordinary user.
struct Machine {
    shell: Shell,
    /// Keeps the namespaces alive.
    holder: Child,
}

impl Machine {
    fn new() -> Self {
        let shell = Shell::new().with([("DATA_DIR", "disk/data"), ("BIND", "0.0.0.0:0")]);
        let mount = "mkdir disk && mount -t tmpfs -o size=80m none disk && echo && exec cat";
        let mut unshare = Command::new("unshare");
        unshare.args(["-rmn", "sh", "-c", mount]).current_dir(shell.path("."));
        let holder = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut machine = Self { shell, holder };
        let mounted = machine.holder.stdout.as_mut().unwrap().read_exact(&mut [0]);
        mounted.expect("this test needs user namespaces: see docs/contributing/testing.md");
        let ordinary = ["unshare", "--map-user=1", "--map-group=1"].map(String::from);
        machine.shell.wrapper = machine.entry().into_iter().chain(ordinary).collect();
        machine
    }

    fn entry(&self) -> Vec<String> {
        let words = format!("nsenter -t {} -U -m -n -w --preserve-credentials", self.holder.id());
        words.split(' ').map(String::from).collect()
    }

    fn as_root(&self, script: &str) {
        let entry = self.entry();
        let status = Command::new(&entry[0]).args(&entry[1..]).args(["sh", "-ec", script]).status();
        assert!(status.unwrap().success(), "{script}");
    }

    fn on_disk(&self, name: &str) -> PathBuf {
        format!("/proc/{}/cwd/disk/{name}", self.holder.id()).into()
    }

    fn leave_free(&self, mebibytes: u64) {
        let mut filler = File::create(self.on_disk("filler")).unwrap();
        let full = io::copy(&mut io::repeat(1), &mut filler).unwrap_err();
        assert_eq!(full.kind(), io::ErrorKind::StorageFull);
        filler.set_len(filler.metadata().unwrap().len().saturating_sub(mebibytes << 20)).unwrap();
    }

    async fn assert_stops(&self, cause: &str, fix: &str) {
        self.shell.run(&["serve"]).await.stopped_with(cause, fix);
        assert!(!self.on_disk("data/postgres/postmaster.pid").exists(), "Postgres has ended");
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.holder.kill().ok();
        self.holder.wait().ok();
    }
}

#[tokio::test]
async fn a_full_disk_stops_the_service_at_any_stage_and_freeing_it_is_enough() {
    let machine = Machine::new();
    let files = || fs::read_dir(machine.on_disk("data")).unwrap().count();
    machine.leave_free(0);
    machine.assert_stops(FULL, FREE).await;
    assert_eq!(files(), 0, "no empty key");
    machine.leave_free(20);
    machine.assert_stops(FULL, FREE).await;
    assert_eq!(files(), 2, "the keys, and no part of a cluster");

    machine.leave_free(80);
    let mut service = machine.shell.start(&["serve"]);
    service.logged("ready").await;
    machine.leave_free(8);
    let ended = service.ended().await.failed_with(FULL);
    assert!(ended.err.lines().last().unwrap().contains(FREE), "{ended:?}");
    // With a little room Postgres starts, and with none it does not.
    for mebibytes in [8, 0] {
        machine.leave_free(mebibytes);
        machine.assert_stops(FULL, FREE).await;
    }

    machine.leave_free(80);
    let mut service = machine.shell.start(&["serve"]);
    service.logged("ready").await;
    service.signal(Signal::SIGTERM);
    service.ended().await.succeeded();
}

#[tokio::test]
async fn what_the_machine_forbids_or_lacks_stops_the_service_with_one_line() {
    let mut machine = Machine::new();
    fs::set_permissions(machine.on_disk("."), Permissions::from_mode(0o555)).unwrap();
    machine.assert_stops("may not use disk/data", "run as its owner").await;
    machine.as_root("chmod 755 disk; mount -o remount,bind,ro disk");
    machine.assert_stops("read-only file system", "make it writable").await;

    machine.as_root(
        "mount -o remount,bind,rw disk
         for shelf in /usr/lib/postgresql /usr/pgsql-* /usr/lib64/pgsql; do
             if [ -d $shelf ]; then mount -t tmpfs none $shelf; fi
         done",
    );
    machine.shell.wrapper.extend(["env", "PATH=/nowhere"].map(String::from));
    machine.assert_stops("is not installed", "install its server").await;
    machine.shell.env.insert("BIND".into(), "0.0.0.0:80".into());
    machine.assert_stops("may not open that port", "from 1024 up").await;
}
