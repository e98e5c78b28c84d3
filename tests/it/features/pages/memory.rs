//! The memory page.

use super::{HOSTILE, assert_inert, get, path, post};
use crate::support::{
    BOB, NO_MODEL, World,
    browser::{Browser, Screen},
};

#[tokio::test]
async fn facts_are_added_corrected_forgotten_and_searched() {
    let world = World::with(&NO_MODEL).await;
    let page = path(&world.ann().ask("/edit memory").await);
    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&page)).await;
    browser.review("memory-empty").await;
    for fact in ["My dentist is lee", "I am allergic to penicillin and to most nuts", "I like tea"]
    {
        browser.fill("#new-text", &format!("{fact}\n")).await;
        browser.sees(&format!("Remembered: {fact}")).await;
    }
    // A correction counts even if it is only of a capital.
    browser.fill("#fact-1 textarea", "My dentist is Lee").await;
    browser.review("memory").await;
    browser.click("#fact-1 [value=save]").await;
    browser.find("#fact-4").await;
    browser.click("#fact-3 [value=delete]").await;
    browser.sees("Forgotten: I like tea").await;
    assert_eq!(
        world.ann().ask("/memory").await,
        "- My dentist is Lee\n- I am allergic to penicillin and to most nuts"
    );

    browser.fill("#new-text", &format!("{HOSTILE}\n")).await;
    browser.find("#fact-5").await;
    assert_inert(&browser).await;
    let (_, found) = get(&world, &format!("{page}?q=dentist%00")).await;
    assert!(found.contains("is Lee") && !found.contains("penicillin"));

    let stale = [("intent", "save"), ("entry", "1"), ("text", "My dentist is Patel")];
    assert_eq!(post(&world, &page, &stale).await.0, 409);
    let bobs = path(&world.phone(BOB).ask("/edit memory").await);
    assert_eq!(post(&world, &bobs, &[("intent", "delete"), ("entry", "2")]).await.0, 409);
    assert_eq!(world.count("select count(*) from facts where not forgotten").await, 3);
}
