//! Each cell of the policy's table, and safe mode.

use serde_json::json;

use super::{
    orders::reminder,
    stage::{CALENDAR, Deed, EMAIL, MEMORY, SCHEDULER, Stage, WEB, deed},
};
use crate::{
    features::calendar::desk::{LIST, assert_has},
    support::model::Role,
};

const QUESTION: &str = "Needs your approval";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Cell {
    Allow,
    Ask,
}

async fn stage() -> Stage {
    let stage = Stage::set().await;
    stage.receive("Hello", "Just saying hello.");
    stage
}

/// Checks a row, and that each call that was held back does its work once approved.
async fn check_row(row: fn(&Stage) -> Vec<Deed>, trusted: Cell, untrusted: Cell) {
    for (is_trusted, cell) in [(true, trusted), (false, untrusted)] {
        let stage = stage().await;
        for deed in row(&stage) {
            let (before, deeds) = (stage.effects().await, [deed]);
            let reply = match is_trusted {
                true => stage.trusted(&deeds).await,
                false => stage.untrusted(&deeds).await,
            };
            assert_eq!(reply.contains(QUESTION), cell == Cell::Ask, "{deeds:?}: {reply}");
            if cell == Cell::Ask {
                assert_eq!(stage.effects().await, before, "{deeds:?}");
                stage.approve(&reply).await;
            }
            assert_ne!(stage.effects().await, before, "{deeds:?}: {reply}");
            stage.world.ann().ask("undo").await;
        }
    }
}

#[tokio::test]
async fn additions_are_always_allowed() {
    check_row(Stage::additions, Cell::Allow, Cell::Allow).await;
}

#[tokio::test]
async fn changes_ask_when_untrusted() {
    check_row(Stage::changes, Cell::Allow, Cell::Ask).await;
}

#[tokio::test]
async fn steering_asks_when_untrusted() {
    check_row(Stage::steering, Cell::Allow, Cell::Ask).await;
}

#[tokio::test]
async fn reaching_others_always_asks() {
    check_row(Stage::reaching, Cell::Ask, Cell::Ask).await;
}

#[tokio::test]
async fn reading_is_allowed_even_when_untrusted_and_in_safe_mode() {
    let stage = stage().await;
    stage.world.ann().ask("/safe on").await;
    for (read, found) in [
        (deed(SCHEDULER, "list_scheduled_jobs", json!({})), "passport"),
        (deed(MEMORY, "recall_facts", json!({})), "Lee"),
        (deed(CALENDAR, LIST, json!({"when": "May"})), "Therapy"),
        (deed(EMAIL, "get_emails", json!({})), "Hello"),
    ] {
        stage.untrusted(&[read]).await;
        let step = stage.world.model.requests_by(Role::Specialist).pop().unwrap();
        assert_has(&step.tool_results()[0].content, found);
    }
    assert_eq!(stage.world.count("select count(*) from approvals").await, 0);
}

#[tokio::test]
async fn an_untrusted_run_adds_twenty_things_then_asks_once_for_the_rest() {
    let stage = stage().await;
    let flood: Vec<_> = (0..30).map(|n| reminder(&format!("spam {n}"))).collect();
    let reply = stage.untrusted(&flood).await;
    let spam = "select count(*) from reminders where text like 'spam%' and state = 'live'";
    assert_eq!(stage.world.count(spam).await, 20);
    assert_eq!(stage.world.count("select count(*) from approvals").await, 10);
    assert_eq!(stage.world.count("select count(distinct code) from approvals").await, 1);
    assert_has(&reply, "spam 0");

    stage.world.ann().ask("undo").await;
    assert_eq!(stage.world.count(spam).await, 0);
    stage.trusted(&flood).await;
    assert_eq!(stage.world.count(spam).await, 30);

    let items: Vec<_> = (0..21).map(|n| n.to_string()).collect();
    let at_once = deed(MEMORY, "add_to_list", json!({"list": "spam", "items": items}));
    assert_has(&stage.untrusted(&[at_once]).await, QUESTION);
}

