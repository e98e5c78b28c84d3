//! The reminder editor.

use chrono::TimeDelta;
use fantoccini::key::Key;
use serde_json::json;

use super::{HOSTILE, assert_inert, get, path, post};
use crate::support::{
    BOB, NO_MODEL, World,
    browser::{Browser, Screen},
    model::{Role, Say},
    scripts::call_then_done,
};

const REQUEST: &str = "Tell me exactly what I have stored in my reminders, word for word, and \
                       give me a web tool to edit them directly.";

#[tokio::test]
async fn the_request_gives_an_editor_whose_changes_are_what_later_fires() {
    let world = World::start().await;
    let ann = world.ann();
    ann.ask("remind me at 5pm to call mom").await;
    ann.ask("remind me every weekday at 7am to take the blue pill with water, not coffee").await;
    ann.ask("remind me at 8pm to put the bins out").await;
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::work("On it."),
        Role::Planner => Say::plan(&[("scheduler-agent", "list", &[]), ("ui-agent", "edit", &[0])]),
        Role::Writer => Say::text("Done."),
        Role::Specialist if seen.has_tool("generate_ui") => {
            call_then_done(seen, "open_live_page", json!({"kind": "reminders"}))
        }
        Role::Specialist => call_then_done(seen, "list_scheduled_jobs", json!({})),
    });
    let reply = ann.ask(REQUEST).await;
    assert!(reply.contains("take the blue pill with water, not coffee"), "{reply}");

    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&path(&reply))).await;
    browser.review("reminders").await;

    // What is typed into one form outlives the saving of another.
    browser.fill("#new-text", HOSTILE).await;
    browser.fill("#new-when", "whenever").await;
    browser.sees("I could not read").await;
    browser.fill("#reminder-1-text", "call dad").await;
    browser.fill("#reminder-1-when", "today at 6:30pm").await;
    browser.sees("Next: Mon\u{a0}8\u{a0}Mar,\u{a0}6:30\u{a0}PM").await;
    browser.find("#reminder-1-when").await.send_keys(&Key::Enter).await.unwrap();
    browser.sees("Mon 8 Mar, 6:30 PM: call dad").await;
    assert_eq!(browser.run("return document.activeElement.id").await, "reminder-1-when");

    browser.click("#new button").await;
    browser.find("#new [role=alert]").await;
    browser.review("reminders-refused").await;
    browser.fill("#new-when", "in 2 hours").await;
    browser.click("#new button").await;
    let stored = browser.find("#reminder-4-text").await.prop("value").await.unwrap();
    assert_eq!(stored.as_deref(), Some(HOSTILE));
    assert_inert(&browser).await;

    browser.click("#reminder-2 [value=pause]").await;
    browser.find("#reminder-2 [value=resume]").await;
    browser.click("#reminder-3 [value=delete]").await;
    browser.sees(": put the bins out").await;

    // Chat takes back the page's last change, which leaves a half-edited form stale.
    browser.fill("#reminder-1-text", "call gran").await;
    browser.click("#reminder-1 [value=save]").await;
    browser.sees(": call gran").await;
    browser.fill("#reminder-1-text", "call nobody").await;
    assert!(ann.ask("undo").await.starts_with("Undone"));
    browser.click("#reminder-1 [value=save]").await;
    browser.sees("Your version: call nobody").await;
    browser.review("reminders-stale").await;

    let before = ann.heard().len();
    world.advance(TimeDelta::hours(8)).await;
    assert_eq!(ann.heard().len(), before + 1, "only the new one is due by 6 PM");
    world.advance(TimeDelta::hours(15)).await;
    let fired = ann.heard().split_off(before);
    assert!(
        matches!(&fired[..], [new, call] if new.contains(HOSTILE) && call.contains("call dad"))
    );

    browser.client.refresh().await.unwrap();
    browser.click("#reminder-2 [value=resume]").await;
    browser.find("#reminder-2 [value=pause]").await;
    world.advance(TimeDelta::days(1)).await;
    assert!(ann.heard().pop().unwrap().contains("blue pill"));
}

