//! The welcome is added to a person's first answer, so it costs no extra text.

use super::parts::{PartKind, Reply};
use crate::{
    base::Text,
    engine::{
        conversation::threads,
        people::{self, Locked},
        run::Work,
    },
};

const GREETING: &str = "I'm Textaide. Try \"remind me at 5pm to call mom\", \"add milk to \
                        groceries\" or \"what's on my calendar tomorrow\". \"undo\" takes back a \
                        change, and /help has more.";
/// Carriers act on the word before we see it.
const KEYWORDS: &str = " Careful: \"cancel\" or \"stop\" alone unsubscribes you.";

pub async fn give(conn: &mut Locked, work: &Work) -> sqlx::Result<Reply> {
    // Read afresh, as the run may have set their zone.
    let person = people::get(conn, work.person.id).await?;
    people::mark_welcomed(conn, person.id).await?;
    let warning =
        if work.run.address.channel().capabilities().has_keywords { KEYWORDS } else { "" };
    let guess = people::guess(conn, &person, work.services.clock.now()).await?;
    Ok(PartKind::Welcome.saying(format!("{GREETING}{warning}")).with(PartKind::ZoneGuess, guess))
}

/// What goes with `reply` if it is the first to its person, or in a thread that a tag has started.
pub async fn introductions(conn: &mut Locked, work: &Work, reply: &Reply) -> sqlx::Result<Reply> {
    let mut introductions = Reply::default();
    if reply.is_empty() {
        return Ok(introductions);
    }
    // Another run may have welcomed them meanwhile.
    if !work.person.welcomed && !people::get(conn, work.person.id).await?.welcomed {
        introductions = give(conn, work).await?;
    }
    if !work.thread.announced && threads::announce(conn, work.thread.id).await? {
        let started = format!("Started @agent{}, a new thread.", work.thread.number);
        introductions.push(PartKind::Opening, Text::trusted(started));
    }
    Ok(introductions)
}
