mod actions;
mod admin;
mod commands;
mod connect;
mod connect_links;
mod sources;
mod tools;
mod waiting_requests;

pub use actions::{LINK_TERMS, issue_link, turned_down};
pub use admin::all;
pub use commands::{Connect, Disconnect};
pub use connect::routes;
pub use sources::{INVITED, Opened, Sources, calendars, mailboxes};
pub use tools::ConnectAccount;