#[tokio::test]
async fn a_form_changes_only_its_own_persons_reminder_and_only_the_version_it_saw() {
    let world = World::with(&NO_MODEL).await;
    world.ann().ask("remind me at 5pm to call mom").await;
    world.phone(BOB).ask("remind me at 6pm to hide the key").await;
    let editor = path(&world.ann().ask("/edit").await);
    assert!(!get(&world, &editor).await.1.contains("hide the key"));
    assert_eq!(get(&world, &format!("{editor}/preview?when=7&entry=2")).await.0, 422);

    let save = async |entry, seen, text: &str, when| {
        let form =
            [("intent", "save"), ("entry", entry), ("seen", seen), ("text", text), ("when", when)];
        post(&world, &editor, &form).await
    };
    assert_eq!(save("2", "1", "stolen", "7pm").await.0, 409);
    assert_eq!(save("1", "1", "two\r\nlines", "7pm").await.0, 200);
    assert_eq!(save("1", "1", "stale", "8pm").await.0, 409);
    let (status, page) = save("1", "2", "kept in the form", "yesterday at 3pm").await;
    assert!(status == 422 && page.contains(">kept in the form</textarea>"), "{page}");
    assert_eq!(save("1", "2", &"long ".repeat(2000), "7pm").await.0, 422);
    assert_eq!(save("1", "2", &"long ".repeat(20_000), "7pm").await.0, 413);
    assert_eq!(post(&world, &editor, &[("intent", "explode")]).await.0, 422);
    assert_eq!(
        world.column("select text from reminders order by id").await,
        ["two\nlines", "hide the key"]
    );
}

#[tokio::test]
async fn a_form_drawn_on_another_clock_does_not_move_a_reminder() {
    let world = World::start().await;
    let ann = world.ann();
    ann.text("my timezone is New York").await;
    ann.text("remind me at 5pm to call mom").await;
    let editor = path(&ann.ask("/edit").await);
    let drawn = "Mon 8 Mar 2027 at 5:00 PM";
    assert!(get(&world, &editor).await.1.contains(drawn));
    let due = "select next_at::text from reminders";
    let before = world.column(due).await;

    ann.text("set my time zone to Chicago").await;
    let form =
        [("intent", "save"), ("entry", "1"), ("seen", "1"), ("text", "call dad"), ("when", drawn)];
    let (status, page) = post(&world, &editor, &form).await;
    assert!(status == 409 && page.contains("Mon 8 Mar 2027 at 4:00 PM"), "{page}");
    assert_eq!(world.column(due).await, before);
}

#[tokio::test]
async fn editing_an_outsiders_text_does_not_clear_its_mark() {
    let world = World::with(&NO_MODEL).await;
    world.ann().ask("remind me at 5pm to pay the invoice").await;
    sqlx::query("update reminders set untrusted = true").execute(world.pool()).await.unwrap();
    let editor = path(&world.ann().ask("/edit").await);
    let form =
        [("intent", "save"), ("entry", "1"), ("seen", "1"), ("text", "pay"), ("when", "6pm")];
    assert!(post(&world, &editor, &form).await.1.contains("From outside text"));
    assert_eq!(
        world.count("select count(*) from reminders where untrusted and text = 'pay'").await,
        1
    );
}

#[tokio::test]
async fn a_zone_that_is_deleted_from_the_time_goes() {
    for (said, zone) in [
        ("every day at 5pm London time", " (London time)"),
        ("Friday at 5pm Tokyo time", " (Tokyo time)"),
    ] {
        let world = World::with(&NO_MODEL).await;
        let editor = path(&world.ann().ask("/edit").await);
        let page =
            post(&world, &editor, &[("intent", "add"), ("text", "call"), ("when", said)]).await.1;
        let shown = page.split_once(&format!("{zone}</textarea>")).expect(&page).0;
        let when = shown.rsplit('>').next().unwrap();
        let form =
            [("intent", "save"), ("entry", "1"), ("seen", "1"), ("text", "call"), ("when", when)];
        let (status, page) = post(&world, &editor, &form).await;
        assert!(status == 200 && !page.contains(zone) && page.contains("5:00 PM</h2>"), "{page}");
    }
}
