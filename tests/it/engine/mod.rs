//! What holds for every text, whichever feature answers it.

pub mod budget;
pub mod inbox;
pub mod replies;
mod rules;
pub mod trust;
