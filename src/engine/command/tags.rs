//! Answers a text whose tag names no thread or agent.

use crate::{
    base::{Tag, Text, Thread, clip, one_line},
    engine::{
        conversation::threads,
        library::Library,
        run::Work,
        tool::{Scope, quote},
    },
};

/// In characters, for a request quoted in a reply.
const LONGEST_EXCERPT: usize = 40;

pub fn excerpt(request: &str) -> String {
    format!("\"{}\"", quote(&clip(&one_line(request), LONGEST_EXCERPT)))
}

/// Lists what exists, if the run's request has a tag that names no thread or agent.
pub(super) async fn misaddressed(work: &Work, scope: &mut Scope<'_>) -> sqlx::Result<Option<Text>> {
    let (request, library) = (&work.run.request, &work.services.library);
    let found = [Tag::of_thread(request), Tag::opening(request)];
    if found.iter().all(Option::is_none) {
        return Ok(None);
    }
    let open = threads::open(scope.conn, &[scope.person.id]).await?;
    let exists = |name: &str| numbered(&open, name).is_some() || library.primary(name).is_some();
    Ok(found.iter().flatten().find(|tag| !exists(tag.name)).map(|tag| {
        Text::trusted(format!(
            "There is no @{}, so I did nothing.\nThreads: {}. /new agent opens another.\nAgents: {}",
            quote(&clip(tag.name, LONGEST_EXCERPT)),
            tags(&open),
            names(library),
        ))
    }))
}

pub fn numbered<'a>(open: &'a [Thread], name: &str) -> Option<&'a Thread> {
    let number = Tag::number(name).or(name.parse().ok())?;
    open.iter().find(|thread| thread.number == number)
}

pub fn tags(threads: &[Thread]) -> String {
    threads.iter().map(|it| format!("@agent{}", it.number)).collect::<Vec<_>>().join(", ")
}

pub fn names(library: &Library) -> String {
    library.primaries().map(|agent| agent.name.as_str()).collect::<Vec<_>>().join(", ")
}
