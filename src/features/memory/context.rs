//! The facts that every prompt shows.

use super::{
    store::{self, Matching},
    tools,
};
use crate::{
    base::Text,
    engine::{
        plan::{Additions, section},
        run::Work,
    },
};

const MATCHING_FACTS: i64 = 5;
pub const FACTS: usize = 10;

/// The facts that share a word with the request, and then the newest.
pub async fn add_facts(work: &Work, request: &str, added: &mut Additions) -> sqlx::Result<()> {
    let (person, thread, conn) =
        (work.run.person, work.run.thread, &mut *work.services.conn().await?);
    let mut known = store::newest(conn, person, thread, FACTS as i64).await?;
    if known.len() == FACTS {
        let matching =
            store::search(conn, person, thread, request, Matching::AnyWord, MATCHING_FACTS).await?;
        known.retain(|fact| matching.iter().all(|other| other.id != fact.id));
        known.splice(..0, matching);
    }
    added.basics += &section("Some stored facts", known.iter().take(FACTS).map(tools::fact_line));
    Ok(())
}

pub async fn read_withheld(work: &Work, id: i64) -> sqlx::Result<Option<Text>> {
    let (run, conn) = (&work.run, &mut *work.services.conn().await?);
    let found = store::find(conn, run.person, run.thread, id.into()).await?;
    Ok(found.map(|it| Text::marked(it.text, it.untrusted)))
}
