//! Takes in what a provider says became of a part. A report may come twice, late, ahead of the
//! answer to the send itself, or not at all, and the part ends in the same state.

use chrono::{DateTime, Utc};

use super::{
    delivery::{self, Delivery},
    fallback, parts, post, trace,
};
use crate::{
    base::PartId,
    channels::{Progress, Report},
    engine::{budget, people::Locked, services::Services},
};

/// `part` is the one that the callback's URL named, if any.
pub async fn take_report(
    services: &Services,
    part: Option<PartId>,
    report: &Report,
) -> sqlx::Result<()> {
    let mut tx = services.pool.begin().await?;
    let id = match part {
        Some(id) => Some(id),
        None => delivery::known_as(&mut tx, &report.provider_id).await?,
    };
    let Some(id) = id else { return Ok(()) };
    let Some(part) = delivery::find(&mut tx, id).await? else { return Ok(()) };
    // The part was sent twice, and this report is about the other send.
    if part.provider_id.as_ref().is_some_and(|known| *known != report.provider_id) {
        return Ok(());
    }
    let ((mut tx, _), now) = (Locked::person(tx, part.person).await?, services.clock.now());
    record_sent(&mut tx, &part, Some(&report.provider_id), now).await?;
    match &report.progress {
        Progress::Underway => {}
        Progress::Delivered => {
            if delivery::mark_delivered(&mut tx, id).await? {
                trace::delivered(&part);
            }
        }
        Progress::Failed(error) => {
            fallback::fail(&mut tx, &services.channels, &part, error, now).await?
        }
    }
    tx.commit().await
}

/// Marks a part as sent, and charges for it once.
pub(super) async fn record_sent(
    conn: &mut Locked,
    part: &Delivery,
    provider_id: Option<&str>,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    delivery::mark_sent(conn, part.id, provider_id, post::first_review(&part.to, now)).await?;
    let charge = parts::take_charge(conn, part.id).await?;
    budget::charge(conn, charge.as_slice()).await
}
