//! Opens and closes threads. Closing one loses nothing: its reminders go on in the main thread.

use serde::{Deserialize, Serialize};

use crate::{
    base::{Text, Thread, ThreadId},
    engine::{
        conversation::{MOST_OPEN, threads},
        tool::{ActionError, ActionResult, Reversal, Scope, Undone},
    },
    features::{
        accounts, alerts,
        reminders::{self, ReminderId},
    },
};

/// Opens a thread with this primary agent, and returns its number.
pub async fn open(scope: &mut Scope<'_>, agent: &str) -> ActionResult<i32> {
    make_room(scope).await?;
    // Someone who wants to be asked before every change wants that in a new thread too.
    let safe = threads::get(scope.conn, scope.thread).await?.safe;
    Ok(threads::insert(scope.conn, scope.person.id, agent, safe, scope.now).await?)
}

/// Call once the thread has no work in progress.
pub async fn close(scope: &mut Scope<'_>, thread: &Thread) -> ActionResult<Text> {
    let main = threads::main(scope.conn, scope.person.id).await?;
    let current = reminders::current(scope.conn, scope.person.id).await?;
    let moved: Vec<_> =
        current.iter().filter(|it| it.thread == thread.id).map(|it| it.id).collect();
    reminders::move_to_thread(scope.conn, main, &moved).await?;
    alerts::move_watches(scope.conn, thread.id, main).await?;
    accounts::drop_in(scope.conn, thread.id).await?;
    threads::close(scope.conn, thread.id).await?;

    let mut receipt = phrase!(thread_closed, number = thread.number);
    if !moved.is_empty() {
        receipt = receipt + " " + phrase!(thread_reminders_moved, number = Thread::MAIN);
    }
    // "undo" can no longer reach the closed thread.
    if scope.thread == thread.id {
        scope.thread = main;
    }
    let reversal = Closed { thread: thread.id, reminders: moved };
    Ok(scope.record(Text::trusted(receipt), reversal).await?)
}

async fn make_room(scope: &mut Scope<'_>) -> ActionResult<()> {
    if threads::open(scope.conn, &[scope.person.id]).await?.len() >= MOST_OPEN.into() {
        return Err(ActionError::refused(phrase!(threads_at_limit, count = MOST_OPEN)));
    }
    Ok(())
}

/// A thread, and the reminders that the main one took over from it.
#[derive(Serialize, Deserialize)]
pub struct Closed {
    thread: ThreadId,
    reminders: Vec<ReminderId>,
}

impl Reversal for Closed {
    fn tag() -> &'static str {
        "closed"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        make_room(scope).await?;
        threads::reopen(scope.conn, self.thread).await?;
        reminders::move_to_thread(scope.conn, self.thread, &self.reminders).await?;
        Ok(Undone::AsBefore)
    }
}
