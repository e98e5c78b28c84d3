//! A restored service cannot know what the original sent after the backup.

use chrono::TimeDelta;
use serde_json::json;

use crate::{
    features::{
        calendar::desk::{ADDRESS, assert_has},
        mail::{provider::mail, steps::using},
    },
    support::{ANN, BOB, World, at, google::FakeGoogle, scripts::one_call, until},
};

#[tokio::test]
async fn what_came_due_since_a_backup_is_listed_once_and_a_text_that_left_is_not_sent_again() {
    let google = FakeGoogle::start().await;
    let mut world = World::with_google(&google).await;
    world.connect_google(ANN, &google, ADDRESS).await;
    using(&world, "watch_email", json!({"query": "from:school"})).await;
    let task = json!({"schedule": "in 4 hours", "prompt": "write a haiku"});
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", task));
    for text in [
        "a poem later, please",
        "remind me in 2 hours to feed the cat",
        "remind me every day at 1pm to stretch",
        "remind me in 30 hours to pay rent",
    ] {
        world.ann().ask(text).await;
    }
    for chore in ["lock up", "call Kim"] {
        world.phone(BOB).ask(&format!("remind me in 1 minute to {chore}")).await;
    }

    // Both of Bob's reminders are in the outbox at the backup, and only the first leaves after it.
    world.twilio.fail_next(100, 429);
    world.set_time(at("2027-03-08T15:01:00Z"));
    let waiting = "select count(*) from outbox where state in ('waiting', 'sending')";
    until("both wait", async || world.count(waiting).await == 2).await;
    world.stop().await;
    world.twilio.recover();
    let untried =
        "update outbox set state = 'waiting', first_tried_at = null where state = 'sending';
                   update pgmq.q_jobs set vt = now()";
    sqlx::raw_sql(untried).execute(world.pool()).await.unwrap();
    world.database = world.database.loaded_from_dump().await;
    world.twilio.log_reply(BOB, "Reminder: lock up");
    let arrives = |subject: &str, received| {
        let raw = mail("lee@school.example", subject, "Hello.");
        google.file_mail(ADDRESS, raw.as_bytes(), received, &["INBOX", "UNREAD"]);
    };
    for subject in ["Trip", "Fees", "Play"] {
        arrives(subject, at("2027-03-08T20:00:00Z"));
    }

    let before = (world.ann().heard().len(), world.phone(BOB).heard().len());
    world.model.take_requests();
    world.settings.insert("DATABASE_URL".into(), world.database.url.clone());
    world.set_time(at("2027-03-09T15:00:00Z"));
    world.restart().await;
    until("both lists come", async || world.ann().heard_with("from a backup").len() == 2).await;
    world.settle().await;

    assert_eq!(
        world.phone(BOB).heard()[before.1..],
        ["Reminder (late, due Mon 8 Mar, 10:01 AM): call Kim"]
    );
    assert_eq!(
        world.ann().heard_with("came due"),
        [
            "I was restored from a backup. These came due after it was made, and you may have had them already:\n\
          - Mon 8 Mar, 12:00 PM: feed the cat\n\
          - Mon 8 Mar, 1:00 PM: stretch\n\
          - Mon 8 Mar, 2:00 PM: write a haiku\n\
          I did not run the tasks among them."
        ]
    );
    assert_has(&world.ann().heard_with("this mail")[0], "3 more came");
    assert_eq!(world.ann().heard().len(), before.0 + 2);
    assert!(world.model.requests().is_empty());

    // Whatever comes later has its own text again, even if it is late.
    arrives("Boots", at("2027-03-09T16:00:00Z"));
    world.advance(TimeDelta::hours(7)).await;
    until("the new mail is told", async || world.ann().heard_with("New mail").len() == 1).await;
    assert_eq!(world.ann().heard_with("Reminder (late, due Tue 9 Mar").len(), 2);
}

#[tokio::test]
async fn a_reminder_that_waits_for_the_morning_after_a_restore_is_still_only_listed() {
    let mut world = World::start().await;
    world.ann().ask("remind me every day at 1pm to stretch").await;
    world.stop().await;
    sqlx::raw_sql("update reminders set self_timed = false").execute(world.pool()).await.unwrap();
    world.database = world.database.loaded_from_dump().await;
    world.settings.insert("DATABASE_URL".into(), world.database.url.clone());
    world.set_time(at("2027-03-09T04:00:00Z"));
    world.restart().await;
    let held = "select count(*) from reminders where next_at = '2027-03-09T12:00:00Z'";
    until("it waits for the morning", async || world.count(held).await == 1).await;

    world.set_time(at("2027-03-09T12:00:00Z"));
    until("it is listed", async || world.ann().heard_with("from a backup").len() == 1).await;
    assert_has(&world.ann().heard_with("from a backup")[0], "stretch");
    world.set_time(at("2027-03-09T18:00:00Z"));
    until("its next time is sent as usual", async || {
        world.ann().heard_with("Reminder: stretch").len() == 1
    })
    .await;
}
