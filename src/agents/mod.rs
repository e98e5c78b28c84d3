//! Agents are data: a prompt, tools and limits. One bounded loop runs them all.

mod definitions;
mod meter;
mod turns;

pub use definitions::{Agent, CLASSIFIER, COMPOSER, PLANNER, SPECIALISTS, SUMMARY, specialist};
pub use meter::{Payer, Unanswered, ask, ask_once};
pub use turns::converse;
