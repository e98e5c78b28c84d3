//! What a service costs while nobody texts, and how soon it is ready.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use crate::{
    phones::Phones,
    report::{Report, percentile},
    rig::Rig,
    usage,
};

const STARTS: usize = 5;
const WATCHED: Duration = Duration::from_secs(30);

pub async fn measure(_: &Rig, report: &mut Report) -> Result<()> {
    // A Postgres of its own, whose memory no other scenario has filled.
    let rig = &Rig::start().await?;
    let database = rig.database("idle").await?;
    let mut service = rig.serve(&database).await?;
    let mut startups = Vec::new();
    for _ in 0..STARTS {
        drop(service);
        service = rig.serve(&database).await?;
        startups.push(service.startup);
    }
    let phones = Phones { rig, service: &service };
    phones.enrol(1).await?;
    phones.ask_for_work(0).await?;
    database.drained().await?;

    let (ours, postgres) = (service.pid(), rig.postgres_pid()?);
    let before = (usage::cpu(ours)?, usage::family_cpu(postgres)?);
    sleep(WATCHED).await;
    let percent = |used: Duration| used.as_secs_f64() / WATCHED.as_secs_f64() * 100.0;
    let our_share = percent(usage::cpu(ours)? - before.0);
    let its_share = percent(usage::family_cpu(postgres)?.saturating_sub(before.1));

    report.memory_under("Idle memory", usage::resident_mebibytes(ours)?, 32.0);
    report.judge("Idle CPU", &format!("{our_share:.2}% of a core"), "under 1%", our_share < 1.0);
    let its_memory = usage::family_mebibytes(postgres)?;
    report.note("Postgres beside it", &format!("{its_memory:.1} MiB, {its_share:.2}% of a core"));
    let startup = percentile(&mut startups, 50);
    report.time_under("Start to ready, median", startup, Duration::from_millis(200));
    Ok(())
}
