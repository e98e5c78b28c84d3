mod accounts;
pub mod assistant;
pub mod calendar;
pub mod contacts;
pub mod lists;
pub mod mail;
pub mod memory;
pub mod pages;
pub mod personal;
pub mod scheduler;
pub mod settings;

pub use accounts::{INVITED, calendars};
pub use memory::RememberFact;
pub use settings::SetZone;
