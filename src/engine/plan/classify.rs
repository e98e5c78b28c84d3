//! One fast call decides whether a text is small talk or needs work. When in doubt it is work,
//! since that mistake only costs extra calls.

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    answer::Answer,
    assignment::Assignment,
    briefing::{Briefing, Choices},
    caps,
    conversation::sent_bytes,
    observation::{Observation, object_schema},
    steps::{MOST_STEPS, Step},
    structured,
    team::{Delegation, Member, Team},
    workflow,
};
use crate::{
    base::Text,
    engine::{
        agent::{self, CLASSIFIER, Payer, Unanswered, attachments},
        reply::Reply,
        run::{JournalPath, Work},
    },
    llm::Request,
};

const ACKNOWLEDGEMENT: &str = "On it.";
/// A longer acknowledgement would cost a second SMS segment, and is likely an answer.
const LONGEST_ACKNOWLEDGEMENT: usize = 140;
/// The size of the request for a crowded briefing.
const REQUEST_BYTES: usize = 5000;
/// Room for what a provider's format puts around the prompts and the schema.
const ENVELOPE_BYTES: usize = 450;

pub enum Classified {
    /// It was talk, or no model may be asked for now.
    Answered(Answer),
    NeedsWork {
        assignment: Box<Assignment>,
        acknowledgement: Text,
    },
}

/// A mistake in one of the fields that may be absent must not lose the others, so they are read
/// as any JSON.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    #[serde(default)]
    asks_for_change: Value,
    needs_async_work: bool,
    immediate_response: String,
    #[serde(default)]
    specialist: Value,
    #[serde(default)]
    specialists: Value,
    /// The fields of features.
    #[serde(flatten)]
    added: Value,
}

/// Its deadline counts from `since`.
pub async fn classify(
    work: &Work,
    mut briefing: Briefing,
    since: Instant,
) -> anyhow::Result<Classified> {
    let to_planner = |briefing| Classified::NeedsWork {
        assignment: Box::new(Assignment::new(briefing)),
        acknowledgement: Text::trusted(phrase!(acknowledgement)),
    };
    let team = Team::of(work, &briefing.request);
    if briefing.instructions.is_some()
        || briefing.refusal.is_some()
        || work.services.abilities().workflow_asked_for(&briefing.request).is_some()
        || team.delegation == Delegation::Once
    {
        return Ok(to_planner(briefing));
    }

    let allowed = work.services.config.classifier_deadline;
    let mut request = request(work, &team, &briefing);
    request.hedge_after = Some(allowed / 2);
    let payer = Payer { deadline: work.deadline.min(since + allowed), ..work.into() };
    let reply =
        agent::ask_once(&payer, &JournalPath::named("classify"), &CLASSIFIER, &request).await?;
    if let Err(Unanswered::OverBudget(reached)) = reply {
        return caps::stopped(work, reached).await.map(Classified::Answered);
    }
    let output = reply.ok().and_then(|reply| structured::read::<Output>(&reply).ok());

    let Some(output) = output else { return Ok(to_planner(briefing)) };
    for Observation { field, take, .. } in &work.services.abilities().observations {
        take(work, &briefing.request, &output.added[field]).await?;
    }
    briefing.choose(&output.added);
    Ok(if briefing.instructions.is_some() {
        to_planner(briefing)
    } else {
        output.decide(work, &team, briefing)
    })
}

fn request(work: &Work, team: &Team<'_>, briefing: &Briefing) -> Request {
    let abilities = work.services.abilities();
    let guidance: String = abilities.observations.iter().map(|it| it.guidance).collect();
    let workflows = workflow::names(&abilities.workflows);
    let system =
        format!("{}{guidance}{}Or, to run now: {workflows}\n", CLASSIFIER.prompt, team.roster());
    let schema = schema(&abilities.observations, briefing.choices.as_ref());
    let fixed_bytes = || ENVELOPE_BYTES + sent_bytes(&system) + schema.to_string().len();
    let prompt = briefing.prompt_within(|| REQUEST_BYTES.saturating_sub(fixed_bytes()));
    Request { system, schema: Some(schema), ..CLASSIFIER.request(prompt) }
}

