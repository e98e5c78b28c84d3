//! How late reminders reach Twilio with a million stored, one by one and all at once.

use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use tokio::time::sleep;

use crate::{
    phones::Phones,
    report::{Report, percentile},
    rig::{Database, Rig},
};

const PEOPLE: usize = 10_000;
const STORED: usize = 1_000_000;
const PATIENCE: Duration = Duration::from_secs(300);

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let database = rig.database("reminders").await?;
    let service = rig.serve(&database).await?;
    let phones = Phones { rig, service: &service };
    phones.enrol(PEOPLE).await?;
    phones.text(0, "remind me every day at 9am to stretch").await?;
    ensure!(database.count("select count(*) from reminders").await? == 1, "no reminder to copy");
    schedule(&database, STORED, "now() + interval '1 hour' + n * interval '2 seconds'").await?;
    database.settle().await?;

    let steady = "now() + interval '3 seconds' + n * interval '19 milliseconds'";
    let mut lateness = fire(rig, &database, 1000, steady).await?;
    let p99 = percentile(&mut lateness, 99);
    report.time_under("Lateness with a million stored, p99", p99, Duration::from_secs(1));

    let mut lateness = fire(rig, &database, 10_000, "now() + interval '5 seconds'").await?;
    let last = percentile(&mut lateness, 100);
    report.time_under("The last of 10,000 due at once", last, Duration::from_secs(30));
    Ok(())
}

/// Deals out copies of the first reminder, each with the time that it is `due` as its text.
async fn schedule(database: &Database, count: usize, due: &str) -> Result<()> {
    let copies = format!(
        "insert into reminders
             (person_id, thread_id, address, kind, text, schedule, state, next_at, untrusted, created_at)
         select person_id, thread, address, 'say',
                format('due %s, number %s', (extract(epoch from {due}) * 1000)::bigint, n),
                (select schedule from reminders order by id limit 1), 'live', {due}, false, now()
         from generate_series(1, {count}) n
         join (select person_id, id as thread, address, row_number() over () - 1 as seat
               from threads join addresses using (person_id)) people on seat = n % {PEOPLE}"
    );
    database.run(&copies).await
}

/// How late each of `count` new reminders arrives.
async fn fire(rig: &Rig, database: &Database, count: usize, due: &str) -> Result<Vec<Duration>> {
    rig.fakes.traffic().unexpected.clear();
    schedule(database, count, due).await?;
    let started = Instant::now();
    while rig.fakes.traffic().unexpected.len() < count {
        ensure!(started.elapsed() < PATIENCE, "some reminders never arrived");
        sleep(Duration::from_millis(100)).await;
    }
    database.drained().await?;
    let arrived = std::mem::take(&mut rig.fakes.traffic().unexpected);
    ensure!(arrived.len() == count, "{} texts came for {count} reminders", arrived.len());
    let lateness = arrived.into_iter().map(|(text, at)| {
        let due = text.split_once("due ").and_then(|(_, rest)| rest.split(',').next());
        let due = Duration::from_millis(due.context("not one of these reminders")?.parse()?);
        Ok(at.duration_since(UNIX_EPOCH)?.saturating_sub(due))
    });
    lateness.collect()
}
