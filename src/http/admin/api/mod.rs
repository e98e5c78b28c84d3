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

use serde::Serialize;
use utoipa::ToSchema;

use super::endpoint::Endpoint;

/// In characters, whether it goes to a person or comes in their name.
const LONGEST_TEXT: usize = 8000;

#[derive(Serialize, ToSchema)]
struct Done {
    /// What was done, as the person would be told it.
    receipt: String,
}

pub fn all() -> Vec<Endpoint> {
    let resources = [
        accounts::all,
        addresses::all,
        agents::all,
        approvals::all,
        audit::all,
        facts::all,
        lists::all,
        local::all,
        messages::all,
        overview::all,
        pages::all,
        people::all,
        queue::all,
        reminders::all,
        runs::all,
        sessions::all,
        skills::all,
        threads::all,
        usage::all,
    ];
    resources.into_iter().flat_map(|resource| resource()).collect()
}
