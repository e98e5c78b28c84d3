//! How long one sender waits when nobody else is texting.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::{
    phones::Phones,
    report::{Report, percentile},
    rig::Rig,
    throughput::populated,
};

const PEOPLE: usize = 10;
/// Not counted: connections are opened and statements prepared.
const WARM_UP: usize = 50;

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let (_database, service) = populated(rig, PEOPLE).await?;
    let phones = Phones { rig, service: &service };

    let mut times = timed(2000, async |person| phones.talk(person).await).await?;
    report.note("Webhook time, median", &format!("{:.2?}", percentile(&mut times, 50)));
    report.time_under("Webhook time, p99", percentile(&mut times, 99), Duration::from_millis(10));

    let mut times = timed(200, async |person| phones.ask_for_work(person).await).await?;
    let median = percentile(&mut times, 50);
    report.time_under(
        "Webhook to Twilio for a full run, median",
        median,
        Duration::from_millis(50),
    );
    Ok(())
}

async fn timed(count: usize, send: impl AsyncFn(usize) -> Result<()>) -> Result<Vec<Duration>> {
    let mut times = Vec::new();
    for number in 0..WARM_UP + count {
        let started = Instant::now();
        send(number % PEOPLE).await?;
        times.push(started.elapsed());
    }
    Ok(times.split_off(WARM_UP))
}
