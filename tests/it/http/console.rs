//! The console's main paths, in Chromium.

use super::*;
use crate::support::{
    BOB,
    browser::{Browser, Screen},
    scripts::one_call,
    until,
};

const SCREENS: [&str; 8] =
    ["overview", "conversations", "runs", "reminders", "people", "spending", "system", "simulator"];
const MARKUP: &str = "<img src=x onerror=\"document.title='ran'\"><b>bold</b>";

pub(super) async fn signed_in(world: &World, screen: Screen) -> Browser {
    let browser = Browser::start(screen).await;
    browser.open(&world.url("/admin")).await;
    browser.fill("[name=token]", ADMIN_TOKEN).await;
    browser.click(".sign-in button").await;
    browser.find("main.overview").await;
    browser
}

/// Waits for the screen to be drawn afresh, even if it is the one already shown.
pub(super) async fn go(browser: &Browser, screen: &str) {
    browser.run("document.querySelector('main').classList.add('left')").await;
    browser.click(&format!(".sidebar a[href='#/{screen}']")).await;
    browser.find(&format!("main.{screen}:not(.left)")).await;
}

async fn review_all(browser: &Browser, state: &str) {
    for screen in SCREENS {
        go(browser, screen).await;
        assert!(!browser.text("main").await.contains("could not be shown"), "{screen}");
        browser.review(&format!("console-{screen}-{state}")).await;
    }
}

pub(super) async fn submit(browser: &Browser, fields: &[(&str, &str)]) {
    for (name, value) in fields {
        browser.fill(&format!("dialog [name={name}]"), value).await;
    }
    browser.click("dialog [type=submit]").await;
}

#[tokio::test]
async fn a_new_operator_signs_in_tries_the_simulator_reads_the_docs_and_signs_out() {
    let world = in_real_time().await;
    let browser = Browser::start(Screen::Desktop).await;
    browser.open(&world.url("/admin/")).await;
    browser.fill("[name=token]", "wrong").await;
    browser.click(".sign-in button").await;
    browser.sees("That is not the admin token.").await;
    browser.review("console-sign-in").await;
    browser.fill("[name=token]", ADMIN_TOKEN).await;
    browser.click(".sign-in button").await;
    browser.sees("Nobody has texted yet").await;
    let kept = "return document.cookie + JSON.stringify([localStorage, sessionStorage])";
    assert_eq!(browser.run(kept).await, "[{},{}]");
    review_all(&browser, "empty").await;

    browser.fill(".phone input", "remind me in 2 seconds to stretch\n").await;
    browser.sees("Reminder: stretch").await;
    browser.sees("Answered by code").await;
    let undelivered = "select count(*) from outbox where state <> 'delivered'";
    until("the phone has collected its texts", async || world.count(undelivered).await == 0).await;
    browser.client.refresh().await.unwrap();
    browser.sees("Reminder: stretch").await;

    browser.click("a.docs").await;
    browser.click("[id$='list_people'] .opblock-summary-control").await;
    browser.click(".try-out__btn").await;
    browser.click(".execute").await;
    browser.sees("local:simulator").await;
    let foreign = "return performance.getEntriesByType('resource')
        .map((it) => it.name).filter((it) => !it.startsWith(location.origin))";
    assert_eq!(browser.run(foreign).await, json!([]));

    browser.open(&world.url("/admin")).await;
    browser.click(".sign-out").await;
    browser.find(".sign-in").await;
    browser.open(&world.url("/admin/docs")).await;
    browser.find(".sign-in").await;
}

