//! How long a person waits when the classifier is slow, and when the service is killed.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::time::timeout;

use crate::{
    fakes::TASK,
    phones::{self, Phones},
    report::Report,
    rig::Rig,
};

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let database = rig.database("recovery").await?;
    let service = rig.serve(&database).await?;
    let phones = Phones { rig, service: &service };
    phones.enrol(1).await?;
    database.drained().await?;

    rig.fakes.traffic().model_delay = Duration::from_secs(20);
    let started = Instant::now();
    phones.text(0, TASK).await?;
    report.time_under("Webhook time with a 20 s model", started.elapsed(), Duration::from_secs(5));

    let answer = rig.fakes.expect(&phones::number(0));
    drop(service);
    let killed = Instant::now();
    rig.fakes.traffic().model_delay = Duration::ZERO;
    let _successor = rig.serve(&database).await?;
    timeout(Duration::from_secs(60), answer).await.context("the run was not resumed")??;
    report.time_under(
        "From `kill -9` to its run's answer",
        killed.elapsed(),
        Duration::from_secs(15),
    );
    database.drained().await
}
