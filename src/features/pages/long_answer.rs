//! An answer that would take several messages is sent as its opening and a link. Receipts,
//! questions, links and notices of failure stay in the text, since a page may never be opened.

use async_trait::async_trait;

use super::{
    actions, answer, links,
    store::{self, ANSWER, Content},
};
use crate::{
    base::{Locale, RunKind, Text},
    channels,
    engine::{
        Services,
        people::Locked,
        reply::{LongAnswer, LongAnswers, PartKind, Reply},
        retention,
        run::Work,
    },
};

pub const KEEPING: LongAnswers = LongAnswers {
    shorten,
    kept_after: |conn, person, id| Box::pin(store::answers_after(conn, person, id)),
    delete: |conn, id| Box::pin(store::delete(conn, id.into())),
};

/// A reply, parted into a page and what is still texted.
struct Parted {
    page: Content,
    opening: Text,
    kept: Reply,
    question: Option<Text>,
}

fn shorten(work: &Work, reply: &Reply, locale: &Locale) -> Option<Box<dyn LongAnswer>> {
    let is_long = work.services.config.public_url.is_some()
        && work.run.kind != RunKind::Command
        && channels::render(&reply.render().body.in_locale(locale), work.run.address.channel())
            .len()
            > 1;
    if !is_long {
        return None;
    }
    let may_move = |kind: &PartKind| matches!(kind, PartKind::Answer | PartKind::List);
    let (kept, moved) = (reply.only(|kind| !may_move(kind)), reply.only(may_move));
    let answers = moved.only(|kind| *kind == PartKind::Answer);
    let question = answers.parts().last().and_then(|answer| answer.closing_question());
    let moved = moved.render().map(|body| body.in_locale(locale).into());
    let opening = Text::marked(answer::opening(&moved.body), moved.untrusted);
    if opening.body == moved.body.trim() {
        return None;
    }
    let page = answer::content(&work.run.request, work.harmless(moved), locale);
    Some(Box::new(Parted { page, opening, kept, question }))
}

#[async_trait]
impl LongAnswer for Parted {
    async fn store(self: Box<Self>, conn: &mut Locked, work: &Work) -> anyhow::Result<Reply> {
        let Self { page, opening, kept, question } = *self;
        let mut person = work.person.clone();
        let mut scope = work.scope(conn, &mut person);
        let id = actions::insert(&mut scope, &work.run.address, ANSWER, &page).await?;
        let link = work.services.link(&links::issue(&mut scope, id, ANSWER).await?);
        let short = opening.map(|opening| opening + "\n" + phrase!(pages_read_it_all, link));
        Ok(kept.with(PartKind::Link, short).with(PartKind::Question, question.unwrap_or_default()))
    }
}

pub async fn prune(services: &Services) -> sqlx::Result<()> {
    let kept_for = services.config.retention.messages;
    retention::prune(services, "long answers", kept_for, |before, limit| {
        sqlx::query!(
            "delete from pages where updated_at < $1
             and id in (select id from pages where kind = 'answer' order by id limit $2)",
            before,
            limit
        )
    })
    .await
}
