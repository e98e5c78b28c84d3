//! Runs that are ready together share a commit, and still nothing of one another.

use futures::future::join_all;

use crate::support::{
    FULL_POOL, World,
    model::{Gate, Say},
    until,
};

const PEOPLE: usize = 12;

fn number(person: usize) -> String {
    format!("+12125550{person:03}")
}

/// The classifier repeats the new text once `gate` is open.
fn echo(world: &World, gate: &Gate) {
    let gate = gate.clone();
    world.model.script(move |seen| {
        Say::chat(&format!("Echo {}", seen.text().rsplit('\n').next().unwrap())).after(&gate)
    });
}

/// Has everyone text, and keeps their answers from being stored until all are ready.
async fn answered_together(world: &World, words: &str) -> Vec<String> {
    let gate = Gate::new();
    echo(world, &gate);
    let calls = "select count(*) from model_calls";
    let before = world.count(calls).await;
    let texts = (0..PEOPLE).map(async |person| {
        world.phone(&number(person)).text(&format!("{words} <{person}>")).await
    });
    let hold_back = async {
        gate.reached_by(PEOPLE).await;
        let mut blocker = world.pool().begin().await.unwrap();
        sqlx::query("lock table outbox").execute(&mut *blocker).await.unwrap();
        gate.open();
        until("all are ready", async || world.count(calls).await >= before + PEOPLE as i64).await;
    };
    tokio::join!(join_all(texts), hold_back).0
}

#[tokio::test]
async fn answers_share_a_commit_and_each_goes_to_its_own_person() {
    let world = World::start().await;
    answered_together(&world, "one").await;
    world.model.take_requests();
    let answers = answered_together(&world, "two").await;

    let own: Vec<_> = (0..PEOPLE).map(|person| format!("Echo two <{person}>")).collect();
    assert_eq!(answers, own);
    for prompt in world.model.requests().iter().map(|seen| seen.text()) {
        let (_, label) = prompt.rsplit_once(' ').unwrap();
        assert_eq!(
            (prompt.matches(label).count(), prompt.matches('<').count()),
            (3, 3),
            "{prompt}"
        );
    }
    let commits = "select count(distinct xmin::text) from messages where body like 'Echo two%'";
    assert!(world.count(commits).await < PEOPLE as i64);
    let charged = "select count(*) from usage where calls = 2 and held = 0 or segments = 2";
    assert_eq!(world.count(charged).await, 2 * PEOPLE as i64);
}

#[tokio::test]
async fn an_answer_that_cannot_be_stored_fails_no_other() {
    let world = World::with(&[FULL_POOL]).await;
    let refuse = "alter table messages add constraint picky check (body <> 'Echo hi <7>')";
    sqlx::query(refuse).execute(world.pool()).await.unwrap();

    for (person, answer) in answered_together(&world, "hi").await.iter().enumerate() {
        let own = if person == 7 { String::new() } else { format!("Echo hi <{person}>") };
        assert_eq!(*answer, own);
    }
    sqlx::query("alter table messages drop constraint picky").execute(world.pool()).await.unwrap();
    world.settle().await;
    assert_eq!(world.phone(&number(7)).heard().len(), 1);
}

#[tokio::test]
async fn a_person_who_is_locked_holds_up_no_other() {
    let world = World::with(&[FULL_POOL]).await;
    let gate = Gate::new();
    echo(&world, &gate);
    let (locked, other) = (world.phone(&number(0)), world.phone(&number(1)));
    let meanwhile = async {
        let _blocker =
            world.lock_before_opening(&gate, "select from people for no key update").await;
        let waits = "select count(*) from pg_stat_activity
                     where wait_event = 'transactionid' and datname = current_database()";
        until("the answer waits for the lock", async || world.count(waits).await == 1).await;
        assert_eq!(other.text("first").await, "Echo first");
        assert_eq!(other.text("second").await, "Echo second");
        assert_eq!(world.count("select count(*) from runs where state = 'open'").await, 1);
    };
    assert_eq!(tokio::join!(locked.text("mine"), meanwhile).0, "Echo mine");
}
