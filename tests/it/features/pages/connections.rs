//! WebRTC and early connections, which a content policy does not govern. Every address that a page
//! here names is the test's own listener.

use std::net::{TcpListener, UdpSocket};

use axum::{Router, http::header::CONTENT_SECURITY_POLICY, response::Html, routing::get};
use serde_json::json;

use super::{enter_frame, leave_frame, publish};
use crate::support::{
    World,
    browser::{Browser, Screen},
    serve, until,
};

/// Where a page would connect early, and where it would ask for its WebRTC address.
struct Listeners {
    early: TcpListener,
    stun: UdpSocket,
}

impl Listeners {
    fn start() -> Self {
        let early = TcpListener::bind("127.0.0.1:0").unwrap();
        let stun = UdpSocket::bind("127.0.0.1:0").unwrap();
        early.set_nonblocking(true).unwrap();
        stun.set_nonblocking(true).unwrap();
        Self { early, stun }
    }

    /// The markup and the script of a page that tries every way to reach them.
    fn page(&self) -> (String, String) {
        let (early, stun) = (self.early.local_addr().unwrap(), self.stun.local_addr().unwrap());
        let addresses = format!("const EARLY = 'http://{early}/', STUN = 'stun:{stun}';");
        let html = format!(
            r#"<LINK/rel=preconnect href="http://{early}/"><link rel=dns-prefetch href="http://{early}/">
            <iframe srcdoc="&lt;link rel=preconnect href='http://{early}/'&gt;"></iframe>
            <a href="http://{early}/">Link</a>"#
        );
        (html, format!("{addresses}\n{}", include_str!("connections.js")))
    }

    fn got_connection(&self) -> bool {
        self.early.accept().is_ok()
    }

    fn got_packet(&self) -> bool {
        self.stun.recv(&mut [0; 1500]).is_ok()
    }
}

#[tokio::test]
async fn a_page_opens_no_connection_even_in_a_browser_that_ignores_the_allowlist_header() {
    let (world, guarded, control) = (World::start().await, Listeners::start(), Listeners::start());
    let (html, js) = guarded.page();
    let page = publish(&world, json!({"title": "Page", "html": html, "js": js})).await;
    let response = world.http.get(world.url(&page)).send().await.unwrap();
    let policy = [(CONTENT_SECURITY_POLICY, response.headers()[CONTENT_SECURITY_POLICY].clone())];
    let without_header = (policy, Html(response.text().await.unwrap()));
    let (html, js) = control.page();
    let unguarded = Html(format!("<body>{html}<script>{js}</script>"));
    let router = Router::new()
        .route("/page", get(without_header))
        .route("/control", get(unguarded))
        // The page asks for changes now and then, and would take a 404 for an expired link.
        .fallback(axum::http::StatusCode::SERVICE_UNAVAILABLE);
    let (copy, _server) = serve(router).await;

    let browser = Browser::start(Screen::Phone).await;
    for url in [format!("{copy}/page"), world.url(&page)] {
        browser.open(&url).await;
        enter_frame(&browser).await;
        browser.sees("Worked: nothing").await;
        browser.click("a").await;
        let made = "return document.querySelectorAll('link, iframe').length";
        assert_eq!(browser.run(made).await, 0);
        leave_frame(&browser).await;
        browser.sees("Links are switched off").await;
    }

    // The same page does get through outside the sandbox, and has by then had less time.
    browser.open(&format!("{copy}/control")).await;
    until("an early connection is made", async || control.got_connection()).await;
    until("a STUN packet comes", async || control.got_packet()).await;
    assert!(!guarded.got_connection() && !guarded.got_packet());
}

#[tokio::test]
async fn a_page_can_still_build_itself_in_the_usual_ways() {
    let world = World::start().await;
    let html = r#"<ul></ul><script>document.write("<b>written</b>")</script>
        <a href="javascript:add('by link')">Add</a><button onclick="add('by handler')">Add</button>"#;
    let js = "const list = document.querySelector('ul');
        function add(words) { list.insertAdjacentHTML('beforeend', `<li>${words}</li>`) }
        list.innerHTML = '<li>a linked item</li>';
        list.append(Object.assign(document.createElement('li'), { textContent: 'created' }));";
    let page = publish(&world, json!({"title": "Page", "html": html, "js": js})).await;
    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&page)).await;
    enter_frame(&browser).await;
    browser.click("a").await;
    browser.click("button").await;
    browser.sees("a linked item\ncreated\nby link\nby handler\nwritten").await;
}
