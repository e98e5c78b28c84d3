//! Three copies on one Postgres take a stream of texts while everything around them fails. The
//! outcome is then judged by what the phones got and by what is stored.
//!
//! `scripts/faults` runs it at full size. `FAULTS_TEXTS`, `FAULTS_PEOPLE` and `FAULTS_SEED` set the
//! size and the seed, and `FAULTS_SABOTAGE=journal` shows that it can fail.

mod caps;
mod chaos;
mod traffic;
mod verdict;

use std::{sync::atomic::AtomicUsize, time::Duration};

use futures::future::join_all;
use sqlx::{ConnectOptions, postgres::PgPoolOptions};
use textaide::db::cluster::Cluster;
use tokio::time::{Instant, sleep};

use crate::support::World;

/// After the last text, for the backlog and for replies that were lost with their webhook.
const SETTLING: Duration = Duration::from_secs(400);

fn number(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_promise_holds_under_faults() {
    let (texts, people) = (number("FAULTS_TEXTS", 150), number("FAULTS_PEOPLE", 10));
    let seed = number("FAULTS_SEED", 1) as u64;
    let directory = tempfile::tempdir().unwrap();
    let postgres = Cluster::start(directory.path()).await.unwrap();
    let mut world = World::unstarted(&[
        ("DATABASE_URL", postgres.options().to_url_lossy().as_str()),
        ("CLASSIFIER_DEADLINE_SECONDS", "4"),
        ("RUN_DEADLINE_SECONDS", "20"),
        ("RUN_BUDGET_USD", "1000"),
        ("DAILY_BUDGET_USD", "1000"),
        ("TOTAL_DAILY_BUDGET_USD", "100000"),
    ])
    .await;
    world.database.pool = PgPoolOptions::new().connect_lazy_with(postgres.options());
    caps::set_prices(&mut world);
    let trap = chaos::Trap::default();
    world.model.script(traffic::unreliable_model(seed, trap.clone()));
    let copies = chaos::Copies::start(&world).await;
    if std::env::var("FAULTS_SABOTAGE").is_ok_and(|what| what == "journal") {
        let forget = "create rule forget as on insert to journal do instead nothing";
        sqlx::query(forget).execute(world.pool()).await.unwrap();
    }

    let spenders = caps::spenders(&world, &copies, people.div_ceil(5)).await;
    let accepted = AtomicUsize::new(0);
    let senders = (0..people)
        .map(|person| traffic::send_all(&world, &copies, person, texts / people, seed, &accepted));
    let cluster = Cluster::path(directory.path());
    let total = texts / people * people;
    let spending = spenders.iter().map(|it| it.spend(&world, &copies, seed, &accepted, total));
    let (sent, _, faults) = tokio::join!(
        join_all(senders),
        join_all(spending),
        chaos::run(&world, &copies, &trap, &cluster, seed, &accepted, total)
    );

    let deadline = Instant::now() + SETTLING;
    let verdict = loop {
        let verdict = verdict::judge(&world, &sent).await;
        if verdict.is_final() || Instant::now() > deadline {
            break verdict;
        }
        sleep(Duration::from_secs(1)).await;
    };
    println!("{total} texts from {people} people, seed {seed}\n{faults:?}\n{verdict:#?}");
    assert!(verdict.promises_hold(), "{verdict:#?}");
    let crashes = faults.get(&chaos::Fault::CrashPostgres).copied().unwrap_or(0);
    caps::assert_own_caps_held(&world, &spenders, crashes).await;
    drop(copies);
    caps::assert_shared_cap_holds(&mut world, seed).await;
    postgres.stop().await;
}
