//! Whatever is stored can be found, read whole and chosen.

use super::{
    console::{go, signed_in, submit},
    *,
};
use crate::support::{ANN, BOB, browser::Screen, until};

const FILLER: &str = "with added as (
    insert into messages (person_id, thread_id, kind, address, body, untrusted, sent_at)
    select 1, 1, 'text', 'local:ann', 'filler', false, now()
    from generate_series(1, 20500) returning id) select count(*) from added";

#[tokio::test]
async fn common_words_signs_and_phone_numbers_are_found() {
    let world = World::start().await;
    let (api, mention) = (Api(&world), "my sister has 212.555.0101");
    world.model.script(two_steps);
    world.ann().ask("Are you there?").await;
    for text in ["therefore you care :-(", mention] {
        world.phone(BOB).ask(text).await;
    }
    let found = async |q: &str| api.each(&format!("/messages?kind=text&q={q}"), "body").await;
    assert_eq!(found("are+you+there").await, ["Are you there?"]);
    assert_eq!(found(":-(").await, ["therefore you care :-("]);
    for number in ["(212)+555-0101", "%2B1+212+555+0101", "0012125550101"] {
        assert_eq!(found(number).await, [mention, "Are you there?"], "{number}");
        assert_eq!(api.each(&format!("/people?q={number}"), "id").await, [1], "{number}");
    }

    let fact = "Jo is there on 212-555-0199";
    api.ok("POST /memory", json!({"person_id": 1, "text": fact})).await;
    for q in ["is+there", "(212)+555+0199"] {
        assert_eq!(api.each(&format!("/memory?q={q}"), "text").await, [fact], "{q}");
    }
    assert!(api.each("/memory?q=are+you", "text").await.is_empty());
}

#[tokio::test]
async fn a_search_for_common_words_goes_on_past_an_empty_page() {
    let world = in_real_time().await;
    let api = Api(&world);
    world.model.script(two_steps);
    world.ann().ask("Are you there?").await;
    world.count(FILLER).await;
    let first = api.get("/messages?q=are+you+there").await;
    assert_eq!(first["items"], json!([]));
    let rest = format!("/messages?q=are+you+there&cursor={}", first["next"].as_str().unwrap());
    assert_eq!(api.each(&rest, "body").await, ["Are you there?"]);
    assert_eq!(api.get(&rest).await["next"], Value::Null);

    let browser = signed_in(&world, Screen::Desktop).await;
    go(&browser, "conversations").await;
    browser.fill(".search input", "are you there\n").await;
    assert_eq!(browser.text(".entry[href*='message='] p").await, "Are you there?");
}

#[tokio::test]
async fn long_texts_are_shown_whole_and_a_lost_text_gives_its_reason_in_the_list() {
    let world = in_real_time().await;
    let (api, long) = (Api(&world), "water the ferns and ".repeat(12) + "the last word");
    api.ok("POST /people", json!({"address": ANN})).await;
    api.ok("POST /memory", json!({"person_id": 1, "text": long})).await;
    api.ok("POST /reminders", json!({"person_id": 1, "text": long, "schedule": "in 2 days"})).await;
    world.twilio.fail_next(1, 400);
    api.ok("POST /people/1/messages", json!({"text": "Gate code 12"})).await;
    world.settle().await;
    let parts = api.each("/messages?delivery=failed", "parts").await;

    for screen in [Screen::Desktop, Screen::Phone] {
        let browser = signed_in(&world, screen).await;
        browser.open(&world.url("/admin#/people/1")).await;
        browser.sees("the last word").await;
        let are_whole = "return [...document.querySelectorAll('td bdi')]
            .filter((it) => it.textContent.endsWith('the last word'))
            .map((it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight + 1)";
        assert_eq!(browser.run(are_whole).await, json!([true, true]), "{screen:?}");
        browser.open(&world.url("/admin#/conversations?delivery=failed")).await;
        assert_eq!(parts[0][0]["error"], browser.text(".entry .trouble").await);
    }
}

#[tokio::test]
async fn a_reminder_can_be_set_for_the_oldest_of_many_people() {
    let world = in_real_time().await;
    let api = Api(&world);
    api.ok("POST /people", json!({"address": ANN, "name": "Ann"})).await;
    let crowd = "with added as (
        insert into people (zone, created_at) select 'UTC', now() from generate_series(1, 250)
        returning id) select count(*) from added";
    world.count(crowd).await;
    let browser = signed_in(&world, Screen::Desktop).await;
    go(&browser, "reminders").await;
    browser.click(".heading .primary").await;
    browser.fill("dialog [type=search]", "(212) 555-0101").await;
    let offered = "return [...document.querySelector('[name=person_id]').options]
        .map((it) => it.value)";
    until("only Ann is offered", async || browser.run(offered).await == json!(["1"])).await;
    submit(&browser, &[("text", "stretch"), ("schedule", "in 2 days")]).await;
    browser.sees("Set for").await;
    assert_eq!(api.each("/reminders", "person_id").await, [1]);
}

#[tokio::test]
async fn a_host_a_chinese_word_and_a_name_without_its_accents_are_found() {
    let world = World::start().await;
    let (api, text) = (Api(&world), "jo@school.example wrote 我想吃饺子");
    world.model.script(two_steps);
    world.ann().ask(text).await;
    for q in ["school.example", "饺子", "wrote+饺子"] {
        assert_eq!(api.each(&format!("/messages?kind=text&q={q}"), "body").await, [text], "{q}");
    }
    assert!(api.each("/messages?q=school.test", "body").await.is_empty());

    api.ok("PATCH /people/1", json!({"name": "José Müller"})).await;
    for q in ["jose", "Müller", "muller+jos"] {
        assert_eq!(api.each(&format!("/people?q={q}"), "id").await, [1], "{q}");
    }
    assert!(api.each("/people?q=jose+smith", "id").await.is_empty());
}