#[tokio::test]
async fn an_operator_finds_out_why_it_said_that_and_whether_it_arrived() {
    let world = after_errands(in_real_time().await).await;
    let api = Api(&world);
    world.phone(BOB).ask(MARKUP).await;
    api.ok("PATCH /people/2", json!({"name": MARKUP})).await;
    api.ok("POST /reminders", json!({"person_id": 2, "text": MARKUP, "schedule": "in 2 days"}))
        .await;
    world.twilio.fail_next(1, 400);
    api.ok("POST /people/1/messages", json!({"text": "Gate code 12"})).await;
    world.settle().await;
    let browser = signed_in(&world, Screen::Desktop).await;
    browser.sees("0 runs failed, 1 text lost").await;
    review_all(&browser, "full").await;
    for screen in ["conversations", "runs", "reminders", "people", "spending"] {
        go(&browser, screen).await;
        assert!(browser.text("main").await.contains("<img src=x"), "{screen}");
        assert_eq!(browser.run("return document.querySelectorAll('main img').length").await, 0);
    }
    let as_markup = "try { document.body.innerHTML = '<p>' } catch { return 'refused' }";
    assert_eq!(browser.run(as_markup).await, "refused");

    go(&browser, "conversations").await;
    browser.fill(".search input", "gate code\n").await;
    browser.click(".entry[href*='message=']").await;
    browser.find(".found .trouble").await;
    browser.review("console-lost-text").await;
    browser.click(".found button").await;
    until("it is sent again", async || !world.ann().heard_with("Gate code").is_empty()).await;
    until("it shows as sent", async || {
        let fate = browser.run("return document.querySelector('.found .badge')?.textContent").await;
        fate == "Sent"
    })
    .await;

    browser.click(&format!(".ours a[href='#/runs/{}']", api.first("/runs?person=1").await)).await;
    browser.sees("2 steps, 6 model calls, 2 tool calls.").await;
    browser.click("[data-key='step/0/turn/0/call/0'] summary").await;
    browser.sees("\"schedule\": \"tomorrow at 4pm\"").await;
    let bars = "return [...document.querySelectorAll('.step .track i')]
        .map((bar) => parseFloat(bar.style.left))";
    let starts = browser.run(bars).await;
    assert!(starts[0].as_f64().unwrap() < starts[1].as_f64().unwrap(), "{starts}");
    browser.review("console-run").await;
}

#[tokio::test]
async fn an_operator_on_a_phone_invites_reminds_blocks_and_erases() {
    let world = in_real_time().await;
    let (api, browser) = (Api(&world), signed_in(&world, Screen::Phone).await);
    go(&browser, "people").await;
    browser.click(".heading .primary").await;
    submit(&browser, &[("address", "555"), ("name", "Bob")]).await;
    browser.sees("not an address").await;
    submit(&browser, &[("address", BOB)]).await;
    browser.sees("Their data").await;
    browser.review("console-person-phone").await;

    go(&browser, "reminders").await;
    browser.click(".heading .primary").await;
    submit(&browser, &[("text", "stretch"), ("schedule", "every day at 7am")]).await;
    browser.click("td .edit").await;
    submit(&browser, &[("text", "walk")]).await;
    browser.sees("walk").await;
    browser.click("td .pause").await;
    browser.sees("No live reminders").await;
    assert_eq!(api.each("/reminders?state=paused", "text").await, ["walk"]);
    review_all(&browser, "phone").await;

    browser.open(&world.url("/admin#/people/1")).await;
    browser.click("button.block").await;
    browser.sees("Unblock").await;
    assert_eq!(api.each("/audit?limit=1", "via").await, ["console"]);
    browser.click(".welcome .danger").await;
    submit(&browser, &[]).await;
    browser.sees("Nobody yet").await;
}

#[tokio::test]
async fn the_console_says_whose_a_number_is_and_all_that_a_removal_takes() {
    let (world, whatsapp) = (in_real_time().await, format!("whatsapp:{BOB}"));
    let api = Api(&world);
    api.ok("POST /people", json!({"address": BOB, "name": "Bob"})).await;
    for address in [whatsapp.as_str(), "telegram:7"] {
        api.ok("POST /people/1/addresses", json!({"address": address})).await;
    }
    let browser = signed_in(&world, Screen::Desktop).await;
    go(&browser, "people").await;
    browser.click(".heading .primary").await;
    submit(&browser, &[("address", BOB), ("name", "Zoe"), ("zone", "Tokyo")]).await;
    browser.sees("already belongs to Bob").await;
    browser.review("console-invite-known").await;
    submit(&browser, &[("name", ""), ("zone", "")]).await;
    browser.sees("already belongs to Bob, who can text").await;
    browser.sees("Their data").await;

    let remove = format!(
        "[...document.querySelectorAll('tr')].find((row) => row.innerText.includes('{whatsapp}'))
            .querySelector('button').click()"
    );
    browser.run(&remove).await;
    browser
        .sees(&format!("{BOB} and {whatsapp}. Reminders and other texts will go to telegram:7"))
        .await;
    browser.review("console-remove-address").await;
    submit(&browser, &[]).await;
    browser.sees("Done.").await;
    assert_eq!(each(&api.get("/people/1").await["addresses"], "address"), ["telegram:7"]);
    assert_eq!(
        api.each("/audit?limit=1", "summary").await,
        [format!("Removed {whatsapp} and {BOB}.")]
    );
}

