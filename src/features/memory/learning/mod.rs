//! Learns from ordinary talk. The classifier proposes facts, and code decides which are kept.

mod heard;
mod speech;
mod switch;
mod tool;

use serde_json::json;

use self::{
    heard::{Heard, TOLD, Told},
    speech::Speech,
};
use super::{
    actions,
    forgetting::marks,
    gist::{self, Gist},
    recall, store,
    tools::{ForgetFact, RememberFact},
};
use crate::{
    base::{RunKind, is_among, words},
    engine::{
        plan::learning::Lesson,
        run::{Work, journal},
        tool::{Record, Tool},
    },
};

pub use heard::FACTS;
pub use switch::{Learning, LearningBefore, SetLearning, recognise};
pub use tool::LearnFacts;

/// Both limits keep the receipt short.
const MOST_FACTS: usize = 5;
const LONGEST_FACT: usize = 200;
/// How many of the nearest facts a new one may repeat.
const COMPARED: usize = 5;

pub async fn pick(work: &Work) -> anyhow::Result<Option<Lesson>> {
    let Some(told) = work.journal.get::<Told>(&TOLD)? else { return Ok(None) };
    let run = &work.run;
    let is_own = run.kind == RunKind::Text && !run.untrusted;
    let Some(speech) = Speech::of(&told.request).filter(|_| is_own) else { return Ok(None) };
    // A burst has one text on each line.
    let asked: Gist =
        told.request.lines().filter(|line| asks_to_remember(line)).flat_map(gist::of).collect();
    let is_on = switch::is_on(&mut *work.services.conn().await?, run.person).await?;
    if !is_on && asked.is_empty() {
        return Ok(None);
    }
    let name = work.person.name.as_deref();

    let (handled, mut facts) = (handled(work)?, Vec::<Heard>::new());
    for Heard { text, replaces } in &told.facts {
        let claim = gist::without_own_name(text, name, &speech.own);
        let is_asked = gist::of(claim).intersection(&speech.own).all(|word| asked.contains(word));
        if facts.len() == MOST_FACTS
            || !(is_on || is_asked)
            || text.chars().count() > LONGEST_FACT
            || !gist::of(text).is_disjoint(&handled)
            || facts.iter().any(|earlier| gist::are_same(&earlier.text, text))
        {
            continue;
        }
        let replaces = replaces.filter(|&id| facts.iter().all(|it| it.replaces != Some(id)));
        let mut conn = work.services.conn().await?;
        let old = match replaces {
            Some(id) => store::find(&mut conn, run.person, run.thread, id.into()).await?,
            None => None,
        };
        // The classifier saw only a stub of an untrusted fact, so it cannot know that it is wrong.
        let old = old.filter(|old| !old.untrusted);
        if !speech.bears_out(claim, old.as_ref().map(|old| old.text.as_str()))
            || (old.is_none() && actions::is_full(&mut conn, run.person).await?)
            || (!is_asked
                && (marks::was_forgotten(&mut conn, &work.services, run.person, text).await?
                    || marks::was_forgotten(&mut conn, &work.services, run.person, claim).await?))
        {
            continue;
        }
        drop(conn);
        let nearest =
            recall::nearest(&work.services, run.person, run.thread, text, COMPARED).await?;
        let is_repeat = |known: &str| {
            // A stored fact may name anyone, so only the person's known name is left out.
            let known_claim = gist::without_own_name(known, name, &gist::of(known));
            gist::are_same(known, text) || gist::are_same(known_claim, claim)
        };
        if !nearest.iter().chain(&old).any(|known| is_repeat(&known.text)) {
            facts.push(Heard { text: text.clone(), replaces: old.map(|old| old.id.0) });
        }
    }
    Ok((!facts.is_empty()).then(|| Lesson { tool: &LearnFacts, args: json!({"facts": facts}) }))
}

/// A model may answer "remember…" directly, and give the fact only in its `facts`.
/// "Remember when…" asks for nothing.
fn asks_to_remember(text: &str) -> bool {
    const LOOKS_BACK: &str = "when how what where who why time times day days night those back me";
    let words = words(text);
    let is_courtesy =
        |word: &&str| is_among("hi hey ok okay please pls can could you and also", word);
    let rest: Vec<_> = words.iter().map(String::as_str).skip_while(is_courtesy).collect();
    let ["remember", told @ ..] = &rest[..] else { return false };
    let opening = told.iter().find(|word| !is_among("that the this one last", word));
    let is_past = told.iter().any(|word| is_among("was used", word));
    opening.is_some_and(|word| !is_among(LOOKS_BACK, word))
        && (!is_past || told.first() == Some(&"that"))
        && !told.iter().any(|word| is_among("lol haha lmao", word))
        && !text.contains('?')
}

/// The words of the facts that the run's steps have dealt with. A step words a fact in its own way,
/// so one word in common is enough to leave it to that step.
fn handled(work: &Work) -> anyhow::Result<Gist> {
    let mut handled = Gist::new();
    for entry in work.journal.entries().iter() {
        let tool = entry.tool.as_deref().unwrap_or_default();
        if [RememberFact::NAME, ForgetFact::NAME].contains(&tool) {
            handled.extend(gist::of(&journal::read::<Record>(entry)?.outcome.shown.render().body));
        }
    }
    Ok(handled)
}
