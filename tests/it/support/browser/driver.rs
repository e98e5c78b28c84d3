//! One chromedriver on loopback. It and every browser that it starts end when it is dropped.

use std::process::Stdio;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::PATIENCE;

pub struct Driver {
    process: Child,
    pub url: String,
    /// Holds the profile and every other file that the browser makes.
    _files: TempDir,
}

impl Driver {
    /// It picks a port that is free for IPv6, and exits if that one is taken for IPv4.
    pub async fn start() -> Self {
        for _ in 0..3 {
            if let Some(driver) = Self::try_start().await {
                return driver;
            }
        }
        panic!("chromedriver ended before it listened");
    }

    async fn try_start() -> Option<Self> {
        let files = TempDir::new().unwrap();
        let process = Command::new("chromedriver")
            .arg("--port=0")
            .envs(["TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, files.path())))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .expect("chromedriver should be on PATH; scripts/test installs it");
        let mut driver = Self { process, url: String::new(), _files: files };
        let port = tokio::time::timeout(PATIENCE, driver.announced_port()).await;
        driver.url = format!("http://127.0.0.1:{}", port.expect("chromedriver should start")?);
        Some(driver)
    }

    async fn announced_port(&mut self) -> Option<u16> {
        let mut lines = BufReader::new(self.process.stdout.take().unwrap()).lines();
        while let Some(line) = lines.next_line().await.unwrap() {
            if let Some((_, port)) = line.split_once("started successfully on port ") {
                // A closed or full pipe would stop the driver.
                tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
                return Some(port.trim_end_matches('.').parse().unwrap());
            }
        }
        None
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        if let Some(group) = self.process.id().and_then(|id| i32::try_from(id).ok()) {
            killpg(Pid::from_raw(group), Signal::SIGKILL).ok();
        }
    }
}
