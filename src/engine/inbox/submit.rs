//! Takes a request that the operator makes in a person's name. It is routed and answered as their
//! own text would be, but does not count as having heard from them.

use std::time::Duration;

use uuid::Uuid;

use super::{
    accept,
    intake::Opening,
    route::{self, Sender},
};
use crate::{
    base::{Address, Run, RunId, Text},
    engine::{conversation::threads, run::Subject, tool::Scope},
};

/// The run starts once the scope's transaction commits, and answers to `address`.
pub async fn submit(scope: &mut Scope<'_>, address: Address, text: &str) -> anyhow::Result<RunId> {
    let services = scope.services;
    let open = threads::open(scope.conn, &[scope.person.id]).await?;
    let sender = Sender { person: scope.person, open: &open };
    let route = route::route(scope.conn, services, sender, &Text::trusted(text), None).await?;
    let run = Run {
        id: Uuid::now_v7().into(),
        person: scope.person.id,
        thread: route.thread,
        address,
        kind: route.kind,
        request: route.request,
        agent: route.agent,
        quotes: None,
        untrusted: false,
        said_at: scope.now,
    };
    let (id, thread) = (run.id, threads::get(scope.conn, run.thread).await?);
    let subject = Box::new(Subject { run, person: scope.person.clone(), thread });
    let (at, wait) = (scope.now, Duration::ZERO);
    let opening =
        Opening { subject, services, provider_id: None, attached: &[], album: None, at, wait };
    accept::store_openings(scope.conn, vec![opening]).await?;
    Ok(id)
}
