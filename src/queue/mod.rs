mod fenced;
mod job;

pub use fenced::{ByHolder, Fenced};
pub use job::{Job, claim_out_of_turn, open_run, open_runs_held};
