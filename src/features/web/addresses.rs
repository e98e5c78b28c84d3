//! Where an address came from. One that the person typed, or that stands in what the step has
//! read, was not written by a model, so it cannot carry the person's data out.

use linkify::{LinkFinder, LinkKind};
use url::Url;

use crate::{
    base::Trust,
    channels::links_in,
    engine::{
        run::Entry,
        tool::{self, ActionError, ActionResult, Call},
    },
};

const LONGEST_ADDRESS: usize = 2_000;
/// How far back a link that the person sent may be.
const RECENT_TEXTS: i64 = 30;

/// Reads an address as people write it, with or without its scheme.
pub fn parse(text: &str) -> ActionResult<Url> {
    let text = text.trim();
    let whole = if text.contains("://") { text.into() } else { format!("https://{text}") };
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

fn stands_in(url: &Url, text: &str) -> bool {
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]);
    // The two differ on whether a closing bracket belongs to the link or to the sentence.
    let mut links = links_in(text).chain(finder.links(text).map(|link| link.as_str()));
    let is_it = |link: &str| parse(link).is_ok_and(|found| found == *url);
    links.any(|link| is_it(link) || (!link.contains("://") && is_it(&format!("http://{link}"))))
}

/// Whether it stands in the request, or in a recent text of this thread that was not forwarded.
pub async fn was_typed(call: &Call<'_>, url: &Url) -> sqlx::Result<bool> {
    let run = &call.work.run;
    if !run.untrusted && stands_in(url, &run.request) {
        return Ok(true);
    }
    let texts = sqlx::query_scalar!(
        "select body from messages where thread_id = $1 and kind = 'text' and not untrusted
         order by id desc limit $2",
        run.thread.0,
        RECENT_TEXTS,
    );
    let texts = texts.fetch_all(&mut *call.conn().await?).await?;
    Ok(texts.iter().any(|text| stands_in(url, text)))
}

/// Whether it stands in this step's search results or pages.
pub fn was_found(call: &Call<'_>, url: &Url) -> anyhow::Result<bool> {
    let Some(step) = call.path.turns_around() else { return Ok(false) };
    let records = tool::records(&call.work.journal.entries(), Some(&step))?;
    let mut from_web = records.iter().map(|it| &it.outcome).filter(|it| it.mark == Trust::Web);
    Ok(from_web.any(|outcome| stands_in(url, &outcome.content)))
}

/// How many calls to `tool` this step has made. One that failed reached its server all the same.
pub fn calls_in_step(call: &Call<'_>, tool: &str) -> usize {
    let Some(step) = call.path.turns_around() else { return 0 };
    let is_one = |it: &&Entry| it.tool.as_deref() == Some(tool) && it.path.is_within(&step);
    call.work.journal.entries().iter().filter(is_one).count()
}
