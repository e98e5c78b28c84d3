//! The service notices when a loop dies or a job keeps failing.

use chrono::{DateTime, Utc};
use sqlx::AssertSqlSafe;

use super::*;
use crate::support::{
    ANN, World, at,
    model::{Gate, Say},
    scripts::{approval_code, hands_to},
    until,
};

async fn run(world: &World, sql: &str) {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(world.pool()).await.unwrap();
}

/// Hurries every retry along, until no job is left.
async fn exhaust_attempts(world: &World) {
    until("every job has ended", async || {
        let hurry = "update pgmq.q_jobs set vt = now()
            where vt < now() + interval '2 seconds' or vt > now() + interval '15 seconds';
            notify jobs";
        run(world, hurry).await;
        world.count("select count(*) from pgmq.q_jobs").await == 0
    })
    .await;
}

#[tokio::test]
async fn a_loop_that_panics_is_named_by_ready_and_is_started_again() {
    let world = World::start().await;
    let ready = async || {
        let response = world.http.get(world.url("/ready")).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    };
    // At the end of time, working out when to try again overflows.
    world.twilio.fail_listings(usize::MAX);
    world.clock.set(DateTime::<Utc>::MAX_UTC);
    until("the loop is reported", async || {
        let (status, reason) = ready().await;
        status == 503 && reason.contains("catch-up")
    })
    .await;

    world.set_time(at("2027-03-08T15:01:00Z"));
    until("it is ready again", async || ready().await.0 == 200).await;
    world.twilio.receive(ANN, "missed");
    world.twilio.fail_listings(0);
    world.set_time(at("2027-03-08T15:05:00Z"));
    until("it has caught up", async || world.ann().heard() == ["Hello."]).await;
}

#[tokio::test]
async fn a_summary_that_cannot_be_stored_costs_three_calls() {
    let world = World::start().await;
    for n in 0..20 {
        world.ann().ask(&format!("hi {n}")).await;
    }
    run(&world, "alter table threads add constraint broken check (summary is null)").await;
    world.model.take_requests();

    assert_eq!(world.ann().text("hi").await, "Hello.");
    exhaust_attempts(&world).await;
    assert_eq!(world.model.requests().len(), 1 + 3);
}

#[tokio::test]
async fn a_run_whose_journal_cannot_be_read_ends_in_a_notice_and_frees_its_thread() {
    let (mut world, gate) = (World::start().await, Gate::new());
    let held = gate.clone();
    world.model.script(hands_to("scheduler-agent", move |_| Say::text("Done.").after(&held)));
    world.ann().begin(DENTIST_REQUEST).await;
    gate.reached_by(1).await;
    let damage =
        "insert into journal (run_id, path, value, tool) select id, 'x', '7', 'x' from runs";
    run(&world, damage).await;
    world.restart().await;
    world.model.say([Say::chat("Still here.")]);
    world.ann().text("hi").await;

    exhaust_attempts(&world).await;
    let sent: Vec<_> = world.twilio.sent().into_iter().map(|text| text.body).collect();
    let [.., notice, next] = &sent[..] else { panic!("{sent:?}") };
    assert!(notice.contains("couldn't finish") && next == "Still here.", "{sent:?}");
    assert_eq!(world.count("select count(*) from runs where state = 'failed'").await, 1);
}

#[tokio::test]
async fn an_erasure_that_keeps_failing_says_that_nothing_was_erased() {
    let world = World::start().await;
    let obstacle = "create table obstacle (person_id bigint references people);
        insert into obstacle select id from people";
    let question = world.ann().ask("/erase").await;
    run(&world, obstacle).await;
    world.ann().text(&format!("OK {}", approval_code(&question))).await;

    exhaust_attempts(&world).await;
    assert_eq!(world.ann().heard_with("has not been erased").len(), 1);
}

#[tokio::test]
async fn a_delivery_that_keeps_failing_on_our_side_is_marked_failed_and_the_next_one_goes() {
    let world = World::start().await;
    for chore in ["1 minute to jam", "2 minutes to pass"] {
        world.ann().ask(&format!("remind me in {chore}")).await;
    }
    let jam = "alter table outbox add constraint jam
        check (state <> 'sending' or body not like '%jam') not valid";
    run(&world, jam).await;
    for (time, parts) in [("2027-03-08T15:01:00Z", 3), ("2027-03-08T15:02:00Z", 4)] {
        world.set_time(at(time));
        until("it fires", async || world.count("select count(*) from outbox").await == parts).await;
    }

    exhaust_attempts(&world).await;
    let failed = world.column("select body from outbox where state = 'failed'").await;
    assert_eq!(failed, ["Reminder: jam"]);
    assert_eq!(world.ann().heard().last().unwrap(), "Reminder: pass");
}
