mod link;
mod name;
mod quiet;
mod tools;
mod usage;
mod zones;

pub use link::{Link, Unlink};
pub use name::{set_name, write_name};
pub use quiet::Quiet;
pub use tools::{SetZone, tools};
pub use usage::Usage;
pub use zones::set;
