//! "Remember that ...".

use async_trait::async_trait;
use serde_json::json;

use super::tools::{self, RememberFact};
use crate::engine::{
    command::{self, Meaning, Sent, Shortcut, ShortcutAction, Words, time_words},
    run::Work,
};

#[derive(Debug)]
struct Remember(String);

pub fn recognise(words: Words, _: Sent) -> Option<Box<dyn Shortcut>> {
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

#[async_trait]
impl Shortcut for Remember {
    fn meaning(&self) -> Meaning {
        Meaning::ForEveryThread
    }

    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        let needs_judging = tools::needs_judging(work, &self.0).await?;
        Ok(self.fallback().filter(|_| !needs_judging))
    }

    fn fallback(&self) -> Option<ShortcutAction> {
        Some(ShortcutAction::Call(&RememberFact, json!({"fact": self.0, "unjudged": true})))
    }
}
