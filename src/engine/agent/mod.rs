//! Agents are data: a prompt, tools and limits. One bounded loop runs them all.

pub mod attachments;
mod conversation;
mod definitions;
mod end_step;
mod intent;
mod machinery;
mod meter;
mod roster;
mod turn;
mod worker;

pub use conversation::{Ending, converse};
pub use definitions::{Agent, CLASSIFIER, COMPOSER, PLANNER, Role, SUMMARY};
pub use intent::{Intent, StepOutcome, is_left_to_person};
pub use machinery::fit_to_send;
pub use meter::{Payer, SEARCH, Unanswered, ask, ask_once, embed, search, transcribe};
pub use roster::{Specialist, check_file};
pub use worker::{Worker, voice};
