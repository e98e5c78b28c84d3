//! `textaide serve` as a real process, which a test can kill or freeze.

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::Child,
    process::Command,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use super::{World, until};

pub struct Process {
    child: Child,
    log: PathBuf,
    pub url: String,
}

impl Process {
    pub(super) async fn serve(world: &World, binary: &Path) -> Self {
        let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let log = world.directory.path().join(format!("{}.log", address.port()));
        let file = File::create(&log).unwrap();
        let child = Command::new(binary)
            .arg("serve")
            .current_dir(world.directory.path())
            .env_clear()
            .envs(&world.settings)
            .env("BIND", address.to_string())
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .spawn()
            .unwrap();
        let mut process = Self { child, log, url: format!("http://{address}") };
        until("the process is ready", async || {
            assert_eq!(process.child.try_wait().unwrap(), None, "{}", process.log());
            let ready = world.http.get(format!("{}/ready", process.url)).send().await;
            ready.is_ok_and(|response| response.status() == 200)
        })
        .await;
        process
    }

    /// As `kill -9` does. Dropping it does the same.
    pub fn kill(self) {}

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id().try_into().unwrap()), signal).unwrap();
    }

    /// Waits for it to end by itself, and says whether it did so with success.
    pub async fn exits_cleanly(&mut self) -> bool {
        until("the process ends", async || self.child.try_wait().unwrap().is_some()).await;
        self.child.wait().unwrap().success()
    }

    /// The most memory that it has had at once, in bytes.
    pub fn peak_memory(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() << 10
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
