//! What a person is told at a cap. A daily cap is told once, since each telling may cost a text.

use super::Answer;
use crate::{
    agents::Unanswered,
    budget::{self, Reached},
    domain::{Cap, PartKind, Text},
    store::budgets,
    tools::Work,
    when,
};

/// The answer of a run that a cap stopped before it began. Empty if the person already knows.
pub async fn stopped(work: &Work, reached: Reached) -> anyhow::Result<Answer> {
    Ok(Answer::failed(notice(work, reached).await?))
}

/// `answer`, followed by word of the cap if one is among the reasons why its run failed.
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

/// Empty if the person already knows.
async fn notice(work: &Work, Reached { cap, amount }: Reached) -> anyhow::Result<Text> {
    let whose = match cap {
        Cap::Run => {
            let notice = format!("One request may cost {amount} at most. Try it in smaller parts.");
            return Ok(Text::trusted(notice));
        }
        Cap::Person => format!("Your daily budget of {amount}"),
        Cap::Total => "The daily budget that everyone here shares".into(),
    };
    let renewal = budget::renewal(work.services.clock.now());
    // With the amount in it, a cap that is raised and reached again is news again.
    let occasion = format!("{renewal} {}", amount.0);
    let mut conn = work.services.conn().await?;
    if !budgets::is_first_to_tell(&mut conn, work.run.person, work.run.id, &occasion).await? {
        return Ok(Text::default());
    }
    tracing::warn!(person = %work.run.person, ?cap, %amount, "a daily budget is used up");
    Ok(Text::trusted(format!(
        "{whose} is used up. Until {} I can't answer free-form texts or run scheduled tasks, and \
         won't say so again. Reminders, \"remind me at 5pm to...\" and commands such as /usage \
         still work.",
        when::show(renewal, work.person.zone)
    )))
}
