mod actions;
mod admin;
mod agents;
mod commands;
mod safe;
mod status;
mod tools;

pub use actions::{MOST_OPEN, reopen};
pub use admin::all;
pub use agents::{List, Mcp, Select, Subagents};
pub use commands::{Cancel, Clear, Close, New};
pub use safe::Safe;
pub use status::{Id, Status};
pub use tools::tools;
