//! Turns a request into an answer with the help of models: classify, plan, execute, compose.
//! Whatever the models do, it ends within the run's deadline, and says truthfully what was done.

mod answer;
mod assignment;
mod briefing;
mod caps;
mod carry_out;
mod classify;
pub mod compose;
mod conversation;
mod delegate;
pub mod execute;
pub mod gather;
pub mod learning;
mod notices;
mod observation;
mod planner;
mod situation;
mod steps;
pub mod structured;
mod summary;
mod team;
pub mod workflow;

pub use answer::Answer;
pub use assignment::Assignment;
pub use briefing::{Additions, Briefing, Choices, LONGEST_LINE, section};
pub use carry_out::{carry_out, conclude};
pub use classify::{Classified, classify};
pub use conversation::sent_bytes;
pub use execute::StepResult;
pub use observation::{Observation, object_schema};
pub use planner::fix;
pub use steps::{Plan, Step};
pub use summary::summarise;
pub use team::Team;
pub use workflow::Workflow;
