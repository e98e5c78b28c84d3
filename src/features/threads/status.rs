//! `/status` and `/id`, which only report. Neither shows anything of another person.

use crate::{
    base::{Text, ThreadId},
    engine::{
        command::{About, Command, counted, excerpt},
        conversation::threads,
        reply::Reply,
        run::{Work, runs},
        tool::{ActionResult, Scope, quote},
    },
    when,
};

pub struct Status;

impl Command for Status {
    fn about(&self) -> About {
        About { name: "status", aliases: &["threads"], arguments: "", summary: "your threads" }
    }

    /// These cannot wait for a model, which answers only once the work in question is over.
    fn is_meant_by(&self, sentence: &str) -> bool {
        const SENTENCES: &str = "whats running|whats still running|what is running|\
            what is still running|is anything still running|anything still running|\
            what are you working on";
        SENTENCES.split('|').any(|it| it == sentence)
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        let mut entries = Vec::new();
        for thread in threads::open(scope.conn, &[scope.person.id]).await? {
            entries.push(entry(work, scope, thread.id).await?);
        }
        Ok(Text::join(entries, "\n\n").into())
    }
}

async fn entry(work: &Work, scope: &mut Scope<'_>, id: ThreadId) -> sqlx::Result<Text> {
    let thread = threads::get(scope.conn, id).await?;
    let activity = threads::activity(scope.conn, id).await?;
    let in_line = runs::in_line(scope.conn, id).await?;
    let agent = work.services.library.selected(&thread.agent);
    let switch = |on| if on { "on" } else { "off" };

    let opening = activity.opening.as_deref().map_or("nothing said yet".into(), excerpt);
    let settings = format!(
        "Agent {} ({}), safe {}, subagents {}",
        agent.name,
        if agent.permits.is_read_only() { "read-only" } else { "write" },
        switch(thread.safe),
        switch(thread.delegates(work.services.config.delegation_default)),
    );
    let progress = match in_line.as_slice() {
        [] => "Idle".into(),
        [only] => format!("Working on {}", excerpt(&only.request)),
        [first, rest @ ..] => {
            format!("Working on {}, {} waiting", excerpt(&first.request), rest.len())
        }
    };
    let last = activity.last_at.map(|at| format!(", last {}", when::show(at, scope.person.zone)));
    let messages = counted(activity.messages.try_into().unwrap_or_default(), "message");
    let body = format!(
        "@agent{}: {opening}\n{settings}\n{progress}\n{messages}{}",
        thread.number,
        last.unwrap_or_default()
    );
    Ok(Text::marked(body, in_line.first().is_some_and(|run| run.untrusted)))
}

pub struct Id;

impl Command for Id {
    fn about(&self) -> About {
        About { name: "id", aliases: &[], arguments: "", summary: "the address you text from" }
    }

    async fn run(&self, work: &Work, _: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        Ok(Text::trusted(format!("Your address is {}", quote(&work.run.address.to_string())))
            .into())
    }
}
