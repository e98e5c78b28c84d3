//! Caddy with the shipped `Caddyfile`. It listens on loopback alone and is its own authority.

use std::{
    fs::File,
    net::{IpAddr, SocketAddr},
    process::{Child, Command},
};

use reqwest::{Certificate, Client};
use tempfile::TempDir;

use super::{World, process::free_address, until};

const OPTIONS: &str = "default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects";
const AUTHORITY: &str = ".local/share/caddy/pki/authorities/local/root.crt";
/// Chromium refuses to connect to it.
const BLOCKED_PORT: u16 = 10080;

pub struct Caddy {
    child: Child,
    address: SocketAddr,
    home: TempDir,
    pub url: String,
}

impl Caddy {
    /// Starts a world whose `PUBLIC_URL` is this Caddy, and whose client trusts it.
    pub async fn with_world(settings: &[(&str, &str)]) -> (Self, World) {
        let address = std::iter::repeat_with(free_address).find(|it| it.port() != BLOCKED_PORT);
        let (address, home) = (address.unwrap(), TempDir::new().unwrap());
        let url = format!("https://localhost:{}", address.port());
        let mut settings = settings.to_vec();
        settings.push(("PUBLIC_URL", url.as_str()));
        let mut world = World::with(&settings).await;
        let child = Command::new("caddy")
            .args(["run", "--config", concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/Caddyfile")])
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", home.path())
            .env("PUBLIC_URL", &url)
            .env("TEXTAIDE_UPSTREAM", world.url("").trim_start_matches("http://"))
            .env("CADDY_OPTIONS", OPTIONS)
            .stderr(File::create(home.path().join("log")).unwrap())
            .spawn()
            .expect("caddy should be installed, as scripts/test does");
        let mut caddy = Self { child, address, home, url };
        until("Caddy has its certificate", async || {
            assert_eq!(caddy.child.try_wait().unwrap(), None, "{}", caddy.log());
            caddy.log().contains("certificate obtained")
        })
        .await;
        world.http = caddy.client_at("127.0.0.1");
        let health = format!("{}/health", caddy.url);
        until("Caddy answers", async || world.http.get(&health).send().await.is_ok()).await;
        (caddy, world)
    }

    /// A client that connects from one of the loopback addresses.
    pub fn client_at(&self, source: &str) -> Client {
        let authority = std::fs::read(self.home.path().join(AUTHORITY)).unwrap();
        Client::builder()
            .no_proxy()
            .tls_certs_only([Certificate::from_pem(&authority).unwrap()])
            .resolve("localhost", self.address)
            .local_address(source.parse::<IpAddr>().unwrap())
            .build()
            .unwrap()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.home.path().join("log")).unwrap()
    }
}

impl Drop for Caddy {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
