//! One fast call decides whether a text is simple talk. When in doubt it is work, since a wrong
//! guess that way costs only calls.

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    Answer, Briefing, caps, claims, prose, structured,
    team::{Delegation, Member, Team},
    workflows,
};
use crate::{
    agents::{self, CLASSIFIER, Payer, Unanswered},
    domain::{Text, Workflow},
    tools::{Work, attachments},
};

const ACKNOWLEDGEMENT: &str = "On it.";
/// A longer acknowledgement would cost a second SMS segment, and is likely an answer.
const LONGEST_ACKNOWLEDGEMENT: usize = 140;

pub enum Classified {
    Talk(Text),
    /// No model may be asked for now.
    Capped(Answer),
    Work {
        acknowledgement: Text,
        specialist: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    needs_async_work: bool,
    immediate_response: String,
    specialist: Option<String>,
    skill: Option<String>,
}

/// Its deadline counts from `since`. If the text calls for a skill, its instructions are added to
/// `briefing`.
pub async fn classify(
    work: &Work,
    briefing: &mut Briefing,
    since: Instant,
) -> anyhow::Result<Classified> {
    let marked = |words: &str| Text::marked(words, work.run.untrusted);
    let to_planner =
        Classified::Work { acknowledgement: marked(ACKNOWLEDGEMENT), specialist: None };
    let team = Team::of(work, &briefing.request);
    if briefing.uses_skill()
        || briefing.missing_skill().is_some()
        || Workflow::asked_for(&briefing.request).is_some()
        || team.delegation == Delegation::Once
    {
        return Ok(to_planner);
    }

    let mut request = CLASSIFIER.request(briefing.prompt());
    request.system += &team.roster();
    request.system += &workflows::roster();
    request.schema = Some(schema(!briefing.skills.is_empty()));
    let deadline = work.deadline.min(since + work.services.config.classifier_deadline);
    let payer = Payer { deadline, ..work.into() };
    let reply = agents::ask_once(&payer, "classify", &CLASSIFIER, &request).await?;
    if let Err(Unanswered::OverBudget(reached)) = reply {
        return caps::stopped(work, reached).await.map(Classified::Capped);
    }
    let output = reply.ok().and_then(|reply| structured::read::<Output>(&reply).ok());

    let Some(output) = output else { return Ok(to_planner) };
    briefing.use_skill(output.skill.as_deref().unwrap_or_default());
    if briefing.uses_skill() {
        return Ok(to_planner);
    }
    let words = prose::fit_to_send(&output.immediate_response);
    let usable = !words.is_empty() && !claims::claims_action(&words);
    let is_beyond_talk = claims::asks_for_change(&briefing.request)
        || attachments::are_in(&briefing.request)
        || claims::promises_work(&words);
    if !output.needs_async_work && usable && !is_beyond_talk {
        return Ok(Classified::Talk(marked(&words)));
    }
    let acknowledges =
        output.needs_async_work && usable && words.chars().count() <= LONGEST_ACKNOWLEDGEMENT;
    Ok(Classified::Work {
        acknowledgement: marked(if acknowledges { &words } else { ACKNOWLEDGEMENT }),
        // A delegate sees no history, so the planner must word its task.
        specialist: output.specialist.filter(|name| {
            matches!(team.member(name), Some(Member::Specialist(_)))
                || Workflow::named(name).is_some()
        }),
    })
}

fn schema(has_skills: bool) -> Value {
    let mut fields = json!({
        "needsAsyncWork": {"type": "boolean"},
        "immediateResponse": {"type": "string"},
        "specialist": {"type": "string", "description": "A specialist's name, or empty"},
    });
    if has_skills {
        fields["skill"] = json!({"type": "string", "description": "A skill that fits, or empty"});
    }
    let required: Vec<_> = fields.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({"type": "object", "properties": fields, "required": required, "additionalProperties": false})
}