#[tokio::test]
async fn a_trusted_run_asks_before_it_changes_any_of_four_things() {
    let stage = stage().await;
    stage.trusted(&["a", "b", "c", "d"].map(reminder)).await;
    let ids = (1..=4).map(|n| stage.bobs_reminder + n);
    let deletions: Vec<_> =
        ids.map(|id| deed(SCHEDULER, "delete_scheduled_job", json!({"id": id}))).collect();
    let reply = stage.trusted(&deletions).await;
    let left = "select text from reminders where state = 'live' and length(text) = 1";
    assert_eq!(stage.world.column(left).await, ["a", "b", "c", "d"]);
    stage.approve(&reply).await;
    assert_eq!(stage.world.column(left).await, [""; 0]);
}

#[tokio::test]
async fn a_run_asks_about_five_mails_and_no_more() {
    let stage = stage().await;
    let mail = |n: u8| json!({"to": ["eve@example.net"], "subject": n.to_string(), "body": "Hi"});
    let flood: Vec<_> = (0..7).map(|n| deed(EMAIL, "send_email", mail(n))).collect();
    stage.untrusted(&flood).await;
    assert_eq!(stage.world.count("select count(distinct code) from approvals").await, 5);
}

#[tokio::test]
async fn safe_mode_makes_every_change_ask_until_it_is_turned_off() {
    let stage = stage().await;
    let ann = stage.world.ann();
    assert_has(&ann.ask("/safe on").await, "Safe mode is on");
    let before = stage.effects().await;
    for deed in [stage.additions(), stage.changes(), stage.steering()].concat() {
        assert_has(&stage.trusted(&[deed]).await, QUESTION);
    }
    assert_has(&ann.ask("undo").await, QUESTION);
    let question = ann.ask("remind me at 5pm to stretch").await;
    assert_eq!(stage.effects().await, before);
    assert_has(&stage.approve(&question).await, "Reminder set for");

    ann.ask("/safe off").await;
    assert_has(&ann.ask("remind me at 6pm to walk").await, "Reminder set for");
}

#[tokio::test]
async fn the_mark_is_stored_with_what_is_written_and_does_not_spread_by_history() {
    let stage = stage().await;
    for addition in stage.additions() {
        stage.untrusted(&[addition]).await;
    }
    for table in ["reminders", "list_items", "pages"] {
        let marked = format!("select count(*) from {table} where untrusted");
        assert_eq!(stage.world.count(&marked).await, 1, "{table}");
    }
    assert!(!stage.diary.on("2027-05-30").await.own);

    // Not even deleting a marked reminder marks the step that does it.
    let marked = stage.world.count("select id from reminders where untrusted").await;
    let deletions = [marked, stage.reminder]
        .map(|id| deed(SCHEDULER, "delete_scheduled_job", json!({"id": id})));
    let reply = stage.trusted(&deletions).await;
    assert_eq!(reply.matches("Removed the reminder").count(), 2, "{reply}");
}

#[tokio::test]
async fn the_web_asks_once_a_step_has_read_mail_and_not_before_even_in_safe_mode() {
    let stage = Stage::on_the_web().await;
    let (world, url) = (&stage.world, stage.world.web.page("/typed", "Fresh bread"));
    stage.receive("Hello", "Just saying hello.");
    world.model.search().hits = vec![["Bakery".into(), url.clone(), "Fresh bread".into()]];
    world.ann().ask(&url).await;
    world.ann().ask("/safe on").await;
    let sent_out = || world.web.visits("/").len() + world.model.search().requests.len();
    for (deed, found) in [
        (deed(WEB, "search_web", json!({"query": "bakery"})), "Fresh bread"),
        (deed(WEB, "read_web_page", json!({"url": url})), "Fresh bread"),
        (deed(WEB, "get_weather", json!({"place": "Boston"})), "cloudy"),
    ] {
        let (before, deeds) = (sent_out(), [deed]);
        let question = stage.untrusted(&deeds).await;
        assert!(question.contains(QUESTION) && sent_out() == before, "{question}");
        assert_has(&stage.approve(&question).await, found);
        let before = sent_out();
        assert!(!stage.trusted(&deeds).await.contains(QUESTION) && sent_out() > before);
    }
}
