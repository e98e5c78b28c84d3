//! What a model or a shortcut can do. Every call goes through [`invoke`], which applies the
//! policy and the journal, so no tool has to be careful about either.

pub mod accounts;
pub mod approvals;
pub mod attachments;
pub mod calendar;
mod call;
mod contacts;
mod gate;
mod journal;
mod lists;
pub mod mail;
pub mod memory;
mod pages;
pub mod personal;
pub mod policy;
mod progress;
pub mod remote;
pub mod scheduler;
pub mod settings;
mod tool;
pub mod undo;
mod withheld;
mod work;

use std::sync::Arc;

pub use call::Call;
pub use gate::{Record, Verdict, invoke, records};
pub use journal::entry as journal_entry;
pub use progress::{Progress, Saying};
use tool::given;
pub use tool::{AnyTool, Outcome, Proposal, Tool};
pub use withheld::{ReadStored, stub};
pub use work::{Subject, Work};

/// Every built-in tool, by family.
fn all() -> impl Iterator<Item = Arc<dyn AnyTool>> {
    [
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
