//! What a generated page cannot do.

use std::{io::ErrorKind, net::TcpListener};

use serde_json::{Value, json};

use super::{HOSTILE, assert_inert, enter_frame, leave_frame, path, publish};
use crate::support::{
    World,
    browser::{Browser, Screen},
    model::Say,
    scripts::hands_to,
    until,
};

/// A second server on loopback. Even a connection that carries no request counts as reaching it.
struct Outside(TcpListener);

impl Outside {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn url(&self) -> String {
        format!("http://{}/", self.0.local_addr().unwrap())
    }

    fn was_reached(&self) -> bool {
        !self.0.accept().is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }
}

#[tokio::test]
async fn a_generated_page_reaches_nothing_and_never_learns_its_link() {
    let (world, outside) = (World::start().await, Outside::start());
    let url = outside.url();
    let html = format!(
        r#"<button id="all" onclick="tryAll()">Try</button> <a href="{url}" target="_blank">Link</a>
        <form action="{url}"><button id="send">Send</button></form>
        <button id="post" onclick="document.forms[0].submit()">Post</button>
        <button id="leave" onclick="location = OUTSIDE">Leave</button>
        <button id="refresh" onclick="add('meta', {{ httpEquiv: 'refresh', content: '0;url={url}' }})">Refresh</button>"#
    );
    let js = format!("const OUTSIDE = '{url}';\n{}", include_str!("escape.js"));
    let css = format!("@import url({url});");
    let page = publish(&world, json!({"title": HOSTILE, "html": html, "css": css, "js": js})).await;

    let browser = Browser::start(Screen::Phone).await;
    for way_out in ["#leave", "#refresh", "#post"] {
        browser.open(&world.url(&page)).await;
        assert_inert(&browser).await;
        enter_frame(&browser).await;
        browser.click(way_out).await;
        leave_frame(&browser).await;
        browser.sees("This page tried to leave, and was stopped.").await;
        assert!(!outside.was_reached(), "by {way_out}");
    }
    browser.click("#notice button").await;
    enter_frame(&browser).await;
    for control in ["a", "#send", "#all"] {
        browser.click(control).await;
    }
    leave_frame(&browser).await;
    browser.sees("Saved").await;
    let seen: Value = world.column("select state from pages").await[0].parse().unwrap();
    assert_eq!(
        seen,
        json!({
            "tried": 15, "wrapper": "denied", "cookies": "denied", "storage": "denied",
            "origin": "null", "addresses": ["about:srcdoc", "about:srcdoc", ""],
        })
    );
    assert_eq!(browser.client.windows().await.unwrap().len(), 1);
    assert_eq!(browser.client.current_url().await.unwrap().as_str(), world.url(&page));
    browser.open(&world.url("/health")).await;
    assert!(!outside.was_reached());

    // The same browser does reach it from outside the sandbox.
    browser.run(&format!("fetch('{url}', {{ mode: 'no-cors' }})")).await;
    until("the second server is reached", async || outside.was_reached()).await;
}

#[tokio::test]
async fn a_page_made_from_untrusted_text_keeps_its_words_and_none_of_its_code() {
    let world = World::start().await;
    world.ann().ask("remind me at 5pm to pack for the school trip").await;
    sqlx::query("update reminders set untrusted = true").execute(world.pool()).await.unwrap();
    let html = r#"<h1 onclick="planted()">School trip</h1><p style="color: planted">Bring &lt;b&gt;these:
        <a href="/planted">details</a></p><img src="planted" onerror="planted()">
        <ul><li><input type="checkbox" onchange="planted()"> Raincoat<li><input type="checkbox"> Packed lunch</ul>
        <table><tr><th>Leaves<td>8:15 AM<tr><th>Back<td>4:00 PM</table><script>planted()</script>"#;
    let page =
        json!({"title": "School trip", "html": html, "css": ".planted {}", "js": "planted()"});
    let mut update = page.clone();
    world.model.script(hands_to("ui-agent", move |seen| match seen.tool_results().len() {
        0 if seen.has_tool("read_withheld") => {
            Say::call("read_withheld", json!({"kind": "reminder", "id": 1}))
        }
        1 => Say::call("generate_ui", page.clone()),
        _ => Say::text("Done."),
    }));
    world.ann().ask("show my reminders").await;
    let page = path(&world.ann().ask("turn that into a checklist").await);
    let planted = "select count(*) from pages where not untrusted or body || css || js ~ 'planted'";
    assert_eq!(world.count(planted).await, 0);

    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&page)).await;
    enter_frame(&browser).await;
    browser.sees("Bring <b>these: details").await;
    browser.click("input").await;
    leave_frame(&browser).await;
    browser.sees("Saved").await;
    browser.review("generated-untrusted").await;

    // Not even a trusted step can give it a script later, and its state carries the mark.
    update["page_id"] = 1.into();
    assert_eq!(publish(&world, update).await, page);
    assert_eq!(world.count(planted).await, 0);
    world.model.script(hands_to("ui-agent", |seen| match seen.tool_results().pop() {
        None => Say::call("read_page_state", json!({})),
        Some(read) if read.content.contains(r#""ticked":["Raincoat"]"#) => {
            Say::text("The raincoat, says https://example.com/x")
        }
        Some(_) => Say::text("Nothing."),
    }));
    assert!(world.ann().ask("what did I tick?").await.contains("example[.]com"));
}
