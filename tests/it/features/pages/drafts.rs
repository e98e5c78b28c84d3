//! What a model writes is published whole or not at all.

use serde_json::json;
use textaide::features::pages::Draft;

use super::{get, path};
use crate::support::{
    World,
    model::{Role, Say},
    scripts::hands_to,
};

fn is_published([html, css, js]: [&str; 3]) -> bool {
    Draft { title: "T", html, css, js }.check(false).is_ok()
}

#[test]
fn a_draft_that_stops_short_is_told_from_a_whole_one() {
    let whole = [
        ["<ul><li>a<li>b</ul><p>1 < 2", "a { color: red }", ""],
        ["<!doctype html><html><body><div>a</div></body></html>", "", "let a = b / c / d"],
        ["<script>if (a < b) x('<div>')</script>", "", r"s.replace(/[/'(]\//g, '') // it's {"],
        ["", "", "x = `a ${b.map((c) => `<li>${c}`)} }`; /* ( */ i++"],
        ["<script type=application/json>{</script>", "", "return_ = (a) => /\"/.test(a)"],
    ];
    let cut_off = [
        ["<div><p>Half a sent", "", ""],
        ["<p>a</p><input type=\"check", "", ""],
        ["<script>let a = 1", "", ""],
        ["<script>f(</script>", "", ""],
        ["a", "a { color: r", ""],
        ["a", "", "function f() { g()"],
        ["a", "", "let s = 'abc"],
        ["a", "", "let s = `a ${b"],
        ["a", "", "let total ="],
        [" ", "", ""],
    ];
    assert_eq!(whole.iter().find(|draft| !is_published(**draft)), None);
    assert_eq!(cut_off.iter().find(|draft| is_published(**draft)), None);
}

#[tokio::test]
async fn cut_off_or_oversize_output_gets_one_more_try_and_is_never_published() {
    let world = World::start().await;
    let page = |html: &str| Say::call("generate_ui", json!({"title": "Plan", "html": html}));
    let flawed =
        [page("<p>Seems whole</p>").cut_off(), page("<div>Half"), page(&"x".repeat(100_001))];
    for (published, flawed) in (0..).zip(flawed) {
        let always = flawed.clone();
        world.model.take_requests();
        world.model.script(hands_to("ui-agent", move |_| always.clone()));
        let reply = world.ann().ask("a page, please").await;
        assert!(reply.contains("cut off or unusable") && !reply.contains("/p/"), "{reply}");
        assert_eq!(world.model.requests_by(Role::Specialist).len(), 2);
        assert_eq!(world.count("select count(*) from pages").await, published);

        let mut turns = [flawed, page("<p>Mended</p>"), Say::text("Done.")].into_iter();
        world.model.script(hands_to("ui-agent", move |_| turns.next().unwrap()));
        let reply = world.ann().ask("a page, please").await;
        assert!(get(&world, &path(&reply)).await.1.contains("Mended"));
        assert_eq!(world.count("select count(*) from pages").await, published + 1);
    }
}
