//! People: their addresses, permission to text, row locks, export and erasure.

pub(crate) mod addresses;
pub mod erasure;
mod export;
pub(crate) mod held;
pub(crate) mod language;
mod link_codes;
pub(crate) mod linking;
mod locked;
pub(crate) mod quiet;
mod store;
mod zone_guess;

pub(crate) use erasure::{erase_after_farewell, hand_back_grants};
pub use export::Table;
pub(crate) use export::export;
pub(crate) use linking::{link_outcome, offer_link, unlink};
pub(crate) use locked::Locked;
pub use store::enrol;
pub(crate) use store::{
    from_json, get, mark_welcomed, owner, set_name, set_quiet, set_whereabouts,
};
pub(crate) use zone_guess::{guess, guess_again};
