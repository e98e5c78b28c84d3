mod admin;
mod commands;
mod download;
mod store;
mod tools;

pub use admin::all;
pub use commands::{AskToErase, AskToExport};
pub use download::routes;
pub use tools::tools;
