//! "Remember that ...", and "what do you know about ..." when no model can answer it.

use serde_json::json;

use super::tools::{self, RememberFact, ShowFacts};
use crate::engine::{
    command::{self, AnyShortcut, Meaning, Sent, Shortcut, ShortcutAction, Typed, time_words},
    run::Work,
};

#[derive(Debug)]
struct Remember(String);

pub fn recognise(words: Typed, _: Sent) -> Option<Box<dyn AnyShortcut>> {
    let fact = words.after("remember that")?;
    // "remember that song we heard" is a question, and a correction must find the fact it replaces.
    let is_statement = fact.starts_with("i|i'm|i've|my|our|we|we're")
        || (fact.contains("is|are|has|likes|loves|hates|prefers|lives|works")
            && !fact.contains("who|which|that|where|i|we|you"));
    let needs_context = fact.starts_with("it|it's|he|she|they|is|time|one|thing|when|you")
        || fact.contains("this|these|now|instead|anymore|no longer|actually")
        || fact.contains("need to|have to|must|gotta|i told you|i said")
        || time_words::mentions_time(fact)
        || command::asks_for_more(fact);
    let sure = is_statement && !needs_context && fact.len() >= 3 && !words.is_question();
    // Any other closing mark may be part of a password.
    sure.then(|| Box::new(Remember(fact.typed().trim_end_matches(['.', ',']).to_owned())) as _)
}

impl Shortcut for Remember {
    fn meaning(&self) -> Meaning {
        Meaning::ForEveryThread
    }

    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        let needs_judging = tools::needs_judging(work, &self.0).await?;
        Ok(Shortcut::fallback(self).filter(|_| !needs_judging))
    }

    fn fallback(&self) -> Option<ShortcutAction> {
        Some(ShortcutAction::Call(&RememberFact, json!({"fact": self.0, "unjudged": true})))
    }
}

#[derive(Debug)]
struct Recall(String);

pub fn recognise_question(words: Typed, _: Sent) -> Option<Box<dyn AnyShortcut>> {
    let subject = words
        .skip("tell me")
        .after("what do you know|what do you remember|what you know|what did i tell you|what did i say")?
        .after("about")?;
    let query = if subject.is("me") { "" } else { subject.text() };
    (!subject.is_empty() && !command::asks_for_more(subject))
        .then(|| Box::new(Recall(query.to_owned())) as _)
}

impl Shortcut for Recall {
    fn meaning(&self) -> Meaning {
        Meaning::Likely
    }

    /// A model also searches past messages, and knows about the world.
    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        Ok(Shortcut::fallback(self).filter(|_| work.services.models.is_none()))
    }

    fn fallback(&self) -> Option<ShortcutAction> {
        Some(ShortcutAction::Call(&ShowFacts, json!({"query": self.0})))
    }
}
