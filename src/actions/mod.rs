//! Every change to a person's data. Each action writes its receipt and its way back in the
//! transaction of the change itself, so a receipt never tells of something that did not happen.

pub mod access;
pub mod accounts;
pub mod calendar;
pub mod contacts;
pub mod facts;
pub mod lists;
pub mod mail;
pub mod pages;
pub mod quiet;
pub mod reminders;
pub mod settings;
pub mod skills;
pub mod threads;
pub mod watches;
pub mod zones;

pub use accounts::{LINK_TERMS, issue_link, numbered, turned_down, uses};
pub use calendar::EventChange;
pub use contacts::Recipient;
pub use mail::listed;
pub use skills::{NewSkill, description, triggers};
pub use threads::MOST_OPEN;
pub use watches::INTERVAL;
pub use zones::Whereabouts;
