//! Where an address came from. One that the person typed, or that stands in what the step has
//! read, was not written by a model, so it cannot carry the person's data out.

use std::collections::HashSet;

use linkify::{LinkFinder, LinkKind};
use url::Url;

use crate::{
    base::Trust,
    channels::links_in,
    db::Conn,
    engine::{
        run::{JournalEntry, Work},
        tool::{self, ActionError, ActionResult, Call, Record},
    },
};

const LONGEST_ADDRESS: usize = 2_000;
/// How far back a link that the person sent may be.
const RECENT_TEXTS: i64 = 30;
/// In one step. Reading on fetches the page again, which its server sees.
const MOST_FETCHES: usize = 20;

/// Reads an address as people write it, with or without its scheme.
pub fn parse(text: &str) -> ActionResult<Url> {
    let text = text.trim();
    let whole = if has_scheme(text) { text.into() } else { format!("https://{text}") };
    let is_fit = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && url.as_str().len() <= LONGEST_ADDRESS
    };
    let mut url = Url::parse(&whole).ok().filter(is_fit).ok_or_else(|| {
        ActionError::refused("That is not a web address. I open only http and https links.")
    })?;
    // It is never sent.
    url.set_fragment(None);
    Ok(url)
}

/// One further in, as in an archive's address, belongs to the path.
fn has_scheme(text: &str) -> bool {
    text.split_once("://").is_some_and(|(start, _)| !start.contains(['/', '?', '#', '.']))
}

fn stands_in(url: &Url, text: &str) -> bool {
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]);
    // The two differ on whether a closing bracket belongs to the link or to the sentence.
    let mut links = links_in(text).chain(finder.links(text).map(|link| link.as_str()));
    let is_it = |link: &str| parse(link).is_ok_and(|found| found == *url);
    links.any(|link| is_it(link) || (!has_scheme(link) && is_it(&format!("http://{link}"))))
}

/// Whether it stands in the request, or in a recent text of this thread that was not forwarded.
pub async fn was_typed(call: &Call<'_>, url: &Url) -> sqlx::Result<bool> {
    let run = &call.work.run;
    if !run.untrusted && stands_in(url, &run.request) {
        return Ok(true);
    }
    let texts = typed(&mut *call.conn().await?, call.work, RECENT_TEXTS).await?;
    Ok(texts.iter().any(|text| stands_in(url, text)))
}

/// The newest first.
async fn typed(conn: &mut Conn, work: &Work, most: i64) -> sqlx::Result<Vec<String>> {
    let texts = sqlx::query_scalar!(
        "select body from messages where thread_id = $1 and kind = 'text' and not untrusted
         order by id desc limit $2",
        work.run.thread.0,
        most,
    );
    texts.fetch_all(conn).await
}

/// Whether it stands in this step's search results or pages.
pub fn was_found(call: &Call<'_>, url: &Url) -> anyhow::Result<bool> {
    let Some(step) = call.path.turns_around() else { return Ok(false) };
    let records = tool::records(&call.work.journal.entries(), Some(&step))?;
    let mut from_web = records.iter().map(|it| &it.outcome).filter(|it| it.mark == Trust::Web);
    Ok(from_web.any(|outcome| stands_in(url, &outcome.content)))
}

/// How many addresses this step has opened with `tool`, besides the one that `source` names. A
/// call that failed reached its server all the same.
pub fn others_in_step(call: &Call<'_>, tool: &str, source: &str) -> usize {
    let Some(step) = call.path.turns_around() else { return 0 };
    let is_one = |it: &&JournalEntry| it.tool.as_deref() == Some(tool) && it.path.is_within(&step);
    let source_of =
        |it: &JournalEntry| serde_json::from_str::<Record>(&it.value).ok()?.outcome.source;
    let sources: Vec<_> =
        call.work.journal.entries().iter().filter(is_one).map(source_of).collect();
    if sources.len() >= MOST_FETCHES {
        return sources.len();
    }
    let others: HashSet<_> =
        sources.iter().flatten().map(|it| it.as_str()).filter(|it| *it != source).collect();
    others.len() + sources.iter().filter(|it| it.is_none()).count()
}
