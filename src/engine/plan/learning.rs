//! Lets a feature keep what a text told in passing.
//!
//! It is stored by a tool call that belongs to no step. So it passes the policy and the journal
//! like any other, yet never counts as the change that the text asked for. It comes after the
//! steps, which may have stored or forgotten the same thing.

use futures::future::BoxFuture;
use serde_json::Value;

use crate::{
    base::Trust,
    engine::{
        reply::Reply,
        run::{JournalPath, Work},
        tool::{self, AnyTool, Call, Invocation, Record},
    },
};

const LEARNED: JournalPath = JournalPath::named("learned");

/// Picks what to keep of a run. `None` if that is nothing.
pub type Learn = fn(&Work) -> BoxFuture<'_, anyhow::Result<Option<Lesson>>>;

/// The call that stores what was picked.
pub struct Lesson {
    pub tool: &'static dyn AnyTool,
    pub args: Value,
}

/// Stores the lesson, unless that has been done.
pub async fn learn(work: &Work) -> anyhow::Result<()> {
    let (Some(pick), None) = (work.services.abilities().learn, record(work)?) else {
        return Ok(());
    };
    let Some(Lesson { tool, args }) = pick(work).await? else { return Ok(()) };
    let (path, trust) = (LEARNED, Trust::stored(work.run.untrusted));
    tool::invoke(Call::new(work, &path, &trust), Invocation { tool, args: &args }, &[]).await?;
    Ok(())
}

/// The receipt, or the request for approval. Nobody asked for this, so a refusal is not told.
pub fn shown(work: &Work) -> anyhow::Result<Reply> {
    Ok(record(work)?.filter(Record::has_acted).map(|it| it.outcome.shown).unwrap_or_default())
}

pub(super) fn has_acted(work: &Work) -> bool {
    matches!(record(work), Ok(Some(record)) if record.has_acted())
}

fn record(work: &Work) -> anyhow::Result<Option<Record>> {
    work.journal.get(&LEARNED)
}
