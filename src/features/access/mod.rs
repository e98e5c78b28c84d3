mod actions;
mod addresses;
pub mod people;
mod store;

pub use addresses::all;
