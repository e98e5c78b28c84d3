//! All the rules of spending. The caps hold across copies and under parallel runs.
//!
//! [`rules`] decides from plain amounts. The other files fetch those amounts and record the outcome.

mod calls;
mod days;
mod holds;
pub mod rules;
mod texts;

pub use calls::{cost, estimate, voice_cost};
pub use days::{cap_on_texts, close_account, daily_cap, is_shared_cap_reached, renewal};
pub use holds::{Admission, Budget, InFlight, RunHolds};
pub use rules::Reached;
pub use texts::{charge, refund, text_cost};
