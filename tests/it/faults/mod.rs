//! Three copies on one Postgres take a stream of texts while everything around them fails. The
//! outcome is then judged by what the phones got and by what is stored.
//!
//! `scripts/faults` runs it at full size. `docs/contributing/testing.md` lists its variables.

mod alerts;
mod caps;
mod chaos;
mod lists;
mod memory;
mod model;
mod pace;
mod prompts;
mod traffic;
mod verdict;
mod web;

use std::{env, thread};

use futures::future::join_all;
use sqlx::{ConnectOptions, postgres::PgPoolOptions};
use textaide::db::cluster::Cluster;
use tokio::time::Instant;

use self::{pace::Pace, prompts::Prompts};
use crate::support::{World, embeddings::FakeEmbeddings, google::FakeGoogle};

fn number(name: &str, default: usize) -> usize {
    env::var(name).map_or(default, |value| value.parse().expect(name))
}

/// The seeds run side by side, each with its own Postgres, copies and fakes.
#[test]
fn every_promise_holds_under_faults() {
    let seeds = env::var("FAULTS_SEEDS").unwrap_or_else(|_| "1".into());
    let start = |seed: &str| {
        let seed: u64 = seed.trim().parse().expect("FAULTS_SEEDS");
        let running = thread::spawn(move || {
            let mut runtime = tokio::runtime::Builder::new_multi_thread();
            runtime.worker_threads(2).enable_all().build().unwrap().block_on(Box::pin(run(seed)))
        });
        (seed, running)
    };
    let runs: Vec<_> = seeds.split(',').map(start).collect();
    let ended: Vec<_> = runs.into_iter().map(|(seed, run)| (seed, run.join().ok())).collect();
    for (seed, summary) in &ended {
        println!("seed {seed}: {}", summary.as_deref().unwrap_or("FAILED, as reported above"));
    }
    assert!(ended.iter().all(|(_, summary)| summary.is_some()));
}

/// Returns a line that sums the run up, unless it fails.
async fn run(seed: u64) -> String {
    let (texts, people) = (number("FAULTS_TEXTS", 150), number("FAULTS_PEOPLE", 10));
    assert!(people >= 4 && people.is_multiple_of(2), "FAULTS_PEOPLE must be even, and 4 or more");
    let (began, directory) = (Instant::now(), tempfile::tempdir().unwrap());
    let postgres = Cluster::start(directory.path()).await.unwrap();
    let (google, embeddings) = (FakeGoogle::start().await, FakeEmbeddings::start().await);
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
    let fakes = google.env().into_iter().chain(embeddings.settings()).chain(web::engine(&world));
    world.settings.extend(fakes.map(|(name, value)| (name.to_owned(), value)));
    world.twilio.use_full_pages();
    caps::set_prices(&mut world);
    let trap = chaos::Trap::default();
    world.model.script(model::unreliable(seed, trap.clone()));
    let copies = chaos::Copies::start(&world).await;

    let spenders = caps::spenders(&world, &copies, people.div_ceil(5)).await;
    lists::share(&world, &copies, people).await;
    memory::fill(&world, people).await;
    let watchers = alerts::watchers(&world, &copies, &google, people, texts / people).await;
    if env::var("FAULTS_SABOTAGE").is_ok_and(|what| what == "journal") {
        let forget = "create rule forget as on insert to journal do instead nothing";
        sqlx::query(forget).execute(world.pool()).await.unwrap();
    }

    let (pace, prompts) = (Pace::new(texts / people * people), Prompts::default());
    let cluster = Cluster::path(directory.path());
    let senders = (0..people)
        .map(|person| traffic::send_all(&world, &copies, person, texts / people, seed, &pace));
    let spending = spenders.iter().map(|it| it.spend(&world, &copies, seed, &pace));
    let watching = watchers.iter().map(|it| it.get_news(&world, &google, &pace));
    let striking = chaos::run(&world, &copies, &trap, &cluster, seed, &pace);
    let (sent, _, _, faults) = prompts
        .collect_during(&world, async {
            tokio::join!(join_all(senders), join_all(spending), join_all(watching), striking)
        })
        .await;

    let verdict = verdict::once_final(&world, &sent, &watchers, &prompts).await;
    let evidence = verdict::evidence(&world, &verdict).await;
    assert!(verdict.promises_hold(), "seed {seed}: {verdict:#?}{evidence}");
    web::assert_searches_charged(&world, &sent).await;
    lists::assert_seen_by_members_only(&world, &copies, people).await;
    let crashes = faults.get(&chaos::Fault::CrashPostgres).copied().unwrap_or(0);
    caps::assert_own_caps_held(&world, &spenders, &prompts, crashes).await;
    drop(copies);
    caps::assert_shared_cap_holds(&mut world, seed).await;
    postgres.stop().await;
    let (total, seconds) = (pace.total, began.elapsed().as_secs());
    format!(
        "passed, {total} texts from {people} people in {seconds} s, {faults:?}, {:?}",
        verdict.tally
    )
}
