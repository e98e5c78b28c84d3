mod actions;
mod admin;
mod page;
mod store;
mod tools;

pub use actions::restore;
pub use admin::all;
pub use page::{show, submit};
pub use store::{ItemState, items};
pub use tools::{for_model, tools};
