//! A real process is killed or frozen in the middle of a run.

use nix::sys::signal::Signal;

use super::*;
use crate::support::{
    Process, World,
    model::{Gate, Role, Say},
    scripts::{call_then_done, hands_to, one_call},
    until,
};

/// Starts the dentist request, with the model holding back the specialist's given turn.
async fn held_at_turn(turn: usize) -> (World, Process, Gate) {
    let world = World::unstarted(&[]).await;
    let gate = Gate::new();
    let held = gate.clone();
    world.model.script(hands_to("scheduler-agent", move |seen| {
        let say = call_then_done(seen, "create_scheduled_job", dentist_arguments());
        if seen.tool_results().len() == turn { say.after(&held) } else { say }
    }));
    let process = world.spawn().await;
    world.ann().via(&process).begin(DENTIST_REQUEST).await;
    gate.reached_by(1).await;
    (world, process, gate)
}

async fn assert_one_effect_and_one_answer(world: &World, process: &Process) {
    world.settle().await;
    assert_eq!(world.count("select count(*) from reminders").await, 1);
    assert_eq!(world.ann().heard_with("Reminder set for").len(), 1);
    assert_eq!(world.twilio.sent().len(), 1);

    world.model.say([Say::chat("Still here.")]);
    assert_eq!(world.ann().via(process).text("hi").await, "Still here.");
}

#[tokio::test]
async fn killed_after_the_webhook_has_gone() {
    let (world, process, gate) = held_at_turn(0).await;
    process.kill();
    // With the one-second poll, this is what bounds the time until work resumes.
    let long_leases = "select count(*) from pgmq.q_jobs where vt > now() + interval '11 seconds'";
    assert_eq!(world.count(long_leases).await, 0);
    gate.open();
    assert_one_effect_and_one_answer(&world, &world.spawn().await).await;
    assert_eq!(world.model.requests_by(Role::Classifier).len(), 2);
}

#[tokio::test]
async fn killed_between_a_tool_call_and_its_result() {
    let (world, process, gate) = held_at_turn(0).await;
    let mut blocker = world.pool().begin().await.unwrap();
    sqlx::query("lock table changes").execute(&mut *blocker).await.unwrap();
    gate.open();
    // The reminder is written by now, and its transaction waits to record the change.
    let blocked =
        "select count(*) from pg_locks where not granted and relation = 'changes'::regclass
                   and database = (select oid from pg_database where datname = current_database())";
    until("the tool is blocked", async || world.count(blocked).await == 1).await;
    process.kill();
    blocker.rollback().await.unwrap();

    assert_one_effect_and_one_answer(&world, &world.spawn().await).await;
    assert_eq!(world.model.requests_by(Role::Specialist).len(), 2);
}

#[tokio::test]
async fn killed_after_the_effect() {
    let (world, process, gate) = held_at_turn(1).await;
    assert_eq!(world.count("select count(*) from reminders").await, 1);
    process.kill();
    gate.open();
    assert_one_effect_and_one_answer(&world, &world.spawn().await).await;
}

#[tokio::test]
async fn killed_while_classifying() {
    let world = World::unstarted(&[]).await;
    let process = world.spawn().await;
    world.model.say([Say::hang()]);
    let ann = world.ann().via(&process);
    tokio::select! {
        reply = ann.text(DENTIST_REQUEST) => panic!("answered {reply:?}"),
        _ = world.model.wait_for(|_| true) => process.kill(),
    }
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", dentist_arguments()));
    assert_one_effect_and_one_answer(&world, &world.spawn().await).await;
}

#[tokio::test]
async fn a_copy_frozen_past_its_lease_writes_nothing_when_it_wakes() {
    let (world, frozen, gate) = held_at_turn(0).await;
    frozen.signal(Signal::SIGSTOP);
    gate.open();
    let other = world.spawn().await;
    world.settle().await;

    frozen.signal(Signal::SIGCONT);
    // If it froze in the middle of a write, that write times out before it can learn of the other.
    let stops = ["taken over", "job failed"];
    until("the woken copy stops", async || stops.iter().any(|it| frozen.log().contains(it))).await;
    assert_one_effect_and_one_answer(&world, &other).await;
}

#[tokio::test]
async fn a_graceful_stop_hands_unfinished_work_back() {
    let (world, mut process, gate) = held_at_turn(1).await;
    process.signal(Signal::SIGTERM);
    assert!(process.exits_cleanly().await);
    assert_eq!(world.count("select count(*) from pgmq.q_jobs where vt <= now()").await, 1);
    gate.open();
    assert_one_effect_and_one_answer(&world, &world.spawn().await).await;
}

#[tokio::test]
async fn a_run_that_keeps_breaking_down_ends_in_a_notice_and_frees_its_thread() {
    let world = World::start().await;
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", dentist_arguments()));
    let sabotage = "alter table changes add constraint broken check (false)";
    sqlx::query(sabotage).execute(world.pool()).await.unwrap();

    assert!(world.ann().ask(DENTIST_REQUEST).await.contains("couldn't finish"));
    assert_eq!(world.count("select count(*) from reminders").await, 0);
    world.model.say([Say::chat("Still here.")]);
    assert_eq!(world.ann().text("hi").await, "Still here.");
}
