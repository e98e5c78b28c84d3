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
pub mod policy;
mod progress;
mod record;
pub mod remote;
pub mod scheduler;
pub mod settings;
mod tool;
pub mod undo;
mod withheld;
mod work;

use std::sync::Arc;

pub use call::Call;
pub use gate::{Invocation, invoke};
pub use journal::entry as journal_entry;
pub use outcome::{Fate, Mention, Outcome, Target};
pub use progress::{Progress, Saying};
pub use record::{Record, Verdict, first_fate, mentions, records, shown};
use tool::given;
pub use tool::{AnyTool, Proposal, Tool};
pub use withheld::{ReadStored, stub};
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
