//! Generated pages, live pages and their links.

mod agenda;
mod answers;
mod connections;
mod drafts;
mod editor;
mod generated;
mod layout;
mod links;
mod losing_nothing;
mod memory;
mod sandbox;

use serde_json::Value;

use crate::support::{World, browser::Browser, scripts::one_call};

/// Runs if anything ever treats it as markup.
pub const HOSTILE: &str = r#"</textarea>"><img src=x onerror="document.title='ran'"><script>document.title='ran'</script>"#;

/// The path of the first link in a text.
pub fn path(text: &str) -> String {
    let start = text.find("/p/").unwrap_or_else(|| panic!("no link in {text:?}"));
    text[start..].split_whitespace().next().unwrap().to_owned()
}

/// Has the UI agent publish a page for Ann, and returns the page's path.
pub async fn publish(world: &World, page: Value) -> String {
    world.model.script(one_call("ui-agent", "generate_ui", page));
    path(&world.ann().ask("a page, please").await)
}

pub async fn get(world: &World, path: &str) -> (u16, String) {
    read(world.http.get(world.url(path))).await
}

pub async fn post(world: &World, path: &str, form: &[(&str, &str)]) -> (u16, String) {
    read(world.http.post(world.url(path)).form(form)).await
}

pub async fn read(request: reqwest::RequestBuilder) -> (u16, String) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

/// Asserts that [`HOSTILE`] has made no element and run no script.
pub async fn assert_inert(browser: &Browser) {
    let signs = "return document.title == 'ran' || !!document.querySelector('img, main script')";
    assert_eq!(browser.run(signs).await, false);
}

/// Moves from the wrapper into the generated page.
pub async fn enter_frame(browser: &Browser) {
    browser.find("iframe").await.enter_frame().await.unwrap();
}

pub async fn leave_frame(browser: &Browser) {
    browser.client.enter_parent_frame().await.unwrap();
}
