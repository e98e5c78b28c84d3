//! Whether the admin API stays quick with a million messages.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::Value;
use textaide::when;
use tokio::time::sleep;

use crate::{
    report::{Report, percentile},
    rig::{ADMIN_TOKEN, Rig},
};

const LIMIT: Duration = Duration::from_millis(100);
const ROUNDS: usize = 20;

/// Each list, with filters that match much, little, only the oldest rows, and nothing.
const LISTS: &str = "
    people people?q=1999 people?blocked=true people?capped=true threads threads?person=1
    messages messages?person=1 messages?person=2000 messages?thread=1 messages?thread=2000
    messages?through=500 messages?kind=answer messages?kind=notice messages?person=1&kind=notice
    messages?run=00000000-0000-0000-0000-00000000002a
    messages?delivery=failed messages?delivery=pending messages?delivery=failed&person=2000
    messages?q=dentist messages?q=invoice messages?q=zeppelin messages?q=submarine
    messages?q=dentist+piano messages?q=piano&person=1 messages?q=dentist&person=1
    messages?q=dentist&person=7 messages?q=are+you+there messages?q=(212)+555-0101
    runs runs?person=1 runs?person=2000 runs?thread=1 runs?thread=2000 runs?state=failed
    runs?state=open runs?state=cancelled runs?kind=scheduled runs?person=1&state=failed
    reminders reminders?person=1 reminders?state=done reminders?state=paused
    memory memory?person=2000 memory?q=zeppelin lists lists?person=2000 lists?list=chores
    pages approvals accounts skills agents mcp-servers
    queue queue/dead queue/dead?person=2000 audit audit?person=2000 audit?action=run.retry
    usage usage?by=person usage?by=agent usage?by=model usage?person=1";
const OVERVIEWS: &str = "overview overview?range=week overview?range=month";

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let database = rig.database("admin").await?;
    // Only to create the schema, whose indexes the seeding drops for a while.
    drop(rig.serve(&database).await?);
    let daily = when::parse("every day at 9am", chrono::Utc::now(), chrono_tz::UTC)?;
    let schedule = format!("'{}'", serde_json::to_string(&daily)?);
    database.run(&include_str!("admin.sql").replace(":schedule", &schedule)).await?;
    let service = rig.serve(&database).await?;
    database.run("vacuum analyze").await?;
    // The overview's totals are kept by the service itself, as they would have been all month.
    let started = Instant::now();
    while database.count("select through from activity_mark").await? < 1_000_000 {
        ensure!(started.elapsed().as_secs() < 300, "the totals do not catch up");
        sleep(Duration::from_millis(250)).await;
    }
    database.run("vacuum analyze activity").await?;
    database.run("checkpoint").await?;

    let get = async |path: &str| {
        let request = rig.http.get(format!("{}/admin/api/{path}", service.url));
        let started = Instant::now();
        let body =
            request.bearer_auth(ADMIN_TOKEN).send().await?.error_for_status()?.bytes().await?;
        anyhow::Ok((started.elapsed(), serde_json::from_slice::<Value>(&body)?))
    };
    let (_, month) = get("overview?range=month").await?;
    ensure!(month["total"]["received"] == 500_000, "the overview misses texts");

    for (what, paths) in [("list", LISTS), ("overview", OVERVIEWS)] {
        let mut slowest = (Duration::ZERO, "");
        for path in paths.split_whitespace() {
            let (mut times, mut page) = (Vec::new(), path.to_owned());
            for _ in 0..ROUNDS {
                let (time, reply) = get(&page).await?;
                times.push(time);
                let joint = if path.contains('?') { '&' } else { '?' };
                let next = reply["next"].as_str().map(|next| format!("{path}{joint}cursor={next}"));
                page = next.unwrap_or_else(|| path.to_owned());
            }
            slowest = slowest.max((percentile(&mut times, 95), path));
        }
        let measure = format!("Slowest {what} with a million messages (`{}`), p95", slowest.1);
        report.time_under(&measure, slowest.0, LIMIT);
    }
    Ok(())
}
