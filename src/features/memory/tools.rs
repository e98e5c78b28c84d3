//! The memory agent's tools for facts and past messages. A model sees an untrusted one only as a
//! stub, and a past message without its approval code or link token.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    actions,
    store::{self, Fact, Matching},
};
use crate::{
    base::{Effect, Text, Trust},
    engine::{
        budget::{self, By, usage},
        conversation::{history, message_line, stub},
        reply::PartKind,
        run::Work,
        tool::{ActionError, ActionResult, Call, Outcome, Proposal, Tool, given, quote},
    },
};

const FACTS_RECALLED: i64 = 12;
const MESSAGES_RECALLED: i64 = 6;
/// A fact as a model may see it.
pub fn fact_line(fact: &Fact) -> String {
    let text = if fact.untrusted { &stub("fact", fact.id) } else { &fact.text };
    format!("id {}: {text}", fact.id)
}

/// Whether `fact` is so like a stored one that a model should say if it is a correction. With no
/// model, or no budget left for one, it is better stored unjudged than not at all.
pub async fn needs_judging(work: &Work, fact: &str) -> sqlx::Result<bool> {
    if work.services.models.is_none() {
        return Ok(false);
    }
    let (run, conn) = (&work.run, &mut *work.services.conn().await?);
    if actions::neighbour(conn, run.person, run.thread, fact).await?.is_none() {
        return Ok(false);
    }
    let (caps, today) = (&work.services.config.budgets, work.services.clock.now().date_naive());
    let own_cap = budget::daily_cap(conn, caps, run.person).await?;
    let spent = usage::summed(conn, By::Day, Some(run.person), today, today).await?;
    let spent = spent.first().map(|day| day.cost).unwrap_or_default();
    Ok(spent < own_cap && !budget::is_shared_cap_reached(conn, caps, today).await?)
}

pub struct RememberFact;

#[derive(Deserialize, JsonSchema)]
pub struct RememberArgs {
    /// One short sentence that stands alone: "My dentist is Lee".
    fact: String,
    /// The id of a fact that this one corrects.
    replaces: Option<i64>,
    /// Set by the shortcut: no model has compared it with the stored facts.
    #[serde(default)]
    #[schemars(skip)]
    unjudged: bool,
}

impl Tool for RememberFact {
    const NAME: &str = "remember_fact";
    const DESCRIPTION: &str = "Store a lasting fact about the person.";
    type Args = RememberArgs;

    async fn propose(&self, call: &Call<'_>, args: &RememberArgs) -> ActionResult<Proposal> {
        let mut summary = vec![Text::trusted(format!("Remember: {}", quote(&args.fact)))];
        if let Some(id) = args.replaces {
            summary.push(actions::line("In place of", &by_id(call, id).await?));
        }
        Ok(Proposal::new(Effect::Steer, Text::join(summary, "\n")))
    }

    async fn perform(&self, call: &mut Call<'_>, args: RememberArgs) -> ActionResult<Outcome> {
        let scope = &mut call.scope().await?;
        let receipt = match (args.replaces, args.unjudged) {
            (None, true) => actions::remember_unjudged(scope, &args.fact).await?,
            (id, _) => actions::remember(scope, &args.fact, id.map(Into::into)).await?,
        };
        Ok(Outcome::receipt(receipt))
    }
}

pub struct RecallFacts;

#[derive(Deserialize, JsonSchema)]
pub struct RecallArgs {
    /// Key words. Leave out for the newest facts.
    query: Option<String>,
}

impl Tool for RecallFacts {
    const NAME: &str = "recall_facts";
    const DESCRIPTION: &str = "Search stored facts and past messages.";
    const ONLY_READS: bool = true;
    type Args = RecallArgs;

    async fn perform(&self, call: &mut Call<'_>, args: RecallArgs) -> ActionResult<Outcome> {
        let (person, thread) = (call.work.run.person, call.work.run.thread);
        let conn = &mut *call.conn().await?;
        let query = given(&args.query).unwrap_or_default();
        let facts = actions::recall(conn, person, thread, query, FACTS_RECALLED).await?;
        let messages = match query {
            "" => Vec::new(),
            _ => history::search(conn, thread, query, MESSAGES_RECALLED).await?,
        };
        let zone = call.work.person.zone;
        let messages = messages.iter().map(|message| message_line(message, zone));
        let lines: Vec<_> = facts.iter().map(fact_line).chain(messages).collect();
        let found = if lines.is_empty() { "Nothing found.".into() } else { lines.join("\n") };
        Ok(Outcome::read(found, Trust::Trusted))
    }
}

/// Only a shortcut calls it.
pub struct ShowFacts;

impl Tool for ShowFacts {
    const NAME: &str = "show_facts";
    const DESCRIPTION: &str = "Send the person the facts that have these words.";
    const ONLY_READS: bool = true;
    type Args = RecallArgs;

    async fn perform(&self, call: &mut Call<'_>, args: RecallArgs) -> ActionResult<Outcome> {
        let (run, conn) = (&call.work.run, &mut *call.conn().await?);
        let query = given(&args.query).unwrap_or_default();
        let facts = actions::recall(conn, run.person, run.thread, query, FACTS_RECALLED).await?;
        if facts.is_empty() {
            return Ok(Outcome::listing("I remember nothing about that."));
        }
        let lines =
            facts.iter().map(|it| Text::marked(format!("- {}", quote(&it.text)), it.untrusted));
        Ok(Outcome::default().showing(PartKind::List, Text::join(lines, "\n")))
    }
}

pub struct ForgetFact;

#[derive(Deserialize, JsonSchema)]
pub struct ForgetArgs {
    id: Option<i64>,
    /// Instead of an id: words that the fact holds.
    fact: Option<String>,
}

impl ForgetArgs {
    async fn target(&self, call: &Call<'_>) -> ActionResult<Fact> {
        let words = match (self.id, &self.fact) {
            (Some(id), _) => return by_id(call, id).await,
            (None, Some(words)) => words,
            (None, None) => return Err(ActionError::refused("Give an id or a fact.")),
        };
        let (person, thread) = (call.work.run.person, call.work.run.thread);
        let conn = &mut *call.conn().await?;
        let found =
            store::search(conn, person, thread, words, Matching::AllWords, FACTS_RECALLED).await?;
        match found.as_slice() {
            [] => Err(ActionError::refused("No stored fact has those words.")),
            [fact] => Ok(fact.clone()),
            several => {
                let lines: Vec<_> = several.iter().map(fact_line).collect();
                Err(ActionError::refused(format!(
                    "Several match. Give an id:\n{}",
                    lines.join("\n")
                )))
            }
        }
    }
}

impl Tool for ForgetFact {
    const NAME: &str = "forget_fact";
    const DESCRIPTION: &str = "Forget one fact.";
    type Args = ForgetArgs;

    async fn propose(&self, call: &Call<'_>, args: &ForgetArgs) -> ActionResult<Proposal> {
        let fact = args.target(call).await?;
        Ok(Proposal::new(Effect::Change(1), actions::line("Forget", &fact)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: ForgetArgs) -> ActionResult<Outcome> {
        let fact = args.target(call).await?;
        actions::forget(&mut call.scope().await?, fact.id).await.map(Outcome::receipt)
    }
}

async fn by_id(call: &Call<'_>, id: i64) -> ActionResult<Fact> {
    let run = &call.work.run;
    actions::find(&mut *call.conn().await?, run.person, run.thread, id.into()).await
}
