//! A run: one durable piece of work, with its journal. A resumed run replays the journal.

mod cancel;
pub mod entries;
mod give_up;
mod invitation;
pub mod journal;
pub mod late;
mod links;
mod path;
mod progress;
pub mod runs;
pub mod steps;
mod work;

pub use cancel::cancel;
pub use entries::{Entry, of_run};
pub use give_up::give_up;
pub use invitation::{INVITATION, has_invited, with_invitation};
pub use late::Lateness;
pub use path::JournalPath;
pub use progress::{Progress, Statement};
pub use runs::{Ending, NewRun};
pub use steps::{NewStep, StepChange, StepState};
pub use work::{Subject, Work};
