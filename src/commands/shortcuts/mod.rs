//! Everyday requests that code is sure of. Each becomes a tool call, so it passes the same policy
//! and journal as a model's would.

use serde_json::{Value, json};

use crate::{
    domain::{Text, Trust, words},
    store::changes,
    tools::{self, Call, Record, Work, scheduler, undo::Undo},
    when,
};

const PATH: &str = "shortcut";

/// Whether `text` looks like a shortcut, and so must not be merged with the texts around it.
pub fn recognises(work: &Work, text: &str) -> bool {
    words(text) == ["undo"] || new_reminder(work, text).is_some()
}

/// Carries out the run's request if it is a shortcut. `None` hands it to the model.
pub async fn answer(work: &Work) -> anyhow::Result<Option<Text>> {
    if let Some(record) = work.journal.get::<Record>(PATH)? {
        return Ok(Some(record.into_answer()));
    }
    let text = &work.run.request;
    let (tool, arguments): (&dyn tools::AnyTool, _) = if words(text) == ["undo"] {
        let latest = changes::latest(&mut *work.services.conn().await?, work.run.thread).await?;
        (&Undo, json!({"change": latest.first().map_or(0, |change| change.id)}))
    } else if let Some(arguments) = new_reminder(work, text) {
        (&scheduler::Create, arguments)
    } else {
        return Ok(None);
    };
    let record = tools::invoke(Call::new(work, PATH, &Trust::Trusted), tool, &arguments).await?;
    Ok(Some(record.into_answer()))
}

fn new_reminder(work: &Work, text: &str) -> Option<Value> {
    let (schedule, text) = text.strip_prefix("remind me ")?.split_once(" to ")?;
    when::parse(schedule, work.run.said_at, work.person.zone).ok()?;
    Some(json!({"schedule": schedule, "text": text}))
}
