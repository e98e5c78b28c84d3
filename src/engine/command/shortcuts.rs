//! Carries out shortcuts. Each becomes a tool call, so it passes the same policy and journal as a
//! model's would.

use super::shortcut::{AnyShortcut, Meaning, ShortcutAction};
use crate::{
    base::{RunKind, Trust, Words},
    engine::{
        reply::{PartKind, Reply},
        run::{JournalPath, Work},
        tool::{self, Call, Invocation, Record},
    },
};

const PATH: JournalPath = JournalPath::SHORTCUT;

fn read(work: &Work, text: &str) -> Option<Box<dyn AnyShortcut>> {
    work.services.abilities().shortcut_from(&work.person, text, work.run.said_at)
}

/// Whether `text` looks like a shortcut, and so must not be merged with the texts around it.
pub fn recognises(work: &Work, text: &str) -> bool {
    read(work, text).is_some_and(|shortcut| shortcut.meaning().stands_alone())
}

fn fallback(work: &Work) -> Option<ShortcutAction> {
    read(work, &work.run.request).filter(|_| work.run.kind == RunKind::Text)?.fallback()
}

pub fn has_fallback(work: &Work) -> bool {
    fallback(work).is_some()
}

/// Carries out a shortcut that was handed to a model, after the model failed and did nothing.
pub async fn after_failure(work: &Work) -> anyhow::Result<Option<Reply>> {
    match fallback(work) {
        Some(action) if !work.calls()?.iter().any(Record::has_acted) => {
            carry_out(work, action).await.map(Some)
        }
        _ => Ok(None),
    }
}

/// The reply to a shortcut that an earlier attempt carried out. Ask this before anything is looked
/// up, since the call has changed what would be found.
pub fn earlier_reply(work: &Work) -> anyhow::Result<Option<Reply>> {
    Ok(work.journal.get::<Record>(&PATH)?.map(Record::into_reply))
}

/// Carries out the run's request if it is a shortcut. `None` hands it to the model.
pub async fn answer(work: &Work) -> anyhow::Result<Option<Reply>> {
    let shortcut = read(work, &work.run.request);
    if shortcut.as_ref().is_none_or(|it| it.meaning() == Meaning::BareAnswer) {
        for take in &work.services.abilities().answers {
            if let Some(action) = take(work).await? {
                return carry_out(work, action).await.map(Some);
            }
        }
    }
    let Some(shortcut) = shortcut else { return Ok(None) };
    let Some(action) = shortcut.resolve(work).await? else { return Ok(None) };
    carry_out(work, action).await.map(Some)
}

async fn carry_out(work: &Work, action: ShortcutAction) -> anyhow::Result<Reply> {
    let (tool, calls) = match action {
        ShortcutAction::Say(words) => return say(work, words).await,
        ShortcutAction::Call(tool, arguments) => (tool, vec![(PATH, arguments)]),
        ShortcutAction::Calls(tool, each) => {
            (tool, (0..).map(|n| PATH.child(n)).zip(each).collect())
        }
    };
    let all: Vec<_> = calls.iter().map(|(_, args)| Invocation { tool, args }).collect();
    let (trust, mut reply) = (Trust::stored(work.run.untrusted), Reply::default());
    for (position, (path, _)) in calls.iter().enumerate() {
        let mut call = Call::new(work, path, &trust);
        call.is_shortcut = true;
        let record = tool::invoke(call, all[position], &all[position + 1..]).await?;
        reply = reply.and(record.into_reply());
    }
    Ok(reply)
}

/// Journals the reply although nothing changes, to record that the run was a shortcut.
async fn say(work: &Work, words: Words) -> anyhow::Result<Reply> {
    let path = PATH.child("said");
    if work.journal.get::<String>(&path)?.is_none() {
        let (tx, _) = work.begin().await?;
        work.journal.commit(tx, &path, &words.as_str()).await?;
    }
    Ok(PartKind::Answer.saying(words))
}
