//! Opens and closes threads. Closing one loses nothing: its reminders go on in the main thread.

use crate::{
    base::{ReminderId, Text, Thread, ThreadId},
    engine::{
        conversation::threads,
        tool::{ActionError, ActionResult, Reversal, Scope},
    },
    features::reminders,
};

pub const MOST_OPEN: u8 = 20;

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
    threads::adopt_reminders(scope.conn, main, &moved).await?;
    threads::close(scope.conn, thread.id, main).await?;

    let mut receipt = format!("Closed @agent{}.", thread.number);
    if !moved.is_empty() {
        receipt += &format!(" Its reminders now come from @agent{}.", Thread::MAIN);
    }
    // "undo" can no longer reach the closed thread.
    if scope.thread == thread.id {
        scope.thread = main;
    }
    let reversal = Reversal::Closed { thread: thread.id, reminders: moved };
    Ok(scope.record(Text::trusted(receipt), reversal).await?)
}

pub async fn reopen(
    scope: &mut Scope<'_>,
    thread: ThreadId,
    reminders: &[ReminderId],
) -> ActionResult<()> {
    make_room(scope).await?;
    threads::reopen(scope.conn, thread).await?;
    Ok(threads::adopt_reminders(scope.conn, thread, reminders).await?)
}

async fn make_room(scope: &mut Scope<'_>) -> ActionResult<()> {
    if threads::open(scope.conn, &[scope.person.id]).await?.len() >= MOST_OPEN.into() {
        return Err(ActionError::refused(format!(
            "You have {MOST_OPEN} threads, which is the limit. Close one with /close."
        )));
    }
    Ok(())
}
