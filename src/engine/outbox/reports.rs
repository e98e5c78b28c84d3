//! Takes in what Twilio says became of a part. A report may come twice, late, ahead of the answer
//! to the send itself, or not at all, and the part ends in the same state.

use super::{
    attempt,
    courier::Courier,
    delivery::{self, Taken},
    fallback, review, trace,
};
use crate::{
    base::PartId,
    channels::{
        Channels,
        twilio::{Progress, Report},
    },
    engine::people,
};

impl Courier {
    /// `part` is the one that the callback's URL named, if any.
    pub async fn take_report(
        &self,
        channels: &Channels,
        part: Option<PartId>,
        report: &Report,
    ) -> sqlx::Result<()> {
        let mut tx = self.pool.begin().await?;
        let id = match part {
            Some(id) => Some(id),
            None => delivery::known_as(&mut tx, &report.provider_id).await?,
        };
        let Some(id) = id else { return Ok(()) };
        let Some(part) = delivery::find(&mut tx, id).await? else { return Ok(()) };
        // A report on the other of two copies, where a send was doubled.
        if part.provider_id.as_ref().is_some_and(|known| *known != report.provider_id) {
            return Ok(());
        }

        people::lock(&mut tx, part.person).await?;
        let now = self.clock.now();
        let review_at = review::first_at(&part.to, now);
        let taken = Taken { part: id, provider_id: Some(report.provider_id.clone()), review_at };
        attempt::record_sent(&mut tx, &[&taken]).await?;
        match &report.progress {
            Progress::Underway => {}
            Progress::Delivered => {
                if delivery::mark_delivered(&mut tx, id).await? {
                    trace::delivered(&part);
                }
            }
            Progress::Failed(error) => fallback::fail(&mut tx, channels, &part, error, now).await?,
        }
        tx.commit().await
    }
}
