//! Gathers a briefing. Its size is bounded however long the history is, and it shows untrusted text
//! only as a stub.

use futures::future::{try_join, try_join_all};

use super::{
    briefing::{Additions, Briefing, section},
    conversation::Conversation,
    situation, summary,
};
use crate::engine::{
    conversation::{Past, Recent, Span, history, wording},
    run::Work,
};

/// In characters.
const HISTORY: usize = 5000;
pub(super) const WAITING: &str =
    "Waiting for approval, and not done until they text OK with its code (a plain yes will not do)";

pub async fn briefing(work: &Work, request: String) -> anyhow::Result<Briefing> {
    let (services, person, thread) = (&work.services, &work.person, &work.thread);
    let recent = services.batches.submit(Span::of(thread, summary::DUE_AT));
    let (Recent { past, receipt }, added) = try_join(recent, additions(work, &request)).await?;
    let timed = &services.abilities().timed_messages;
    let line = |message: &Past| wording::message_line(message, person.zone, timed);
    let quoted = match work.run.quotes {
        Some(message) => history::find(&mut *services.conn().await?, thread.id, message).await?,
        None => None,
    };
    let receipt = receipt.filter(|it| !it.untrusted);
    let situation = [
        section(WAITING, situation::waiting_approvals(work, &past).await?),
        section("The new text replies to", quoted.as_ref().map(line)),
        section("About the new text", situation::timing(work).await?),
    ];
    let conversation = Conversation {
        summary: thread.summary.clone(),
        messages: last_that_fit(past.iter().map(line)),
        added: added.conversation,
        receipt: receipt.map(|it| it.body.into()),
        situation: situation.concat(),
    };
    Ok(Briefing {
        basics: [now(work), section("Their name", wording::name_line(person)), added.basics]
            .concat(),
        conversation: conversation.whole(),
        crowded: added.is_crowded.then(|| Box::new(conversation)),
        last_shown: section("Last shown", situation::last_shown(&past)),
        asker: situation::asker(&past, &request, timed),
        summary_due: past.len() >= summary::DUE_AT,
        instructions: added.instructions,
        choices: added.choices,
        refusal: added.refusal,
        request,
    })
}

/// What all features add, in their order. They look it up at the same time.
async fn additions(work: &Work, request: &str) -> anyhow::Result<Additions> {
    let each = work.services.abilities().context.iter().map(|add| add(work, request));
    Ok(try_join_all(each).await?.into_iter().fold(Additions::default(), Additions::and))
}

/// All that an isolated step is told beside its task.
pub async fn for_isolated_step(work: &Work) -> sqlx::Result<String> {
    let mut context = now(work);
    for add in &work.services.abilities().isolated_context {
        context += &add(work).await?;
    }
    context += &section("About the task", situation::timing(work).await?);
    Ok(context.trim_end().to_owned())
}

fn now(Work { services, person, .. }: &Work) -> String {
    format!(
        "Now: {} ({}{}).\n",
        services.clock.now().with_timezone(&person.zone).format("%A %-d %B %Y, %H:%M"),
        person.zone,
        if person.zone_stated { "" } else { ", guessed" },
    )
}

fn last_that_fit(lines: impl DoubleEndedIterator<Item = String>) -> Vec<String> {
    let mut length = 0;
    let fits = |line: &String| {
        length += line.chars().count();
        length <= HISTORY
    };
    let mut kept: Vec<_> = lines.rev().take_while(fits).collect();
    kept.reverse();
    kept
}
