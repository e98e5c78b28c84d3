//! The handlers, a file for each resource. Their comments are the API's documentation.

mod agents;
mod approvals;
mod audit;
mod local;
mod messages;
mod queue;
mod runs;
mod sessions;
mod usage;

use super::endpoint::Endpoint;
use crate::features::{
    access::{self, people},
    accounts, lists, memory, overview, pages, privacy, reminders, skills, threads,
};

pub fn all() -> Vec<Endpoint> {
    let resources = [
        privacy::all,
        accounts::all,
        access::all,
        agents::all,
        approvals::all,
        audit::all,
        memory::all,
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
