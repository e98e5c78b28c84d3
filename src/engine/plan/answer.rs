//! The result of a run.

use crate::{
    base::{RunState, Text},
    engine::{
        agent::Unanswered,
        reply::{PartKind, Reply},
        run::Work,
        tool::{self, Mention},
    },
};

pub struct Answer {
    pub reply: Reply,
    pub state: RunState,
    /// The specialist that asked the reply's question, or else that wrote it alone.
    pub agent: Option<String>,
    /// What it showed, for the next text to refer to.
    pub mentions: Vec<Mention>,
}

impl Answer {
    pub fn failed(notice: Text) -> Self {
        Self { state: RunState::Failed, ..PartKind::Notice.of(notice).into() }
    }

    /// For a run that failed before it did anything.
    pub fn failure(why: Unanswered) -> Self {
        Self::failed(Text::trusted(format!(
            "Sorry, I couldn't do that: {why}. Nothing was changed."
        )))
    }

    /// For a run that failed too often. Includes what it did get done.
    pub fn gave_up(work: &Work) -> Self {
        let notice = "Sorry, something went wrong on my side and I couldn't finish that.";
        let done = tool::shown(&work.calls().unwrap_or_default());
        Self { state: RunState::Failed, ..done.and(PartKind::Notice.saying(notice)).into() }
    }

    #[must_use]
    pub fn with(mut self, kind: PartKind, text: Text) -> Self {
        self.reply.push(kind, text);
        self
    }
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        Self { reply, state: RunState::Done, agent: None, mentions: Vec::new() }
    }
}
