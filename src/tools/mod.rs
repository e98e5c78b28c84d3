//! What a model or a shortcut can do. Every call goes through [`invoke`], which applies the
//! policy and the journal, so no tool has to be careful about either.

pub mod accounts;
pub mod approvals;
mod assistant;
pub mod attachments;
pub mod calendar;
mod call;
mod contacts;
mod gate;
mod journal;
mod links;
mod lists;
pub mod mail;
pub mod memory;
mod outcome;
mod pages;
pub mod personal;
mod policy;
mod progress;
mod record;
pub mod remote;
pub mod scheduler;
mod settings;
mod tool;
mod undo;
mod withheld;
mod work;

use std::sync::Arc;

pub use accounts::{INVITED, calendars};
pub use attachments::Viewer;
pub use call::Call;
pub use gate::{Invocation, invoke};
pub use journal::entry;
pub use memory::RememberFact;
pub use outcome::Mention;
pub use policy::Mode;
pub use progress::{Progress, Statement};
pub use record::{CallStatus, Record, mentions, records, shown};
pub use settings::SetZone;
pub use tool::{AnyTool, Proposal, Tool};
pub use undo::Undo;
pub use withheld::ReadStored;
pub use work::{Subject, Work};

/// Every built-in tool, by family.
pub fn all() -> impl Iterator<Item = Arc<dyn AnyTool>> {
    [
        assistant::tools(),
        contacts::tools(),
        calendar::tools(),
        lists::tools(),
        mail::tools(),
        memory::tools(),
        pages::tools(),
        personal::tools(),
        scheduler::tools(),
        settings::tools(),
        undo::tools(),
        withheld::tools(),
    ]
    .into_iter()
    .flatten()
}

pub fn find(name: &str) -> Option<Arc<dyn AnyTool>> {
    all().find(|tool| tool.name() == name)
}
