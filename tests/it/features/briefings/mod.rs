//! Briefings and other fixed workflows.

mod workflows;
