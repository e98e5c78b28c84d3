mod actions;
mod commands;
mod tools;

pub use actions::{Ended, restore, withdraw};
pub use commands::ManageContacts;
pub use tools::tools;
