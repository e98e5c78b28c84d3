//! Joins texts that piled up behind a run into one request, as people often send one thought in
//! several pieces.

use chrono::TimeDelta;

use super::attachments;
use crate::{
    base::{Run, RunKind, RunState},
    engine::{
        command::shortcuts,
        conversation::messages,
        run::{Ending, Work, runs},
    },
};

/// In bytes. Whatever does not fit becomes the next request.
const LONGEST_REQUEST: usize = 8000;
/// More would be a list of requests too long for one step.
const MOST_JOINED: usize = 8;
/// Counted from the first text. A later text is a new request, with its own time.
const SENT_WITHIN: TimeDelta = TimeDelta::seconds(90);

/// The run's request, together with the texts next in line up to the first shortcut.
pub async fn gather(work: &Work) -> anyhow::Result<String> {
    let run = &work.run;
    let mut request = run.request.clone();
    // Code carries it out if the model fails, which would leave the other texts unanswered.
    if shortcuts::has_fallback(work) {
        return Ok(request);
    }
    let (mut tx, _) = work.begin().await?;
    let in_line = runs::in_line(&mut tx, run.thread).await?;
    let belongs = |next: &&Run| {
        (next.kind, &next.address, next.untrusted) == (RunKind::Text, &run.address, run.untrusted)
            && next.said_at - run.said_at <= SENT_WITHIN
            && next.agent == run.agent
            && next.quotes.is_none()
            && !attachments::is_pending(&next.request)
            && !shortcuts::recognises(work, &next.request)
    };
    for next in
        in_line.iter().filter(|next| next.id != run.id).take_while(belongs).take(MOST_JOINED - 1)
    {
        if request.len() + next.request.len() > LONGEST_REQUEST {
            break;
        }
        request = format!("{request}\n{}", next.request);
        messages::move_to_run(&mut tx, next.id, run.id).await?;
        runs::end(&mut tx, &[Ending { run: next.id, state: RunState::Merged }]).await?;
    }
    runs::set_request(&mut tx, run.id, &request).await?;
    tx.commit().await?;
    Ok(request)
}
