//! Lists with checkboxes.

use serde_json::json;

use crate::features::pages::{HOSTILE, assert_inert, path, post};
use crate::support::{
    World,
    browser::{Browser, Screen},
    scripts::one_call,
};

async fn with_groceries() -> (World, String) {
    let world = World::start().await;
    let items = json!({"list": "groceries", "items": ["milk", "eggs", "rye bread", "lemons"]});
    world.model.script(one_call("memory-agent", "add_to_list", items));
    world.ann().ask("I need a few things from the shop").await;
    let page = path(&world.ann().ask("/edit lists").await);
    (world, page)
}

#[tokio::test]
async fn an_item_ticked_on_the_page_shows_in_chat() {
    let (world, page) = with_groceries().await;
    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&page)).await;
    // Two ticks faster than the server can answer, then one taken back by keyboard.
    browser.run("for (const n of [1, 2]) document.querySelector(`#item-${n} label`).click()").await;
    browser.sees("Clear 2 ticked").await;
    browser.find("#item-2 [type=checkbox]").await.send_keys(" ").await.unwrap();
    browser.sees("Clear 1 ticked").await;
    assert_eq!(browser.run("return document.activeElement.form.id").await, "item-2");
    browser.click("#item-4 [value=delete]").await;
    browser.sees("Removed: lemons").await;
    browser.fill("#new-list", "Packing").await;
    browser.fill("#new-text", "passport\n").await;
    browser.sees("Added to Packing").await;
    browser.review("lists").await;

    world.model.script(one_call("memory-agent", "show_list", json!({"list": "groceries"})));
    let reply = world.ann().ask("how is the shopping going?").await;
    assert_eq!(reply, "Left on groceries: eggs, rye bread\nTicked: milk");
    world.model.script(one_call("ui-agent", "read_page_state", json!({})));
    world.ann().ask("what did I tick?").await;
    assert!(world.model.requests().pop().unwrap().mentions("milk (groceries, ticked)"));

    browser.fill("#add-to-2 [name=text]", &format!("{HOSTILE}\n")).await;
    assert_eq!(browser.text("#item-6 span").await, HOSTILE);
    assert_inert(&browser).await;
    browser.click("#clear-1 button").await;
    browser.sees("Removed: milk").await;

    world.ann().ask("/pages revoke").await;
    browser.sees("This link has expired").await;
    assert_eq!(
        post(&world, &page, &[("intent", "save"), ("entry", "2"), ("ticked", "true")]).await.0,
        404
    );
    browser.client.refresh().await.unwrap();
    browser.review("expired").await;
    assert_eq!(world.count("select count(*) from list_items where state = 'ticked'").await, 0);
}

#[tokio::test]
async fn a_stale_form_neither_unticks_nor_clears_what_it_has_not_seen() {
    let (world, page) = with_groceries().await;
    let tick = async |entry, seen, ticked| {
        let form = [("intent", "save"), ("entry", entry), ("seen", seen), ("ticked", ticked)];
        post(&world, &page, &form).await.0
    };
    assert_eq!([tick("1", "1.1", "true").await, tick("2", "2.1", "true").await], [200, 200]);
    assert_eq!(tick("1", "1.1", "false").await, 409);
    let clear = [("intent", "clear_ticked"), ("entry", "1"), ("seen", "1.2")];
    assert_eq!(post(&world, &page, &clear).await.0, 409);
    assert_eq!(world.count("select count(*) from list_items where state = 'ticked'").await, 2);
}
