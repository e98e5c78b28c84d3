//! Remembers and forgets. A fact is stored once, a correction replaces it, and what is forgotten
//! reaches no prompt again.

use super::{ActionError, ActionResult, Scope, bounded, quote, subject, undo::Reversal};
use crate::{
    domain::{FactId, PersonId, Text, Thread, ThreadId},
    store::{
        Conn,
        facts::{self, Fact, Matching, NewFact},
        history, threads,
    },
};

const LONGEST_FACT: usize = 500;

/// Stores `text`, in place of the fact `replaces` and of any that it plainly corrects.
pub async fn remember(
    scope: &mut Scope<'_>,
    text: &str,
    replaces: Option<FactId>,
) -> ActionResult<Text> {
    let text = bounded("fact", text, LONGEST_FACT)?;
    let is_main = threads::get(scope.conn, scope.thread).await?.number == Thread::MAIN;
    let (gist, subject) = (subject::gist(&text), subject::subject(&text));
    let fact = NewFact {
        person: scope.person.id,
        thread: (!is_main).then_some(scope.thread),
        run: scope.run,
        text: &text,
        gist: if gist.is_empty() { &text } else { &gist },
        subject: subject.as_deref(),
        untrusted: scope.untrusted,
        now: scope.now,
    };
    let replaced = match replaces {
        Some(id) => Some(find(scope.conn, scope.person.id, scope.thread, id).await?),
        None => None,
    };
    // A correction of spelling alone leaves the gist as it was.
    let is_respelt = |old: &Fact| old.text != text && subject::gist(&old.text) == gist;
    if !replaced.as_ref().is_some_and(is_respelt) && facts::is_known(scope.conn, &fact).await? {
        return Ok(Text::marked(format!("Already remembered: {}", quote(&text)), scope.untrusted));
    }

    let mut outdated = facts::on_same_subject(scope.conn, &fact).await?;
    let also = replaced.filter(|old| outdated.iter().all(|fact| fact.id != old.id));
    outdated.extend(also);
    let added = facts::insert(scope.conn, &fact).await?;
    let mut receipt = vec![Text::trusted(format!("Remembered: {}", quote(&text)))];
    for old in &outdated {
        bury(scope, old.id).await?;
        receipt.push(line("It replaces", old));
    }
    let forgotten = outdated.iter().map(|fact| fact.id).collect();
    let reversal = Reversal::Facts { added: Some(added), forgotten };
    Ok(scope.record(Text::join(receipt, "\n"), reversal).await?)
}

pub async fn forget(scope: &mut Scope<'_>, id: FactId) -> ActionResult<Text> {
    let fact = find(scope.conn, scope.person.id, scope.thread, id).await?;
    bury(scope, id).await?;
    let receipt = line("Forgotten", &fact);
    Ok(scope.record(receipt, Reversal::Facts { added: None, forgotten: vec![id] }).await?)
}

pub(super) async fn restore(
    scope: &mut Scope<'_>,
    added: Option<FactId>,
    forgotten: &[FactId],
) -> sqlx::Result<()> {
    for &id in forgotten {
        facts::set_forgotten(scope.conn, id, false).await?;
        history::unhide(scope.conn, id).await?;
    }
    match added {
        Some(id) => bury(scope, id).await,
        None => Ok(()),
    }
}

/// A fact that this thread knows.
pub async fn find(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    id: FactId,
) -> ActionResult<Fact> {
    facts::find(conn, person, thread, id)
        .await?
        .ok_or_else(|| ActionError::refused("There is no such fact."))
}

/// The thread's facts that have any of `words`, best first. With no words, its newest.
pub async fn recall(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    words: &str,
    limit: i64,
) -> sqlx::Result<Vec<Fact>> {
    match words {
        "" => facts::newest(conn, person, thread, limit).await,
        _ => facts::search(conn, person, thread, words, Matching::AnyWord, limit).await,
    }
}

/// `lead`, then the fact word for word.
pub fn line(lead: &str, fact: &Fact) -> Text {
    Text::marked(format!("{lead}: {}", quote(&fact.text)), fact.untrusted)
}

/// Removes a fact from every place that a model could learn it from.
async fn bury(scope: &mut Scope<'_>, id: FactId) -> sqlx::Result<()> {
    facts::set_forgotten(scope.conn, id, true).await?;
    history::hide(scope.conn, scope.person.id, id, scope.run).await?;
    threads::drop_summaries(scope.conn, scope.person.id).await
}
