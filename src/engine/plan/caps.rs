//! Tells a person that a spending cap was reached. Notices may cost money, so scheduled tasks send
//! one per daily cap, and only a few texts an hour get one. That also ends auto-responder loops.

use chrono::TimeDelta;

use super::answer::Answer;
use crate::{
    base::{Cap, RunKind, Text},
    engine::{
        agent::Unanswered,
        budget::{self, Reached, budgets},
        inbox::senders,
        reply::PartKind,
        run::Work,
    },
    when,
};

const MOST_REFUSALS: i32 = 5;
const REFUSALS_WITHIN: TimeDelta = TimeDelta::hours(1);

/// The answer of a run that a cap stopped before it began. Empty after too many notices.
pub async fn stopped(work: &Work, reached: Reached) -> anyhow::Result<Answer> {
    Ok(Answer::failed(notice(work, reached).await?))
}

/// Adds a notice to `answer` if a cap is among the `failures`.
pub async fn explained(
    work: &Work,
    answer: Answer,
    failures: impl AsRef<[Unanswered]>,
) -> anyhow::Result<Answer> {
    let reached = failures.as_ref().iter().find_map(|why| match why {
        Unanswered::OverBudget(reached) => Some(*reached),
        _ => None,
    });
    let Some(reached) = reached else { return Ok(answer) };
    Ok(answer.with(PartKind::Notice, notice(work, reached).await?))
}

/// Empty if the person was told often enough.
async fn notice(work: &Work, Reached { cap, amount }: Reached) -> anyhow::Result<Text> {
    let whose = match cap {
        Cap::Run => {
            let notice = format!("One request may cost {amount} at most. Try it in smaller parts.");
            return Ok(Text::trusted(notice));
        }
        Cap::Person => format!("Your daily budget of {amount}"),
        Cap::Total => "The daily budget that everyone here shares".into(),
    };
    tracing::warn!(person = %work.run.person, ?cap, %amount, "a daily budget is used up");
    let (now, zone) = (work.services.clock.now(), work.person.zone);
    let renewal = budget::renewal(now);
    let until = when::show(renewal, zone);
    let mut conn = work.services.conn().await?;
    if work.run.kind == RunKind::Scheduled {
        // Includes the amount, so a cap that is raised and reached again gets a new notice.
        let occasion = format!("{renewal} {}", amount.0);
        let is_news = budgets::is_first_to_tell(&mut conn, work.run.person, work.run.id, &occasion);
        let notice = format!(
            "{whose} is used up. Until {until} I skip scheduled tasks, and won't say so again. \
             Plain reminders and commands still work."
        );
        return Ok(if is_news.await? { Text::trusted(notice) } else { Text::default() });
    }

    let refusals = senders::count_refusal(&mut conn, &work.run, now, now - REFUSALS_WITHIN).await?;
    let notice = format!(
        "{whose} is used up. Until {until} I can't do free-form texts, so that was not done. \
         Commands still work, and so does wording like \"remind me at 6pm to call Sam\"."
    );
    Ok(match refusals.count {
        ..MOST_REFUSALS => Text::trusted(notice),
        MOST_REFUSALS => {
            let resumes = when::show(renewal.min(refusals.since + REFUSALS_WITHIN), zone);
            Text::trusted(format!("{notice} Others get no reply until {resumes}."))
        }
        _ => Text::default(),
    })
}
