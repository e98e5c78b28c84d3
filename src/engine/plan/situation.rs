//! What code knows of where a conversation stands. No outsider chose any of it, so every model may
//! see it, even of a message that is withheld.

use chrono::TimeDelta;

use super::briefing::Asker;
use crate::{
    base::RunKind,
    engine::{
        conversation::{Past, TimedMessage},
        reply::only_asks,
        run::{Work, runs},
        tool::approvals,
    },
    when,
};

/// How many messages back the ids of what was shown are still offered.
const SHOWN_WITHIN: usize = 4;
const MOST_WORDS_IN_ANSWER: usize = 4;
const LONG_WAIT: TimeDelta = TimeDelta::minutes(2);
const MOST_WAITING: usize = 5;

/// The specialist whose question was the last reply, if `request` is short enough to be no more
/// than the answer.
pub fn asker(past: &[Past], request: &str, timed: &[TimedMessage]) -> Option<Asker> {
    let last = past.iter().rfind(|message| TimedMessage::of(timed, message.kind).is_none())?;
    let is_short = request.split_whitespace().count() <= MOST_WORDS_IN_ANSWER;
    let is_answer = last.asks_a_question && is_short && !only_asks(request);
    Some(Asker { agent: last.agent.clone().filter(|_| is_answer)?, is_withheld: last.untrusted })
}

pub fn last_shown(past: &[Past]) -> Option<&str> {
    past.iter().rev().take(SHOWN_WITHIN).find_map(|message| message.mentions.as_deref())
}

/// One line for each code of this conversation that is still good, without the code.
pub async fn waiting_approvals(work: &Work, past: &[Past]) -> sqlx::Result<Vec<String>> {
    if past.iter().all(|message| message.codes.is_empty()) {
        return Ok(Vec::new());
    }
    let (conn, now) = (&mut *work.services.conn().await?, work.services.clock.now());
    let mut waiting = approvals::issued(conn, work.run.person, &[], now).await?;
    waiting.dedup_by(|one, other| one.code == other.code);
    let line = |call: &approvals::Issued| {
        let asking = past.iter().rfind(|message| message.codes.contains(&call.code))?;
        // A server names its own tools.
        let tool = if work.services.abilities().tool(&call.tool).is_some() {
            &call.tool
        } else {
            "an outside service"
        };
        Some(format!("A call to {tool}, asked {}", when::show(asking.sent_at, work.person.zone)))
    };
    Ok(waiting.iter().filter_map(line).take(MOST_WAITING).collect())
}

/// When a scheduled task last ran, or when a text was sent that has had to wait.
pub async fn timing(work: &Work) -> sqlx::Result<Option<String>> {
    let (run, show) = (&work.run, |at| when::show(at, work.person.zone));
    if run.kind != RunKind::Scheduled {
        let has_waited = work.services.clock.now() - run.said_at > LONG_WAIT;
        return Ok(has_waited.then(|| format!("It was sent {}.", show(run.said_at))));
    }
    let last = match runs::last_ran(&mut *work.services.conn().await?, run).await? {
        Some(at) => format!("It last ran {}.", show(at)),
        None => "This is its first run.".into(),
    };
    Ok(Some(format!(
        "It is a scheduled task that is due: do it now. {last} If it says to text only in some \
         case and that is not so, the step ends silent."
    )))
}
