pub mod briefings;
pub mod pages;
pub mod privacy;
pub mod skills;
