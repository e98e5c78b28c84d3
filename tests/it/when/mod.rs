//! The time grammar, tested directly.

mod adjusting;
mod offsets;
mod phrases;
mod places;
mod properties;
mod ranges;
mod rules;
