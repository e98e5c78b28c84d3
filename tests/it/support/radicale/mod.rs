//! A real CalDAV server on loopback, with one account that has one calendar.

pub mod hosted;

use std::{
    fs,
    net::TcpListener,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use reqwest::Method;
use tempfile::TempDir;
use textaide::{base::HostGuard, connectors::caldav::CalDav};
use url::Url;

pub const USER: &str = "ann@example.com";
pub const PASSWORD: &str = "radicale-app-password";
/// The calendar that the account starts with.
pub const HOME: &str = "home";

pub struct Radicale {
    pub url: Url,
    process: Child,
    folder: TempDir,
}

impl Radicale {
    pub async fn start() -> Self {
        // Radicale cannot choose a port, and another test may take ours before it starts.
        let mut failures = Vec::new();
        while failures.len() < 3 {
            let mut server = Self::spawn();
            match server.ready().await {
                Ok(()) => {
                    server.add_calendar(HOME, "Home", "VEVENT").await;
                    return server;
                }
                Err(log) => failures.push(log),
            }
        }
        panic!("radicale did not start:\n{}", failures.join("\n"));
    }

    fn spawn() -> Self {
        let folder = TempDir::new().unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        fs::write(folder.path().join("users"), format!("{USER}:{PASSWORD}\n")).unwrap();
        let process = Command::new("radicale")
            .args(["--config", "", "--server-hosts", &address, "--logging-level", "info"])
            .args(["--auth-type", "htpasswd", "--auth-htpasswd-encryption", "plain"])
            .args(["--auth-delay", "0", "--auth-htpasswd-filename", "users"])
            .args(["--storage-filesystem-folder", "data"])
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(fs::File::create(folder.path().join("log")).unwrap())
            .spawn()
            .expect("radicale is not installed; scripts/test installs it");
        Self { url: format!("http://{address}/").parse().unwrap(), process, folder }
    }

    /// Waits until the server listens, or returns its log.
    async fn ready(&mut self) -> Result<(), String> {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let log = fs::read_to_string(self.folder.path().join("log")).unwrap();
            if log.contains("server ready") {
                return Ok(());
            }
            if self.process.try_wait().unwrap().is_some() || Instant::now() > deadline {
                return Err(log);
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    }

    /// The product's client for the account.
    pub fn client(&self) -> CalDav {
        CalDav::new(HostGuard::new(true).unwrap(), self.url.clone(), USER, PASSWORD.into())
    }

    pub async fn add_calendar(&self, id: &str, name: &str, holds: &str) {
        let body = format!(
            r#"<c:mkcalendar xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><set><prop>
                 <displayname>{name}</displayname>
                 <c:supported-calendar-component-set><c:comp name="{holds}"/>
                 </c:supported-calendar-component-set>
               </prop></set></c:mkcalendar>"#
        );
        self.send("MKCALENDAR", &format!("{id}/"), body).await;
    }

    /// Stores a document as another app would.
    pub async fn put(&self, name: &str, document: &str) {
        self.put_in(HOME, name, document).await;
    }

    pub async fn put_in(&self, calendar: &str, name: &str, document: &str) {
        self.send("PUT", &format!("{calendar}/{name}.ics"), document.to_owned()).await;
    }

    /// Every document in the first calendar, unfolded, straight from the server's disk.
    pub fn documents(&self) -> Vec<String> {
        let calendar = self.folder.path().join("data/collection-root").join(USER).join(HOME);
        let paths = fs::read_dir(calendar).unwrap().map(|entry| entry.unwrap().path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.extension() == Some("ics".as_ref())).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap().replace("\r\n ", "")).collect()
    }

    pub fn stop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }

    async fn send(&self, method: &str, path: &str, body: String) {
        let url = format!("{}{USER}/{path}", self.url).parse().unwrap();
        let request = HostGuard::new(true).unwrap().request(method.parse::<Method>().unwrap(), url);
        let response = request.unwrap().basic_auth(USER, Some(PASSWORD)).body(body).send().await;
        response.unwrap().error_for_status().unwrap();
    }
}

impl Drop for Radicale {
    fn drop(&mut self) {
        self.stop();
    }
}