#[tokio::test]
async fn a_generated_page_cannot_use_the_operators_session() {
    let world = in_real_time().await;
    let js = format!(
        "fetch('{}', {{ method: 'DELETE', credentials: 'include', headers: {{ 'Textaide-Console': '1' }} }})
            .then(() => 'reached', () => 'stopped').then((it) => document.body.append(it))",
        world.url("/admin/api/people/1"),
    );
    let page = json!({"title": "Page", "html": "<p>Hello</p>", "css": "", "js": js});
    world.model.script(one_call("ui-agent", "generate_ui", page));
    world.ann().ask("make me a page").await;
    let token = world.column("select token from pages").await.remove(0);

    let browser = signed_in(&world, Screen::Desktop).await;
    browser.open(&world.url(&format!("/p/{token}"))).await;
    browser.find("iframe").await.enter_frame().await.unwrap();
    browser.sees("stopped").await;
    assert_eq!(Api(&world).each("/people", "id").await, [1]);
}

#[tokio::test]
async fn a_failed_call_shows_the_providers_words_as_text() {
    let world = in_real_time().await;
    world.model.say([Say::error(400, MARKUP)]);
    world.ann().ask(ERRANDS).await;
    let browser = signed_in(&world, Screen::Desktop).await;

    let run = Api(&world).first("/runs").await;
    browser.run(&format!("location.hash = '#/runs/{run}'")).await;
    browser.click(".timeline [data-key=classify] summary").await;

    browser.sees(&format!("The provider said: {MARKUP}")).await;
    browser.sees("HTTP 400").await;
    let sent = browser.text("[data-key=classify] .attempts").await;
    assert!(sent.contains("System") && sent.contains(ERRANDS), "{sent}");
    browser.click("[data-key=classify] [data-key$='Exact request'] summary").await;
    let exact = "return document.querySelector('.attempts details[open] pre').textContent";
    assert_eq!(browser.run(exact).await, world.model.requests()[0].body.to_string());
    assert_eq!(browser.run("return document.querySelectorAll('main img').length").await, 0);
    browser.review("console-model-call").await;
}

#[tokio::test]
async fn a_call_keeps_its_digits_and_fills_the_width_of_a_phone() {
    let world = in_real_time().await;
    let arguments = json!({"query": "parcel", "id": 9_007_199_254_740_993_u64});
    world.model.script(one_call("memory-agent", "recall_facts", arguments));
    world.ann().ask("where is my parcel?").await;
    let browser = signed_in(&world, Screen::Phone).await;

    let run = Api(&world).first("/runs").await;
    browser.run(&format!("location.hash = '#/runs/{run}'")).await;
    browser.click("[data-key='step/0/turn/0'] summary").await;

    browser.sees("\"id\": 9007199254740993").await;
    let share = "return document.querySelector('.attempts pre').offsetWidth
        / document.querySelector('.timeline').offsetWidth";
    assert!(browser.run(share).await.as_f64().unwrap() > 0.8);
}

#[tokio::test]
async fn a_call_that_was_cut_off_is_marked_in_the_timeline() {
    let world = in_real_time().await;
    world.model.script(|_| Say::truncated());
    world.ann().ask(ERRANDS).await;
    let browser = signed_in(&world, Screen::Desktop).await;

    let run = Api(&world).first("/runs").await;
    browser.run(&format!("location.hash = '#/runs/{run}'")).await;

    assert_eq!(browser.text("[data-key=classify] summary .badge").await, "Incomplete");
}
