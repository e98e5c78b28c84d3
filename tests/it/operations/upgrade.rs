//! What an earlier release stored opens whole in this one.

use crate::support::{
    Database, World, at,
    model::{Role, Say},
};

async fn upgraded_from(version: i64, rows: &'static str) -> World {
    let mut world = World::unstarted(&[]).await;
    world.database = Database::empty().await;
    world.settings.insert("DATABASE_URL".into(), world.database.url.clone());
    pgmq::install::install_sql_from_embedded(world.pool()).await.unwrap();
    sqlx::migrate!().run_to(version, world.pool()).await.unwrap();

    let mut tx = world.pool().begin().await.unwrap();
    let without_triggers = "set local session_replication_role = replica";
    let time_passes = "update pgmq.q_jobs set vt = now(); update outbox set review_at = null";
    for sql in [without_triggers, rows, time_passes] {
        sqlx::raw_sql(sql).execute(&mut *tx).await.unwrap();
    }
    tx.commit().await.unwrap();
    world
}

#[tokio::test]
async fn a_run_that_schema_10_left_unfinished_ends_with_one_effect_and_true_books() {
    let mut world = upgraded_from(10, include_str!("schema_10.sql")).await;
    world.set_time(at("2026-12-25T15:30:00Z"));
    world.model.say([Say::text("Done."), Say::chat("Number 12.")]);
    world.restart().await;
    world.settle().await;

    assert_eq!(world.ann().heard(), ["Reminder set for Mon 9 Mar 2099, 4:00 PM: water the plants"]);
    assert_eq!(world.count("select count(*) from reminders").await, 1);
    assert_eq!(world.column("select state from steps").await, ["done"]);
    assert_eq!(world.model.requests().len(), 1);

    assert_eq!(world.ann().ask("which is mine?").await, "Number 12.");
    let prompt = &world.model.requests_by(Role::Classifier)[0];
    assert!(prompt.mentions("my locker is number 12") && prompt.mentions("how are you?"));
    let itemised = "select ((select sum(cost) from model_calls) + sum(cost))::int8 from outbox";
    let itemised = world.count(itemised).await;
    assert_eq!(world.count("select sum(cost)::int8 from usage").await, itemised);
    assert_eq!(world.count("select sum(cost)::int8 from day_totals").await, itemised);
}
