pub(crate) mod addresses;
pub(crate) mod contacts;
mod erasure;
pub mod erasure_store;
mod export;
pub(crate) mod held;
mod link_codes;
mod linking;
pub(crate) mod quiet;
mod store;
mod zone_guess;

pub(crate) use contacts::Contact;
pub(crate) use erasure::{erase_after_farewell, hand_back_grants};
pub(crate) use export::{erase, export};
pub(crate) use linking::{link_outcome, offer_link, redeem, unlink};
pub use store::{enrol, owner};
pub(crate) use store::{
    get, lock, lock_available, lock_fenced, lock_owners, mark_welcomed, set_name, set_quiet,
    set_whereabouts,
};
pub(crate) use zone_guess::{guess, guess_again};
