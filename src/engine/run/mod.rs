//! A run: one durable piece of work, with its journal. A resumed run replays the journal.

pub(crate) mod attempts;
mod cancel;
pub(crate) mod entries;
mod give_up;
mod invitation;
pub(crate) mod journal;
pub(crate) mod late;
mod links;
mod path;
mod progress;
pub(crate) mod runs;
pub(crate) mod steps;
mod work;

pub(crate) use cancel::cancel;
pub(crate) use entries::{JournalEntry, of_run};
pub(crate) use give_up::give_up;
pub(crate) use invitation::{INVITATION, has_invited, with_invitation};
pub(crate) use late::Lateness;
pub use path::JournalPath;
pub(crate) use progress::Progress;
pub(crate) use runs::{Ending, NewRun};
pub(crate) use steps::{NewStep, StepChange, StepState};
pub(crate) use work::{Subject, Work};
