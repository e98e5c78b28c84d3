//! Double clicks, outages and sessions that end while the console is open.

use super::{
    console::{go, signed_in, submit},
    *,
};
use crate::support::{
    ANN, BOB,
    browser::{Browser, Screen},
    until,
};

/// Clicks a button and, once the list is redrawn, whatever is then in its place. Gives the class
/// of what the second click hit, and whether that acted: a button is disabled while it does.
const DOUBLE_CLICK: &str = "
    const [first, screen] = [document.querySelector(selector), document.querySelector('main')];
    const { x, y, width, height } = first.getBoundingClientRect();
    const [clientX, clientY] = [x + width / 2, y + height / 2];
    const click = (target, detail) => target.dispatchEvent(
        new MouseEvent('click', { bubbles: true, cancelable: true, clientX, clientY, detail }));
    click(first, 1);
    return new Promise((resolve) => new MutationObserver((_, observer) => {
        if (screen.isConnected) return;
        observer.disconnect();
        const second = document.elementFromPoint(clientX, clientY);
        click(second, 2);
        resolve({ hit: second.className, acted: second.disabled });
    }).observe(document.body, { childList: true, subtree: true }));";

async fn with_ann() -> World {
    let world = in_real_time().await;
    Api(&world).ok("POST /people", json!({"address": ANN, "name": "Ann"})).await;
    world
}

async fn is_shown(browser: &Browser, words: &str) -> bool {
    browser.run("return document.body.textContent").await.as_str().unwrap().contains(words)
}

#[tokio::test]
async fn a_double_click_acts_on_one_reminder() {
    let world = with_ann().await;
    let api = Api(&world);
    api.ok("POST /people", json!({"address": BOB, "name": "Bob"})).await;
    for (person, days) in [(1, 2), (2, 3), (2, 4)] {
        let schedule = format!("in {days} days");
        let reminder = json!({"person_id": person, "text": "stretch", "schedule": schedule});
        api.ok("POST /reminders", reminder).await;
    }
    let browser = signed_in(&world, Screen::Desktop).await;
    go(&browser, "reminders").await;
    for verb in ["pause", "run"] {
        let second = browser.run(&format!("const selector = 'td .{verb}'; {DOUBLE_CLICK}")).await;
        assert_eq!(second, json!({"hit": format!("quiet {verb}"), "acted": false}));
    }
    world.settle().await;
    assert_eq!(api.each("/reminders?state=paused", "id").await, [1]);
    assert_eq!(world.phone(BOB).heard_with("stretch").len(), 1);
    let actions = ["reminder.run", "reminder.pause", "session.open"];
    assert_eq!(api.each("/audit?limit=3", "action").await, actions);
}

#[tokio::test]
async fn an_outage_is_said_on_a_screen_that_does_not_refresh_itself() {
    let mut world = with_ann().await;
    let browser = signed_in(&world, Screen::Desktop).await;
    go(&browser, "people").await;
    world.database.set_reachable(false).await;
    browser.sees("What you see may be out of date.").await;
    world.database.set_reachable(true).await;
    until("the banner goes", async || !is_shown(&browser, "out of date").await).await;
    world.stop().await;
    browser.sees("Textaide is not answering. What you see may be out of date.").await;
}

#[tokio::test]
async fn signing_out_clears_the_other_tabs() {
    let world = with_ann().await;
    let browser = signed_in(&world, Screen::Desktop).await;
    go(&browser, "people").await;
    assert!(is_shown(&browser, ANN).await);
    // With the timed check stalled, only the other tab's word can clear this one.
    browser.run("window.fetch = () => new Promise(() => {})").await;
    let first = browser.client.window().await.unwrap();
    let second = browser.client.new_window(true).await.unwrap().handle;
    browser.client.switch_to_window(second).await.unwrap();
    browser.open(&world.url("/admin")).await;
    browser.click(".sign-out").await;
    browser.find(".sign-in").await;

    browser.client.switch_to_window(first).await.unwrap();
    browser.find(".sign-in").await;
    assert!(!is_shown(&browser, ANN).await);
}

#[tokio::test]
async fn a_draft_outlasts_the_end_of_the_session() {
    let world = with_ann().await;
    let browser = signed_in(&world, Screen::Desktop).await;
    browser.open(&world.url("/admin#/conversations/1")).await;
    browser.click(".conversation header button").await;
    browser.fill("dialog [name=text]", "Gate code 12").await;
    let end = "return fetch('/admin/api/session',
        { method: 'DELETE', headers: { 'Textaide-Console': '1' } }).then((it) => it.status)";
    assert_eq!(browser.run(end).await, 204);
    browser.sees("You are signed out.").await;
    assert!(!is_shown(&browser, "Ann").await);

    browser.fill("[name=token]", ADMIN_TOKEN).await;
    browser.click(".sign-in button").await;
    browser.find("dialog[open]").await;
    submit(&browser, &[]).await;
    until("it is sent", async || world.ann().heard_with("Gate code 12").len() == 1).await;
}
