//! The commit of an answer is slow or goes unconfirmed while the webhook is waiting for it. An
//! empty reply would then leave the answer to the review, half a minute and several texts later.

use axum::http::StatusCode;

use crate::support::{
    ANN, DatabaseLine, World,
    model::{Gate, Say},
    until,
};

/// The state of a part, as the service passes it to Postgres.
const STORES_A_REPLY: &str = r#""inline""#;

#[tokio::test]
async fn an_answer_whose_commit_goes_unconfirmed_is_still_the_reply() {
    let cases = [
        ("hi", "Hello there."),
        ("add milk to groceries", "Added to groceries: milk"),
        ("/help", "/help all"),
    ];
    for (text, answer) in cases {
        let mut world = World::start().await;
        let line = DatabaseLine::breaking_after(&mut world, STORES_A_REPLY, false).await;
        world.model.script(|_| Say::chat("Hello there."));
        let reply = world.ann().text(text).await;
        assert!(line.has_broken(), "{text}");
        assert!(reply.contains(answer), "{text} got {reply:?}");
        world.settle().await;
        assert_eq!(world.ann().heard(), [reply]);
    }
}

#[tokio::test]
async fn if_the_database_stays_away_twilio_is_told_to_ask_again_and_then_gets_the_answer() {
    let mut world = World::start().await;
    let line = DatabaseLine::breaking_after(&mut world, STORES_A_REPLY, true).await;
    let (ann, fields) = (world.ann(), world.twilio.receive(ANN, "add milk to groceries"));
    assert_eq!(ann.post("/webhook/sms", &fields).await.status(), StatusCode::SERVICE_UNAVAILABLE);
    assert!(line.has_broken());

    line.mend();
    until("the text is taken again", async || ann.try_deliver(&fields).await.is_ok()).await;
    world.settle().await;
    assert_eq!(ann.heard(), ["Added to groceries: milk"]);
    assert_eq!(world.count("select count(*) from list_items").await, 1);
}

#[tokio::test]
async fn the_webhook_waits_past_its_deadline_for_an_answer_that_is_being_committed() {
    let world = World::with(&[("CLASSIFIER_DEADLINE_SECONDS", "5")]).await;
    let gate = Gate::new();
    world.model.say([Say::chat("Hello there.").after(&gate)]);
    let slow_commit = async {
        let blocker = world.lock_before_opening(&gate, "lock table outbox").await;
        let overdue = "select count(*) from pg_locks
            where not granted and relation = 'outbox'::regclass
              and database = (select oid from pg_database where datname = current_database())
              and waitstart < clock_timestamp() - interval '6 seconds'";
        until("the commit is overdue", async || world.count(overdue).await > 0).await;
        blocker.rollback().await.unwrap();
    };
    let ann = world.ann();
    assert_eq!(tokio::join!(ann.text("hi"), slow_commit).0, "Hello there.");
    world.settle().await;
    assert_eq!(ann.heard(), ["Hello there."]);
}

#[tokio::test]
async fn an_answer_whose_commit_outlasts_the_webhook_is_sent_once_by_rest() {
    let world = World::start().await;
    let gate = Gate::new();
    world.model.say([Say::chat("Hello there.").after(&gate)]);
    let block = world.lock_before_opening(&gate, "select from people for no key update");
    let ann = world.ann();
    let (reply, blocker) = tokio::join!(ann.text("hi"), block);
    assert_eq!(reply, "");
    blocker.rollback().await.unwrap();
    until("it is sent", async || !ann.heard().is_empty()).await;
    world.settle().await;
    assert_eq!(ann.heard(), ["Hello there."]);
}
