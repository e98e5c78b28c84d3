//! Texts about lists that code can answer without a model.

mod grammar;
mod meaning;
mod phrases;

pub use grammar::recognise;
pub use phrases::{Named, named};
