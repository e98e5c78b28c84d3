//! The built-in workflows: two digests of the day, and reminders from mail. Code reads their
//! sources, and says which one failed.

mod digest;
mod follow_up;
mod sources;

use crate::{
    engine::{Abilities, plan::Workflow},
    features::Feature,
    http::Site,
};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            workflows: vec![
                Workflow {
                    name: "morning-briefing",
                    may_schedule: false,
                    run: |work, it| Box::pin(digest::run(work, &it.briefing, digest::MORNING)),
                },
                Workflow {
                    name: "daily-summary",
                    may_schedule: false,
                    run: |work, it| Box::pin(digest::run(work, &it.briefing, digest::EVENING)),
                },
                Workflow {
                    name: follow_up::NAME,
                    may_schedule: true,
                    run: |work, it| Box::pin(follow_up::run(work, it)),
                },
            ],
            ..Abilities::default()
        },
        site: Site::default(),
    }
}
