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

pub fn all() -> Vec<Endpoint> {
    let resources = [
        agents::all,
        approvals::all,
        audit::all,
        local::all,
        messages::all,
        queue::all,
        runs::all,
        sessions::all,
        usage::all,
    ];
    resources.into_iter().flat_map(|resource| resource()).collect()
}
