//! Long answers become a short text and a link.

use serde_json::json;

use super::{HOSTILE, assert_inert, get, path, post};
use crate::support::{
    World,
    browser::{Browser, Screen},
    model::Say,
    scripts::hands_to,
};

const PUBLIC: [(&str, &str); 1] = [("PUBLIC_URL", "https://aide.example")];

fn long_answer() -> String {
    let day = |n| {
        format!(
            "## Day {n}\nStart early, before the trams fill up, and keep the steep streets for \
             the cool of the evening.\n\n- **Morning:** the old town on foot, with a stop for \
             pastries\n- **Afternoon:** a museum, or the ferry across the river\n\n"
        )
    };
    format!(
        "Lisbon suits a slow week. Stay near the river and walk.\n\n{}\
         | Item | Cost |\n|---|---|\n| Travel card | 2*3*4 euros |\n| Castle | 15 euros |\n\n\
         See [the timetable](https://example.com/trams), not [this](javascript:alert(1)).\n\n{HOSTILE}",
        (1..=7).map(day).collect::<String>()
    )
}

#[tokio::test]
async fn a_long_answer_is_one_short_text_and_a_readable_page() {
    let world = World::with(&PUBLIC).await;
    world.model.script(|_| Say::chat(&long_answer()));
    let reply = world.ann().ask("How should I spend a week in Lisbon?").await;
    assert!(reply.starts_with("Lisbon suits a slow week.") && reply.len() < 400, "{reply}");
    assert!(reply.contains("Read it all: https://aide.example/p/"));
    assert_eq!(world.ann().heard_with("Lisbon").len(), 1);
    let kept = "select count(*) from messages where kind = 'answer' and body ~ 'Day 7'";
    assert_eq!(world.count(kept).await, 1, "the history holds all of it");

    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&path(&reply))).await;
    browser.sees("2*3*4 euros").await;
    browser.sees("<script>").await;
    assert_inert(&browser).await;
    let links = browser.run("return [...document.links].map((link) => link.href)").await;
    assert_eq!(links, json!(["https://example.com/trams"]));
    browser.review("answer").await;

    world.model.script(|_| Say::chat("Short."));
    assert_eq!(world.ann().ask("and in brief?").await, "Short.");
}

#[tokio::test]
async fn receipts_and_questions_stay_in_the_text() {
    let world = World::with(&PUBLIC).await;
    world.model.script(hands_to("scheduler-agent", |seen| match seen.tool_results().len() {
        0 => Say::call("create_scheduled_job", json!({"schedule": "5pm", "text": "book it"})),
        _ => Say::text(long_answer()),
    }));
    let reply = world.ann().ask("a week in Lisbon, and a nudge to book it").await;
    assert!(reply.contains("/p/") && reply.contains("Mon 8 Mar, 5:00 PM: book it"), "{reply}");

    world.ann().ask("/safe on").await;
    let reply = world.ann().ask("the same again").await;
    assert!(reply.contains("/p/") && reply.contains("Reply OK "), "{reply}");
    assert!(!get(&world, &path(&reply)).await.1.contains("Reply OK "));
}

#[tokio::test]
async fn a_long_list_stays_word_for_word_and_an_untrusted_one_has_no_links() {
    let world = World::with(&PUBLIC).await;
    let text =
        format!("pay **now** at [the bank](https://example.com/x) {}", "or else ".repeat(100));
    let editor = path(&world.ann().ask("/edit").await);
    for when in ["4pm", "5pm"] {
        post(&world, &editor, &[("intent", "add"), ("text", &text), ("when", when)]).await;
    }
    let page = get(&world, &path(&world.ann().ask("show my reminders").await)).await.1;
    assert_eq!(page.matches(r#"pay **now** at [the bank](<a href="https://example.com/x">https://example.com/x</a>)"#).count(), 2);

    sqlx::query("update reminders set untrusted = true").execute(world.pool()).await.unwrap();
    let page = get(&world, &path(&world.ann().ask("show my reminders").await)).await.1;
    assert!(page.contains("example[.]com") && !page.contains("<a "), "{page}");
}

#[tokio::test]
async fn without_a_public_address_a_long_answer_is_sent_in_parts() {
    let world = World::start().await;
    world.model.script(|_| Say::chat(&long_answer()));
    world.ann().ask("How should I spend a week in Lisbon?").await;
    assert_eq!(world.ann().heard_with("Day 7").len(), 1);
    assert_eq!(world.count("select count(*) from pages").await, 0);
}

#[tokio::test]
async fn addresses_tables_and_tasks_read_well_on_a_phone_and_an_expired_answer_comes_back() {
    let world = World::with(&PUBLIC).await;
    let answer = format!(
        "Book at https://example.com/a_b?c=1, www.example.org or desk@example.net, not notes.txt.\n\n\
         - [ ] passport\n- [x] tickets\n\n\
         | Hotel | District | Price | Breakfast | Cancellation | Distance |\n|-|-|-|-|-|-|\n\
         | Alfama Guesthouse | Alfama | 120 euros | Included | Free until Friday | 400 metres |\n\n{}",
        long_answer()
    );
    world.model.script(move |_| Say::chat(&answer));
    let first = path(&world.ann().ask("Where should I stay?").await);
    world.advance(chrono::TimeDelta::days(31)).await;
    let (status, expired) = get(&world, &first).await;
    assert!(status == 404 && expired.contains("/pages"));
    let listed = world.ann().ask("/pages").await;
    let again = path(listed.split_once("Where should I stay?").expect(&listed).1);

    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&again)).await;
    let links =
        browser.run("return [...document.links].slice(0, 4).map((link) => link.href)").await;
    let wanted = [
        "https://example.com/a_b?c=1",
        "https://www.example.org/",
        "mailto:desk@example.net",
        "https://example.com/trams",
    ];
    assert_eq!(links, json!(wanted));
    browser.sees("\u{2610} passport").await;
    browser.sees("Distance\n400 metres").await;
    let hidden = "return [...document.querySelectorAll('.scroll')].some((it) => it.scrollWidth > it.clientWidth)";
    assert_eq!(browser.run(hidden).await, false);
    browser.review("answer-wide").await;
}
