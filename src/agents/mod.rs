//! Agents are data: a prompt, tools and limits. One bounded loop runs them all.

mod definitions;
mod meter;
mod roster;
mod turns;
mod worker;

pub use definitions::{Agent, CLASSIFIER, COMPOSER, PLANNER, SUMMARY, specialist};
pub use meter::{Payer, Unanswered, ask, ask_once, transcribe};
pub use roster::{Specialist, check_file};
pub use turns::{Ending, converse};
pub use worker::{Worker, voice};
