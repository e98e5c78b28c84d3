//! An answer that would take several messages is sent as its opening and a link. Receipts,
//! questions, links and notices of failure stay in the text, since a page may never be opened.

use crate::{
    actions, channels,
    domain::{PartKind, Reply, RunKind, Text},
    pages::{answer, links},
    store::{Conn, pages::PageKind},
    tools::Work,
};

/// Whether the reply is one for [`shorten`] to look at.
pub fn is_long(work: &Work, reply: &Reply) -> bool {
    work.services.config.public_url.is_some()
        && work.run.kind != RunKind::Command
        && channels::render(&reply.render().body, work.run.address.channel()).len() > 1
}

/// Stores the page and returns what to text instead. `None` if the reply should go as it is.
pub async fn shorten(conn: &mut Conn, work: &Work, reply: &Reply) -> anyhow::Result<Option<Reply>> {
    let (services, run) = (&work.services, &work.run);
    if !is_long(work, reply) {
        return Ok(None);
    }
    let may_move = |kind: &PartKind| matches!(kind, PartKind::Answer | PartKind::List);
    let (kept, moved) = (reply.only(|kind| !may_move(kind)), reply.only(may_move));
    let answers = moved.only(|kind| *kind == PartKind::Answer);
    let question = answers.parts().last().and_then(|answer| answer.closing_question());
    let moved = moved.render();
    let opening = answer::opening(&moved.body);
    if opening == moved.body.trim() {
        return Ok(None);
    }

    let (mut person, untrusted) = (work.person.clone(), moved.untrusted);
    let mut scope = work.scope(conn, &mut person);
    let content = answer::content(&run.request, work.harmless(moved));
    let id = actions::pages::insert(&mut scope, &run.address, PageKind::Answer, &content).await?;
    let link = services.link(&links::issue(&mut scope, id, PageKind::Answer).await?);
    let short = Text::marked(format!("{opening}\nRead it all: {link}"), untrusted);
    Ok(Some(
        kept.with(PartKind::Link, short).with(PartKind::Question, question.unwrap_or_default()),
    ))
}
