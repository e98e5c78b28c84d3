//! The time grammar, tested directly.

mod adjusting;
mod phrases;
mod places;
mod properties;
mod ranges;
mod rules;
