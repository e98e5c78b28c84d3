//! Fetches what prompts and lists show only as a stub. The text comes with its mark.

use std::{fmt::Display, sync::Arc};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    action::{ActionError, ActionResult},
    call::Call,
    definition::{AnyTool, Tool},
    outcome::Outcome,
};
use crate::{
    base::{Trust, without_tokens},
    engine::conversation::{history, media},
    features::{lists, memory, reminders},
};

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![Arc::new(ReadStored)]
}

/// What a model sees in place of an untrusted entry.
pub fn stub(kind: &str, id: impl Display) -> String {
    format!("{}{kind} {id}]", ReadStored::STUB_OPENING)
}

pub struct ReadStored;

impl ReadStored {
    const STUB_OPENING: &str = "[withheld ";

    pub fn is_needed_for(prompt: &str) -> bool {
        prompt.contains(Self::STUB_OPENING)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ReadArgs {
    kind: Kind,
    id: i64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Message,
    Reminder,
    Fact,
    Item,
    Photo,
    Document,
    Name,
}

impl Tool for ReadStored {
    const NAME: &str = "read_withheld";
    const DESCRIPTION: &str = "Read what is behind a [withheld KIND ID] stub, only if the task depends on it. Read all \
         that you need at once.";
    const ONLY_READS: bool = true;
    type Args = ReadArgs;

    async fn perform(&self, call: &mut Call<'_>, args: ReadArgs) -> ActionResult<Outcome> {
        let (person, thread, id) = (call.work.run.person, call.work.run.thread, args.id);
        let conn = &mut *call.conn().await?;
        let found = match args.kind {
            Kind::Message => {
                history::find(conn, thread, id.into()).await?.map(|it| (it.body, it.untrusted))
            }
            Kind::Reminder => {
                reminders::find(conn, person, id.into()).await?.map(|it| (it.text, it.untrusted))
            }
            Kind::Fact => memory::find(conn, person, thread, id.into())
                .await?
                .map(|it| (it.text, it.untrusted)),
            Kind::Name => call.work.person.name.clone().zip(Some(call.work.person.name_untrusted)),
            Kind::Item => lists::items(conn, person, None)
                .await?
                .into_iter()
                .find(|item| item.id.0 == id)
                .map(|it| (format!("{} ({})", it.text, it.list), it.untrusted)),
            // A tool's result is text, so the agent loop shows the file itself.
            Kind::Photo | Kind::Document => {
                media::find(conn, thread, id.into()).await?.map(|_| ("It follows.".into(), true))
            }
        };
        let (text, untrusted) = found.ok_or_else(|| ActionError::refused("No such entry."))?;
        Ok(Outcome::read(without_tokens(&text), Trust::stored(untrusted)))
    }
}