impl Output {
    fn decide(self, work: &Work, team: &Team<'_>, briefing: Briefing) -> Classified {
        let mut assignment = self.assignment(work, team, briefing);
        let words = agent::fit_to_send(&work.services, &self.immediate_response);
        // Any sign of work overrides the model's "needs no work".
        let mut is_talk = !self.needs_async_work
            && !words.is_empty()
            && words != ACKNOWLEDGEMENT
            && assignment.asks_for_change != Some(true)
            && !assignment.is_staffed()
            && !attachments::are_in(&assignment.briefing.request);

        let asker = assignment.briefing.asker.as_ref();
        let asker = asker.filter(|asker| is_specialist(team, &asker.agent)).cloned();
        if let Some(asker) =
            asker.filter(|it| !assignment.is_staffed() && (it.is_withheld || !is_talk))
        {
            if asker.is_withheld && !is_talk {
                // The classifier could not see what this text says yes or no to.
                assignment.asks_for_change = assignment.asks_for_change.filter(|asks| *asks);
            }
            (assignment.specialist, is_talk) = (Some(asker.agent), false);
        }

        // An isolated step cannot see its own question, so the planner words the answer as a task.
        if let Some(asker) = &assignment.briefing.asker {
            assignment.specialist.take_if(|name| *name == asker.agent && team.is_isolated(name));
        }

        if assignment.briefing.may_mean_an_earlier_link() {
            assignment.specialist.take_if(|name| team.is_isolated(name));
        }

        let words = Text::marked(words, work.run.untrusted);
        if is_talk {
            return Classified::Answered(Reply::from(words).into());
        }
        // If a change may follow, the model's words might claim that it is already made.
        let acknowledges = self.needs_async_work
            && assignment.asks_for_change == Some(false)
            && (1..=LONGEST_ACKNOWLEDGEMENT).contains(&words.body.chars().count());
        let acknowledgement =
            if acknowledges { words } else { Text::trusted(phrase!(acknowledgement)) };
        Classified::NeedsWork { assignment: Box::new(assignment), acknowledgement }
    }

    fn assignment(&self, work: &Work, team: &Team<'_>, briefing: Briefing) -> Assignment {
        let spelt_out = || self.asks_for_change.as_str()?.to_lowercase().parse().ok();
        let asks_for_change = self.asks_for_change.as_bool().or_else(spelt_out);
        let mut assignment = Assignment { asks_for_change, ..Assignment::new(briefing) };

        let listed = self.specialists.as_array().map_or(&[][..], Vec::as_slice);
        let fits = |step: &Step| {
            is_specialist(team, &step.agent) && !step.task.is_empty() && step.depends_on.is_empty()
        };
        let steps: Option<Vec<_>> =
            listed.iter().map(|step| Step::deserialize(step).ok().filter(fits)).collect();
        match steps {
            Some(steps) if (1..=MOST_STEPS).contains(&steps.len()) => assignment.steps = steps,
            // Dropping an invalid step would silently skip work, so leave it to the planner.
            _ if listed.len() > 1 => {}
            _ => {
                let is_known = |it: &&str| {
                    is_specialist(team, it)
                        || workflow::named(&work.services.abilities().workflows, it).is_some()
                };
                assignment.specialist = self.specialist.as_str().filter(is_known).map(Into::into);
            }
        }
        assignment
    }
}

/// A delegate sees no history, so the planner must word its task.
fn is_specialist(team: &Team<'_>, name: &str) -> bool {
    matches!(team.member(name), Some(Member::Specialist(_)))
}

fn schema(observations: &[Observation], choices: Option<&Choices>) -> Value {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let mut fields = json!({
        "asksForChange": flag,
        "needsAsyncWork": flag,
        "immediateResponse": text,
        "specialist": text,
        "specialists": {"type": "array"},
    });
    fields["specialists"]["items"] =
        object_schema(json!({"agent": text, "task": text, "changes": flag}));
    // A model fills them in this order, so those that take no thought come first.
    let (plain, guided): (Vec<_>, Vec<_>) =
        observations.iter().partition(|it| it.guidance.is_empty());
    for observation in plain.into_iter().chain(guided) {
        fields[observation.field] = (observation.schema)();
    }
    if let Some(Choices { field, description, .. }) = choices {
        fields[field] = json!({"type": "string", "description": description});
    }
    object_schema(fields)
}
