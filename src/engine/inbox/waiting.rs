//! What a person hears while their request is being worked on. Most hear nothing, as the answer
//! comes first.

use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::webhook_reply::{Promise, WebhookReply};
use crate::{
    base::{MessageKind, Text},
    engine::{
        conversation::Notes,
        run::{JournalPath, Progress, Work},
    },
};

const NOTED: JournalPath = JournalPath::named("progress-note");

/// Sends the acknowledgement and progress note while `work` runs. `since` is when it began.
pub async fn alongside<T>(
    work: &Work,
    webhook: &mut WebhookReply,
    acknowledgement: Option<Text>,
    since: Instant,
    working: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    let ended = CancellationToken::new();
    let working = async {
        let _ends = ended.drop_guard_ref();
        working.await
    };
    // Not raced, so that a note is never cancelled halfway through its commit.
    let (outcome, spoken) =
        tokio::join!(working, speak(work, webhook, acknowledgement, since, &ended));
    if let Err(error) = spoken {
        tracing::warn!("cannot say that work is under way: {error:#}");
    }
    outcome
}

async fn speak(
    work: &Work,
    webhook: &mut WebhookReply,
    acknowledgement: Option<Text>,
    since: Instant,
    ended: &CancellationToken,
) -> anyhow::Result<()> {
    let lasts_until = async |time| timeout_at(time, ended.cancelled()).await.is_err();
    // Acknowledge only in a webhook's response. It is not worth a text of its own.
    if let Some((text, last_moment)) = acknowledgement.zip(webhook.last_moment)
        && lasts_until(last_moment).await
        && let Some(promise) = webhook.promise()
    {
        say(work, Some(promise), text, Progress::default()).await?;
    }
    let is_noted = work.journal.get::<()>(&NOTED)?.is_some();
    if !is_noted && lasts_until(since + work.services.config.progress_note_after).await {
        let text = Text::trusted(phrase!(still_working));
        say(work, webhook.promise(), text, Progress::entry(&NOTED, &())?).await?;
    }
    Ok(())
}

async fn say(
    work: &Work,
    promise: Option<Promise>,
    text: Text,
    beside: Progress,
) -> anyhow::Result<()> {
    let kind = MessageKind::Acknowledgement;
    let says = Some(work.statement(kind, text, Notes::default(), promise.is_some()));
    let part = work.commit(Progress { says, ..beside }).await?;
    if let Some(promise) = promise {
        promise.keep(part);
    }
    Ok(())
}
