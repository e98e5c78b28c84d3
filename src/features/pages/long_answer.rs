//! An answer that would take several messages is sent as its opening and a link. Receipts,
//! questions, links and notices of failure stay in the text, since a page may never be opened.

use super::{
    actions, answer, links,
    store::{Content, PageKind},
};
use crate::{
    base::{RunKind, Text},
    channels,
    db::Conn,
    engine::{
        reply::{PartKind, Reply},
        run::Work,
    },
};

/// A reply, parted into a page and what is still texted.
pub struct LongAnswer {
    page: Content,
    opening: Text,
    kept: Reply,
    question: Option<Text>,
}

impl LongAnswer {
    /// `None` if the reply should go as it is. It formats the whole reply, so hold no transaction.
    pub fn of(work: &Work, reply: &Reply) -> Option<Self> {
        let is_long = work.services.config.public_url.is_some()
            && work.run.kind != RunKind::Command
            && channels::render(&reply.render().body, work.run.address.channel()).len() > 1;
        if !is_long {
            return None;
        }
        let may_move = |kind: &PartKind| matches!(kind, PartKind::Answer | PartKind::List);
        let (kept, moved) = (reply.only(|kind| !may_move(kind)), reply.only(may_move));
        let answers = moved.only(|kind| *kind == PartKind::Answer);
        let question = answers.parts().last().and_then(|answer| answer.closing_question());
        let moved = moved.render();
        let opening = Text::marked(answer::opening(&moved.body), moved.untrusted);
        if opening.body == moved.body.trim() {
            return None;
        }
        let page = answer::content(&work.run.request, work.harmless(moved));
        Some(Self { page, opening, kept, question })
    }

    /// Stores the page and returns what to text.
    pub async fn store(self, conn: &mut Conn, work: &Work) -> anyhow::Result<Reply> {
        let Self { page, opening, kept, question } = self;
        let mut person = work.person.clone();
        let mut scope = work.scope(conn, &mut person);
        let id = actions::insert(&mut scope, &work.run.address, PageKind::Answer, &page).await?;
        let link = work.services.link(&links::issue(&mut scope, id, PageKind::Answer).await?);
        let short =
            Text::marked(format!("{}\nRead it all: {link}", opening.body), opening.untrusted);
        Ok(kept.with(PartKind::Link, short).with(PartKind::Question, question.unwrap_or_default()))
    }
}
