//! The handlers, a file for each resource. Their comments are the API's documentation.

mod accounts;
mod addresses;
mod agents;
mod approvals;
mod audit;
mod facts;
mod lists;
mod local;
mod messages;
mod overview;
mod pages;
mod people;
mod queue;
mod reminders;
mod runs;
mod sessions;
mod skills;
mod threads;
mod usage;

use utoipa_axum::router::OpenApiRouter;

use super::{
    change::Operator,
    idempotency::Idempotency,
    paging::{Listed, Page, Paging, Snapshot},
    problem::{Answer, Problem},
};
use crate::http::Shared;

/// In characters, whether it goes to a person or comes in their name.
const LONGEST_TEXT: usize = 8000;

type Routes = OpenApiRouter<Shared>;

pub fn routes() -> Routes {
    let resources = [
        accounts::routes,
        addresses::routes,
        agents::routes,
        approvals::routes,
        audit::routes,
        facts::routes,
        lists::routes,
        local::routes,
        messages::routes,
        overview::routes,
        pages::routes,
        people::routes,
        queue::routes,
        reminders::routes,
        runs::routes,
        sessions::routes,
        skills::routes,
        threads::routes,
        usage::routes,
    ];
    resources.into_iter().fold(Routes::new(), |all, routes| all.merge(routes()))
}
