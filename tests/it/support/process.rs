//! `textaide serve` as a real process, which a test can kill or freeze.

use std::{
    ffi::OsString,
    fs::File,
    path::{Path, PathBuf},
    process::Child,
    process::Command,
    sync::atomic::{AtomicU32, Ordering},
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

/// Below the ports that the system gives to other sockets, one of which could otherwise take it
/// before the process listens.
pub(super) fn free_address() -> std::net::SocketAddr {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    loop {
        let offset = std::process::id() % 100 * 100 + TRIED.fetch_add(1, Ordering::Relaxed);
        let address: std::net::SocketAddr =
            ([127, 0, 0, 1], 10_000 + (offset % 10_000) as u16).into();
        if std::net::TcpListener::bind(address).is_ok() {
            return address;
        }
    }
}

/// The setting by which `scripts/test` saves each HTTP client from reading the system's certificates.
pub fn few_certificates() -> Option<(&'static str, OsString)> {
    std::env::var_os("SSL_CERT_FILE").map(|file| ("SSL_CERT_FILE", file))
}

impl Process {
    pub(super) async fn serve(world: &World, binary: &Path) -> Self {
        let address = free_address();
        let log = world.directory.path().join(format!("{}.log", address.port()));
        let file = File::create(&log).unwrap();
        let child = Command::new(binary)
            .arg("serve")
            .current_dir(world.directory.path())
            .env_clear()
            .envs(few_certificates())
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
