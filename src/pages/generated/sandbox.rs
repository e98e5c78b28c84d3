//! Serves a generated page so that it can do nothing but show itself and save its state.
//!
//! The page runs in a frame with no origin, so it has no cookies and no way into the wrapper. Its
//! own policy forbids every request. The wrapper's policy allows no frame an address, which is
//! what stops the page from navigating itself.

use askama::Template;
use axum::response::{IntoResponse, Response};

use crate::{
    pages::{Document, document::BASE_STYLE},
    store::pages::Page,
};

const BRIDGE: &str = include_str!("bridge.js");
const TICKS: &str = include_str!("ticks.js");
/// What the wrapper and the frame have in common. Inline code is all that a page is made of.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; \
    style-src 'unsafe-inline'; img-src data: blob:; media-src data: blob:; font-src data:; \
    form-action 'none'; base-uri about:";
/// Closes what a policy leaves open, in the browsers that know it: WebRTC and early connections.
const OWN_CONNECTIONS_ONLY: (&str, &str) = ("connection-allowlist", "(response-origin)");

pub struct Sandbox(Document);

#[derive(Template)]
#[template(path = "pages/generated/wrapper.html")]
struct Wrapper<'a> {
    page: &'a Page,
    frame: String,
}

#[derive(Template)]
#[template(path = "pages/generated/frame.html")]
struct Frame<'a> {
    page: &'a Page,
    js: String,
}

impl Sandbox {
    pub fn around(page: &Page) -> askama::Result<Self> {
        let frame = Frame { page, js: script(page) }.render()?;
        let document = Document::new(&page.title, &Wrapper { page, frame })?
            .style(include_str!("wrapper.css"))
            .script(include_str!("wrapper.js"))
            .around_sandbox(format!("{POLICY}; connect-src 'self'; frame-ancestors 'none'"));
        Ok(Self(document))
    }
}

impl IntoResponse for Sandbox {
    fn into_response(self) -> Response {
        ([OWN_CONNECTIONS_ONLY], self.0).into_response()
    }
}

fn script(page: &Page) -> String {
    let saves_itself = ["saveState", "localStorage"].iter().any(|name| page.body.contains(name));
    if page.js.trim().is_empty() && (page.untrusted || !saves_itself) {
        return TICKS.to_owned();
    }
    page.js
        // Either of these in a string would end the element early, or keep it from ending.
        .replace("</script", "<\\/script")
        .replace("<!--", "\\x3C!--")
        // Models often expect a promise, whatever they are told.
        .replace("loadState().then(", "Promise.resolve(loadState()).then(")
}
