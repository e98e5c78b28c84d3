//! A thousand runs at once on a slow model, which shows whether waiting costs anything.

use std::time::{Duration, Instant};

use anyhow::Result;
use futures::future::try_join_all;

use crate::{phones::Phones, report::Report, rig::Rig, usage};

const RUNS: usize = 1000;
const MODEL_DELAY: Duration = Duration::from_secs(5);

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let database = rig.database("waiting").await?;
    let service = rig.serve(&database).await?;
    let phones = Phones { rig, service: &service };
    phones.enrol(RUNS).await?;
    database.settle().await?;

    rig.fakes.traffic().model_delay = MODEL_DELAY;
    let time_for = async |runs: usize| {
        let started = Instant::now();
        try_join_all((0..runs).map(|person| phones.ask_for_work(person))).await?;
        anyhow::Ok(started.elapsed())
    };
    let (one, all) = (time_for(1).await?, time_for(RUNS).await?);
    rig.fakes.traffic().model_delay = Duration::ZERO;

    let figure = format!("{all:.1?}; one alone takes {one:.1?}");
    report.judge("1,000 runs on a 5 s model", &figure, "4 times one", all <= one * 4);
    report.memory_under("Peak memory for them", usage::peak_mebibytes(service.pid())?, 150.0);
    Ok(())
}
