//! The memory agent's tools for facts and past messages. A model sees an untrusted one only as a
//! stub, and a past message without its approval code or link token.

use chrono::Datelike;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    actions, neighbours, recall,
    store::{self, Fact},
};
use crate::{
    base::{Effect, Text, Trust, without_nul},
    engine::{
        budget::{self, By, usage},
        conversation::{message_line, stub},
        plan::section,
        reply::PartKind,
        run::Work,
        tool::{ActionError, ActionResult, Call, Outcome, Proposal, Tool, given, quote},
    },
};

const FACTS_RECALLED: usize = 12;
const FACTS_OFFERED: usize = 5;
const MESSAGES_RECALLED: usize = 6;
const NEIGHBOURS: &str = "If it corrects one of these, store it again with that id as replaces";

/// A fact as a model may see it, with the day on which it was stored.
pub fn fact_line(fact: &Fact, work: &Work) -> String {
    let text = if fact.untrusted { &stub("fact", fact.id) } else { &fact.text };
    let [then, now] =
        [fact.created_at, work.services.clock.now()].map(|it| it.with_timezone(&work.person.zone));
    let day = then.format(if then.year() == now.year() { "%-d %b" } else { "%-d %b %Y" });
    format!("id {}: {text} ({day})", fact.id)
}

/// Whether `fact` is so like a stored one that a model should say if it is a correction. With no
/// model, or no budget left for one, it is better stored unjudged than not at all.
pub async fn needs_judging(work: &Work, fact: &str) -> sqlx::Result<bool> {
    if work.services.models.is_none() {
        return Ok(false);
    }
    if neighbours::of(work, fact).await?.is_empty() {
        return Ok(false);
    }
    let (run, conn) = (&work.run, &mut *work.services.conn().await?);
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
        let old = match args.replaces {
            Some(id) => Some(by_id(call, id).await?),
            None => None,
        };
        Ok(Proposal::new(Effect::Steer, actions::proposal(&args.fact, old.as_ref())))
    }

    async fn perform(&self, call: &mut Call<'_>, args: RememberArgs) -> ActionResult<Outcome> {
        let work = call.work;
        let close = match (args.replaces, args.unjudged) {
            (None, false) => neighbours::of(work, &args.fact).await?,
            _ => Vec::new(),
        };
        let content = section(NEIGHBOURS, close.iter().map(|fact| fact_line(fact, work)));
        let scope = &mut call.scope().await?;
        let receipt = match (args.replaces, args.unjudged) {
            (None, true) => actions::remember_unjudged(scope, &args.fact).await?,
            (id, _) => actions::remember(scope, &args.fact, id.map(Into::into)).await?,
        };
        Ok(Outcome { content, ..Outcome::receipt(receipt) })
    }
}

pub struct RecallFacts;

#[derive(Deserialize, JsonSchema)]
pub struct RecallArgs {
    /// Key words or a question. Leave out for the newest facts.
    query: Option<String>,
}

impl Tool for RecallFacts {
    const NAME: &str = "recall_facts";
    const DESCRIPTION: &str = "Search stored facts and past messages.";
    const ONLY_READS: bool = true;
    type Args = RecallArgs;

    async fn perform(&self, call: &mut Call<'_>, args: RecallArgs) -> ActionResult<Outcome> {
        let work = call.work;
        let (services, person, thread) = (&*work.services, work.run.person, work.run.thread);
        let limits = (FACTS_RECALLED, MESSAGES_RECALLED);
        let (facts, messages) = match given(&args.query) {
            Some(query) => {
                recall::facts_and_messages(services, person, thread, query, limits).await?
            }
            None => {
                (recall::facts(services, person, thread, "", FACTS_RECALLED).await?, Vec::new())
            }
        };
        let timed = &services.abilities().timed_messages;
        let messages = messages.iter().map(|it| message_line(it, work.person.zone, timed));
        let lines: Vec<_> = facts.iter().map(|it| fact_line(it, work)).chain(messages).collect();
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
        let (run, services) = (&call.work.run, &*call.work.services);
        let query = given(&args.query).unwrap_or_default();
        let facts = recall::facts(services, run.person, run.thread, query, FACTS_RECALLED).await?;
        if facts.is_empty() {
            return Ok(Outcome::listing(phrase!(memory_none_about_that)));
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
    /// Only the one fact with all the words is taken as meant. Any other is offered to choose from.
    async fn target(&self, call: &Call<'_>) -> ActionResult<Fact> {
        let words = match (self.id, &self.fact) {
            (Some(id), _) => return by_id(call, id).await,
            (None, Some(words)) => without_nul(words),
            (None, None) => return Err(ActionError::refused("Give an id or a fact.")),
        };
        let work = call.work;
        let (services, person, thread) = (&*work.services, work.run.person, work.run.thread);
        let limit = FACTS_RECALLED as i64;
        let found =
            store::with_all_words(&mut *call.conn().await?, person, thread, &words, limit).await?;
        let (lead, choices) = match found.len() {
            0 if words.is_empty() => return Err(ActionError::refused("Give an id or a fact.")),
            0 => (
                "No stored fact has all those words. If they mean one of these, give its id",
                recall::facts(services, person, thread, &words, FACTS_OFFERED).await?,
            ),
            1 => return Ok(found[0].clone()),
            _ => ("Several match. Give an id", found),
        };
        if choices.is_empty() {
            return Err(ActionError::refused(phrase!(memory_no_match)));
        }
        let lines: Vec<_> = choices.iter().map(|fact| fact_line(fact, work)).collect();
        Err(ActionError::refused(format!("{lead}:\n{}", lines.join("\n"))))
    }
}

impl Tool for ForgetFact {
    const NAME: &str = "forget_fact";
    const DESCRIPTION: &str = "Forget one fact.";
    type Args = ForgetArgs;

    async fn propose(&self, call: &Call<'_>, args: &ForgetArgs) -> ActionResult<Proposal> {
        let fact = args.target(call).await?;
        let summary = actions::quoted(&fact).map(|fact| phrase!(memory_forget_proposal, fact));
        Ok(Proposal::new(Effect::Change(1), summary))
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
