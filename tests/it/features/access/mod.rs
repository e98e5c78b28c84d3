//! Who may text, as the operator manages it.

mod held;
mod people;
