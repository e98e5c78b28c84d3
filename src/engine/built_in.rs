//! What the engine brings by itself, in the same form as a feature.

use std::{sync::Arc, time::Duration};

use tokio::time::sleep;

use super::{
    abilities::{Abilities, Toolset},
    inbox::catch_up,
    outbox::review,
    people::Table,
    retention,
    services::Services,
    tool::{ReadStored, Undo, undo, withheld},
    worker,
};
use crate::base::telemetry;

pub fn built_in() -> Abilities {
    Abilities {
        tools: vec![Toolset::unlisted().with(Undo).with(ReadStored)],
        shortcuts: vec![undo::recognise],
        withheld: withheld::engine_kinds(),
        tables: vec![
            Table::of_itself("people").only_talk(),
            Table::of_person("addresses").only_talk(),
            Table::of_person("relays").only_talk(),
            Table::of_person("link_codes").withholding(&["code"]).only_talk(),
            Table::of_person("threads").only_talk(),
            Table::of_person("messages").only_talk(),
            Table::of_message("outbox").withholding(&["provider_message"]).only_talk(),
            Table::of_message("media").only_talk(),
            Table::of_person("runs").only_talk(),
            Table::of_run("steps").only_talk(),
            Table::of_run("journal").only_talk(),
            Table::of_run("hidden_runs"),
            Table::of_person("changes").only_talk(),
            Table::of_person("approvals").withholding(&["code"]).only_talk(),
            Table::of_person("model_calls").withholding(&["error"]).only_talk(),
            Table::new(
                "model_attempts",
                "call_id in (select id from model_calls where person_id = $1)",
            )
            .withholding(&["problem"])
            .only_talk(),
            Table::of_person("usage").only_talk(),
            Table::of_person("audit").withholding(&["client"]).only_talk(),
        ],
        duties: vec![
            ("dispatch", |services| Box::pin(worker::keep_working(services))),
            ("retention", |services| Box::pin(keep_doing_chores(services))),
            ("metrics", |_| Box::pin(telemetry::keep_tidy())),
            ("delivery review", |it| Box::pin(async move { review::keep_reviewing(&it).await })),
            ("catch-up", |services| Box::pin(catch_up::keep_catching_up(services))),
            ("listening", |services| Box::pin(keep_listening(services))),
        ],
        chores: vec![("old records", |services| Box::pin(retention::prune_all(services)))],
        ..Abilities::default()
    }
}

async fn keep_listening(services: Arc<Services>) {
    services.channels.keep_listening(&services, services.config.public_url.as_ref()).await;
}

async fn keep_doing_chores(services: Arc<Services>) {
    const EVERY: Duration = Duration::from_secs(60 * 60);
    loop {
        for (chore, run) in &services.abilities().chores {
            if let Err(error) = run(&services).await {
                tracing::warn!(chore, "a chore failed: {error}");
            }
        }
        sleep(EVERY).await;
    }
}
