//! Takes a request that the operator makes in a person's name. It is routed and answered as their
//! own text would be, but does not count as having heard from them.

use uuid::Uuid;

use super::route::{self, Sender};
use crate::{
    base::{Address, MessageKind, Run, RunId, Text},
    engine::{
        conversation::{NewMessage, Row, messages, threads},
        jobs,
        services::Services,
        tool::Scope,
    },
};

/// The run starts once the scope's transaction commits, and answers to `address`.
pub async fn submit(
    services: &Services,
    scope: &mut Scope<'_>,
    address: Address,
    text: &str,
) -> anyhow::Result<RunId> {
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
    jobs::open_run(scope.conn, &run).await?;
    let text = Text::trusted(&run.request);
    let message = NewMessage::of_run(&run, MessageKind::Text, &text, scope.now);
    messages::insert(scope.conn, &[Row { message, provider_id: None }]).await?;
    Ok(run.id)
}
