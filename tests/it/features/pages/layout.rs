//! The layout that every trusted page shares.

use askama::Template;
use axum::{Router, routing::get};
use serde_json::json;
use textaide::{base::Locale, http::page::Document};

use crate::support::{
    browser::{Browser, Screen, Theme},
    serve,
};

#[derive(Template)]
#[template(ext = "html", source = "<h1>Hello</h1><script>document.title = 'stray'</script>")]
struct Body;

#[tokio::test]
async fn a_trusted_page_follows_the_theme_and_runs_only_its_own_script() {
    let page = async || {
        Document::in_locale(&Locale::default(), "A <b>", &Body)
            .unwrap()
            .script("document.body.append('ran')")
    };
    let (url, _server) = serve(Router::new().route("/", get(page))).await;

    let browser = Browser::start(Screen::Phone).await;
    browser.open(&url).await;
    browser.sees("ran").await;
    assert_eq!(browser.run("return [document.title, innerWidth]").await, json!(["A <b>", 390]));
    browser.review("layout").await;

    let background = "return getComputedStyle(document.documentElement).backgroundColor";
    browser.set_theme(Theme::Light).await;
    assert_eq!(browser.run(background).await, "rgb(246, 245, 241)");
    browser.set_theme(Theme::Dark).await;
    assert_eq!(browser.run(background).await, "rgb(18, 22, 21)");
}
