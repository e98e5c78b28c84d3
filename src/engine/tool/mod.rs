//! What a model or a shortcut can do. Every call goes through [`invoke`], which applies the
//! policy and the journal, so no tool has to be careful about either.

mod action;
mod approval_text;
pub(crate) mod approvals;
mod approved;
mod asking;
mod call;
pub(crate) mod changes;
mod definition;
mod gate;
mod outcome;
mod permits;
mod policy;
mod record;
pub(crate) mod remote;
mod remote_line;
mod reversal;
mod scope;
pub(crate) mod undo;
pub(crate) mod withheld;

pub(crate) use action::{ActionError, ActionResult, bounded, quote};
pub use approval_text::ApprovalText;
pub(crate) use approved::settle;
pub(crate) use asking::question;
pub(crate) use call::Call;
pub(crate) use changes::Change;
pub(crate) use definition::{AnyTool, NoArguments, Proposal, Tool, given};
pub(crate) use gate::{Invocation, invoke};
pub(crate) use outcome::{Fate, Mention, Outcome, Target};
pub(crate) use permits::Permit;
pub use permits::Permits;
pub use policy::{Decision, Mode, Tally, decide};
pub(crate) use record::{CallStatus, Record, first_fate, mentions, records, shown};
pub(crate) use reversal::{Reversal, UndoHandler, Undone};
pub(crate) use scope::Scope;
pub(crate) use undo::Undo;
pub(crate) use withheld::{ReadStored, ReadWithheld};
