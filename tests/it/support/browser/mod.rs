//! Headless Chromium with a fresh profile, able to reach loopback and nothing else.
//!
//! Elements are named by CSS selectors, and every step waits for its element.
//! Set `SCREENSHOT_DIR` to keep a picture, in each theme, of every page that a test reviews.

mod driver;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, SemaphorePermit};

use driver::Driver;

const PATIENCE: Duration = Duration::from_secs(60);
const TALLEST_PICTURE: u64 = 6000;
const POLL: Duration = Duration::from_millis(50);

/// Browsers are heavy, so tests take turns. Drop one before starting the next.
static TURNS: Semaphore = Semaphore::const_new(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Phone,
    Desktop,
}

pub struct Browser {
    /// For whatever the methods here do not cover.
    pub client: Client,
    screen: Screen,
    driver: Driver,
    _turn: SemaphorePermit<'static>,
}

impl Browser {
    pub async fn start(screen: Screen) -> Self {
        let turn = TURNS.acquire().await.unwrap();
        let driver = Driver::start().await;
        let mut arguments = vec![
            "--headless=new",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            // A frame in a process of its own ignores the emulated theme, and the driver can wait
            // for ever for it to load. What the frame may do is the same either way.
            // The others draw the unseen address bar, which is over half of the cost of starting.
            "--disable-features=IsolateSandboxedIframes,InitialWebUI,PreloadTopChromeWebUI,\
             WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIOmniboxPopup,WebUIReloadButton",
            "--disable-gpu",
            "--hide-scrollbars",
            // Caddy's authority is made anew for each test.
            "--ignore-certificate-errors",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        ];
        // Chromium refuses to start its process sandbox as root. Frame sandboxes are unaffected.
        if nix::unistd::geteuid().is_root() {
            arguments.push("--no-sandbox");
        }
        let options = [("goog:chromeOptions".to_owned(), json!({ "args": arguments }))];
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(options.into_iter().collect())
            .connect(&driver.url)
            .await
            .expect("Chromium should start");
        let browser = Self { client, screen, driver, _turn: turn };
        browser.resize(0).await;
        browser
    }

    pub async fn open(&self, url: &str) {
        self.client.goto(url).await.unwrap();
    }

    pub async fn find(&self, selector: &str) -> Element {
        let wait = self.client.wait().at_most(PATIENCE).every(POLL);
        match wait.for_element(Locator::Css(selector)).await {
            Ok(element) => element,
            Err(error) => panic!("no {selector} ({error}) in: {:?}", self.visible_text().await),
        }
    }

    pub async fn click(&self, selector: &str) {
        self.find(selector).await.click().await.unwrap();
    }

    /// Replaces what a field holds, by typing.
    pub async fn fill(&self, selector: &str, text: &str) {
        let field = self.find(selector).await;
        field.clear().await.unwrap();
        field.send_keys(text).await.unwrap();
    }

    pub async fn text(&self, selector: &str) -> String {
        self.find(selector).await.text().await.unwrap()
    }

    /// Waits until `words` are visible, through any page loads.
    pub async fn sees(&self, words: &str) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let text = self.visible_text().await;
            if text.contains(words) {
                return;
            }
            assert!(Instant::now() < deadline, "never saw {words:?} in: {text:?}");
            tokio::time::sleep(POLL).await;
        }
    }

    /// Runs the body of a function in the page. A promise that it returns is awaited.
    pub async fn run(&self, script: &str) -> Value {
        self.client.execute(script, Vec::new()).await.unwrap()
    }

    /// Asserts that the page fits the screen and that its controls have labels and take the
    /// keyboard, then photographs it if pictures are wanted.
    pub async fn review(&self, name: &str) {
        assert_eq!(self.run(include_str!("audit.js")).await, json!([]), "faults in {name}");
        let Some(folder) = std::env::var_os("SCREENSHOT_DIR").map(PathBuf::from) else { return };
        std::fs::create_dir_all(&folder).unwrap();
        let height = self.run("return document.documentElement.scrollHeight").await;
        self.resize(height.as_u64().unwrap().min(TALLEST_PICTURE)).await;
        for theme in [Theme::Dark, Theme::Light] {
            self.set_theme(theme).await;
            let picture = self.client.screenshot().await.unwrap();
            std::fs::write(folder.join(format!("{name}-{}.png", theme.name())), picture).unwrap();
        }
        self.resize(0).await;
    }

    pub async fn set_theme(&self, theme: Theme) {
        let features = json!([{ "name": "prefers-color-scheme", "value": theme.name() }]);
        self.devtools("Emulation.setEmulatedMedia", json!({ "features": features })).await;
    }

    async fn resize(&self, least_height: u64) {
        let (width, height) = match self.screen {
            Screen::Phone => (390, 844),
            Screen::Desktop => (1280, 800),
        };
        let metrics = json!({
            "width": width,
            "height": least_height.max(height),
            "deviceScaleFactor": 1,
            "mobile": self.screen == Screen::Phone,
        });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics).await;
    }

    /// Empty while one page is giving way to the next.
    async fn visible_text(&self) -> String {
        let text = self.client.execute("return document.body.innerText", Vec::new()).await;
        text.ok().and_then(|text| text.as_str().map(str::to_owned)).unwrap_or_default()
    }

    async fn devtools(&self, command: &str, parameters: Value) {
        let session = self.client.session_id().await.unwrap().unwrap();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        http.post(format!("{}/session/{session}/goog/cdp/execute", self.driver.url))
            .json(&json!({ "cmd": command, "params": parameters }))
            .send()
            .await
            .and_then(reqwest::Response::error_for_status)
            .unwrap();
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    fn name(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}
