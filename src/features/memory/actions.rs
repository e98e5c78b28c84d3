//! Remembers and forgets. Only an exact repeat counts as known, and a fact replaces another only
//! when the person or a model says which. What is forgotten reaches no prompt again.

use super::{
    forgetting::{self, FactsChanged},
    store::{self, Fact, FactId, Matching, NewFact},
};
use crate::{
    base::{PersonId, Text, Thread, ThreadId},
    db::Conn,
    engine::{
        conversation::threads,
        tool::{ActionError, ActionResult, Scope, bounded, quote},
    },
};

const LONGEST_FACT: usize = 500;
/// How many of the newest facts are compared letter by letter with a new one.
const COMPARED: i64 = 100;
/// The Sørensen–Dice similarity from which two facts count as close.
const CLOSE_SPELLING: f64 = 0.6;

/// Stores `text`. A correction is known in the same threads as the fact that it `replaces`.
pub async fn remember(
    scope: &mut Scope<'_>,
    text: &str,
    replaces: Option<FactId>,
) -> ActionResult<Text> {
    let text = bounded("fact", text, LONGEST_FACT)?;
    let mut replaced = None;
    let thread = match replaces {
        Some(id) => {
            replaced = Some(find(scope.conn, scope.person.id, scope.thread, id).await?);
            store::thread_of(scope.conn, id).await?
        }
        None => {
            let is_main = threads::get(scope.conn, scope.thread).await?.number == Thread::MAIN;
            (!is_main).then_some(scope.thread)
        }
    };
    let replaced = replaced.filter(|old| old.text != text);
    let fact = NewFact {
        person: scope.person.id,
        thread,
        run: scope.run,
        text: &text,
        untrusted: scope.untrusted,
        now: scope.now,
    };
    let is_known = store::is_known(scope.conn, &fact).await?;
    if is_known && replaced.is_none() {
        return Ok(Text::marked(format!("Already remembered: {}", quote(&text)), scope.untrusted));
    }

    let added = if is_known { None } else { Some(store::insert(scope.conn, &fact).await?) };
    let mut receipt = vec![Text::trusted(format!("Remembered: {}", quote(&text)))];
    if let Some(old) = &replaced {
        forgetting::hide(scope, old.id).await?;
        receipt.push(line("It replaces", old));
    }
    let forgotten = replaced.iter().map(|old| old.id).collect();
    Ok(scope.record(Text::join(receipt, "\n"), FactsChanged { added, forgotten }).await?)
}

/// Stores `text` where no model has judged whether it corrects a fact, and names one that it might.
pub async fn remember_unjudged(scope: &mut Scope<'_>, text: &str) -> ActionResult<Text> {
    let text = bounded("fact", text, LONGEST_FACT)?;
    let neighbour = neighbour(scope.conn, scope.person.id, scope.thread, &text).await?;
    let receipt = remember(scope, &text, None).await?;
    let kept = neighbour.map(|fact| line("I kept both. The earlier one", &fact));
    Ok(Text::join([receipt, kept.unwrap_or_default()], "\n"))
}

/// A fact that is worded so like `text` that `text` may be its correction. Only someone who
/// understands both can tell. `None` for an exact repeat.
pub async fn neighbour(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    text: &str,
) -> sqlx::Result<Option<Fact>> {
    let mut close = store::sharing_words(conn, person, thread, text).await?;
    // Words alone miss facts that are all small words, or in a script without spaces.
    let lower = text.to_lowercase();
    let similarity = |fact: &Fact| strsim::sorensen_dice(&fact.text.to_lowercase(), &lower);
    let newest = store::newest(conn, person, thread, COMPARED).await?;
    close.extend(newest.into_iter().filter(|fact| similarity(fact) >= CLOSE_SPELLING));
    if close.iter().any(|fact| fact.text == text) {
        return Ok(None);
    }
    Ok(close.into_iter().max_by(|one, other| similarity(one).total_cmp(&similarity(other))))
}

pub async fn forget(scope: &mut Scope<'_>, id: FactId) -> ActionResult<Text> {
    let fact = find(scope.conn, scope.person.id, scope.thread, id).await?;
    forgetting::hide(scope, id).await?;
    let receipt = line("Forgotten", &fact);
    Ok(scope.record(receipt, FactsChanged { added: None, forgotten: vec![id] }).await?)
}

/// A fact that this thread knows.
pub async fn find(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    id: FactId,
) -> ActionResult<Fact> {
    store::find(conn, person, thread, id)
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
        "" => store::newest(conn, person, thread, limit).await,
        _ => store::search(conn, person, thread, words, Matching::AnyWord, limit).await,
    }
}

/// `lead`, then the fact word for word.
pub fn line(lead: &str, fact: &Fact) -> Text {
    Text::marked(format!("{lead}: {}", quote(&fact.text)), fact.untrusted)
}
