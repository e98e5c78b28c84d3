//! What every model is told of the person and the conversation.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conversation::{Conversation, sent_bytes};
pub use super::conversation::{LONGEST_LINE, section};
use crate::base::Words;

#[derive(Serialize, Deserialize)]
pub struct Briefing {
    /// The time, and who the person is.
    pub(super) basics: String,
    pub(super) conversation: String,
    /// The same in parts, if the classifier may be shown only some of it.
    #[serde(skip)]
    pub(super) crowded: Option<Box<Conversation>>,
    /// The ids of what the last reply showed, which only a specialist can use.
    #[serde(default)]
    pub(super) last_shown: String,
    /// The instructions to follow. Journals store them under this other name.
    #[serde(rename = "skill")]
    pub(super) instructions: Option<String>,
    /// The answer to a request that cannot be carried out at all.
    #[serde(default)]
    pub(super) refusal: Option<Words>,
    pub request: String,
    #[serde(skip)]
    pub(super) choices: Option<Choices>,
    /// The specialist whose question the request seems to answer.
    #[serde(skip)]
    pub asker: Option<Asker>,
    /// Whether the history has grown long enough to be summarised.
    #[serde(skip)]
    pub summary_due: bool,
}

impl Briefing {
    /// The context, then the request.
    pub fn prompt(&self) -> String {
        self.prompt_with(&self.conversation, "")
    }

    /// The same for the classifier. If the briefing is crowded, history gives way to fit in `bytes`.
    pub(super) fn prompt_within(&self, bytes: impl FnOnce() -> usize) -> String {
        let Some(conversation) = &self.crowded else { return self.prompt() };
        let room = bytes().saturating_sub(sent_bytes(&self.prompt_with("", "")));
        self.prompt_with(&conversation.within(room), "")
    }

    /// The same for a specialist.
    pub fn prompt_with_ids(&self) -> String {
        self.prompt_with(&self.conversation, &self.last_shown)
    }

    fn prompt_with(&self, conversation: &str, ids: &str) -> String {
        let Self { basics, instructions, request, .. } = self;
        let instructions = instructions.as_deref().unwrap_or_default();
        format!("{basics}{conversation}{ids}{instructions}\nNew text:\n{request}")
    }

    /// Whether the request is like "tldr?", which means nothing to a step that sees no history.
    pub(super) fn may_mean_an_earlier_link(&self) -> bool {
        let has_link = |text: &str| crate::channels::links_in(text).next().is_some();
        self.request.split_whitespace().count() <= 3
            && !has_link(&self.request)
            && self.conversation.lines().rev().take(3).any(has_link)
    }

    /// All that a delegate is told beside its task.
    pub fn basics(&self) -> &str {
        &self.basics
    }

    /// Adopts the choice that the classifier's `answer` names, if there is one.
    pub(super) fn choose(&mut self, answer: &Value) {
        let Some(Choices { field, instructions, .. }) = self.choices.take() else { return };
        self.instructions =
            instructions.into_iter().find(|it| answer[field] == it.0).map(|it| it.1);
    }
}

/// Instructions that the classifier may pick from, by giving a name in `field`.
pub struct Choices {
    pub field: &'static str,
    pub description: &'static str,
    /// Each after its name.
    pub instructions: Vec<(String, String)>,
}

/// What features add to a briefing.
#[derive(Default)]
pub struct Additions {
    /// Sections about the person, which a delegate is shown too.
    pub basics: String,
    /// Whether there was more to say in `basics` than fits.
    pub is_crowded: bool,
    pub conversation: String,
    pub instructions: Option<String>,
    /// Only the first feature that offers any is heard.
    pub choices: Option<Choices>,
    pub refusal: Option<Words>,
}

impl Additions {
    pub(super) fn and(mut self, more: Self) -> Self {
        self.basics += &more.basics;
        self.is_crowded |= more.is_crowded;
        self.conversation += &more.conversation;
        self.instructions = self.instructions.or(more.instructions);
        self.choices = self.choices.or(more.choices);
        self.refusal = self.refusal.or(more.refusal);
        self
    }
}

#[derive(Clone)]
pub struct Asker {
    pub agent: String,
    /// Whether prompts show its question only as a stub.
    pub is_withheld: bool,
}
