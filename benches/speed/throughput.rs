//! Texts a second from senders who each wait for one answer before they send the next.

use std::time::{Duration, Instant};

use anyhow::Result;
use futures::future::try_join_all;

use crate::{
    phones::Phones,
    report::Report,
    rig::{Database, Rig, Service},
    usage,
};

const SENDERS: usize = 32;
const PEOPLE: usize = 320;
const WARM_UP: Duration = Duration::from_secs(2);
const TIME: Duration = Duration::from_secs(10);

/// A hundred messages for each person. Their summaries fall due at different times, as in real use.
const HISTORY: &str = "
    insert into messages (person_id, thread_id, kind, address, body, untrusted, sent_at)
    select person_id, threads.id, (array['text', 'answer'])[n % 2 + 1], address,
           'an earlier message about topic ' || n, false, now()
    from generate_series(1, 100) n, threads join addresses using (person_id) order by n;
    update threads set summary = 'They talked about the garden and the weather.',
        summarised_through = (select id from messages where thread_id = threads.id
                              order by id desc offset 12 + threads.id % 14 * 2 limit 1)";

/// A rate, and the processor time that each text took.
struct Load {
    per_second: f64,
    service: Duration,
    postgres: Duration,
    senders_and_fakes: Duration,
}

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let mut note = |measure: &str, load: &Load| {
        report.note(measure, &format!("{:.0}/s", load.per_second));
        let Load { service, postgres, senders_and_fakes: rest, .. } = load;
        let shares =
            format!("service {service:.2?}, Postgres {postgres:.2?}, benchmark {rest:.2?}");
        report.note("CPU for each", &shares);
    };

    let (database, service) = populated(rig, PEOPLE).await?;
    let phones = Phones { rig, service: &service };
    let direct = apply(phones, &database, PEOPLE, Phones::talk).await?;
    note("Direct answers", &direct);
    note("Full runs", &apply(phones, &database, PEOPLE, Phones::ask_for_work).await?);
    let limit = Duration::from_micros(700);
    report.time_under("The service's CPU for a direct answer", direct.service, limit);
    drop(service);

    let (database, service) = populated(rig, PEOPLE * 10).await?;
    let phones = Phones { rig, service: &service };
    let rate = apply(phones, &database, PEOPLE * 10, Phones::talk).await?.per_second;
    let change = (rate / direct.per_second - 1.0) * 100.0;
    let figure = format!("{rate:.0}/s, {change:+.0}%");
    report.judge("Ten times the people and history", &figure, "within 20%", change >= -20.0);
    Ok(())
}

pub async fn populated(rig: &Rig, people: usize) -> Result<(Database, Service)> {
    let database = rig.database(&format!("people_{people}")).await?;
    let service = rig.serve(&database).await?;
    Phones { rig, service: &service }.enrol(people).await?;
    database.drained().await?;
    database.run(HISTORY).await?;
    database.settle().await?;
    Ok((database, service))
}

async fn apply<'a>(
    phones: Phones<'a>,
    database: &Database,
    people: usize,
    send: impl AsyncFn(Phones<'a>, usize) -> Result<()>,
) -> Result<Load> {
    let send_for = async |time: Duration| {
        let (started, send) = (Instant::now(), &send);
        let senders = (0..SENDERS).map(async |sender| {
            let mut count = 0;
            for person in (sender..people).step_by(SENDERS).cycle() {
                if started.elapsed() >= time {
                    break;
                }
                send(phones, person).await?;
                count += 1;
            }
            anyhow::Ok(count)
        });
        let count: u32 = try_join_all(senders).await?.iter().sum();
        database.drained().await?;
        anyhow::Ok((count, started.elapsed()))
    };
    let cpu = || {
        let postgres = usage::family_cpu(phones.rig.postgres_pid()?)?;
        anyhow::Ok([usage::cpu(phones.service.pid())?, postgres, usage::cpu(std::process::id())?])
    };

    send_for(WARM_UP).await?;
    let before = cpu()?;
    let (count, elapsed) = send_for(TIME).await?;
    let after = cpu()?;
    let [service, postgres, senders_and_fakes] =
        std::array::from_fn(|index| after[index].saturating_sub(before[index]) / count);
    let per_second = f64::from(count) / elapsed.as_secs_f64();
    Ok(Load { per_second, service, postgres, senders_and_fakes })
}
