//! An answer that would take several messages is sent as its opening and a link. Receipts,
//! questions, links and notices of failure stay in the text, since a page may never be opened.

use crate::{
    actions, channels,
    domain::{RunKind, Text},
    orchestrator::Answer,
    pages::{answer, links},
    store::{Conn, pages::PageKind},
    tools::{self, Verdict, Work},
};

/// Whether the answer is one for [`shorten`] to look at.
pub fn is_long(work: &Work, answer: &Answer) -> bool {
    work.services.config.public_url.is_some()
        && work.run.kind != RunKind::Command
        && channels::render(&answer.text.body, work.run.address.channel()).len() > 1
}

/// Stores the page and returns what to text instead. `None` if the answer should go as it is.
pub async fn shorten(
    conn: &mut Conn,
    work: &Work,
    answer: &Answer,
) -> anyhow::Result<Option<Text>> {
    let (services, run, whole) = (&work.services, &work.run, &answer.text);
    if !is_long(work, answer) {
        return Ok(None);
    }
    let (kept, moved) = divide(work, answer)?;
    let opening = answer::opening(&moved);
    if opening == moved.trim() {
        return Ok(None);
    }

    let mut person = work.person.clone();
    let mut scope = work.scope(conn, &mut person);
    let moved = services.harmless(Text::marked(moved, whole.untrusted));
    let content = answer::content(&run.request, moved);
    let id = actions::pages::insert(&mut scope, &run.address, PageKind::Answer, &content).await?;
    let link = services.link(&links::issue(&mut scope, id, PageKind::Answer).await?);
    let short = format!("{opening}\nRead it all: {link}\n{kept}");
    Ok(Some(Text::marked(short.trim_end(), whole.untrusted)))
}

/// The lines that must be texted, and those that may go on a page.
fn divide(work: &Work, answer: &Answer) -> anyhow::Result<(String, String)> {
    let calls = tools::records(&work.journal.entries(), "")?;
    let effects = calls.iter().filter(|call| call.verdict != Verdict::Read);
    let receipts = effects.flat_map(|call| call.outcome.shown.body.lines());
    let vital: Vec<_> = receipts.chain(answer.notices.lines()).collect();
    let own_link = work.services.link("");
    let (kept, moved): (Vec<_>, Vec<_>) =
        answer.text.body.lines().partition(|line| {
            !line.is_empty() && (vital.contains(line) || line.contains(&own_link))
        });
    Ok((kept.join("\n"), moved.join("\n")))
}
