//! One folder for each thing that Textaide does for people. A feature uses another only through what
//! that one's `mod.rs` exports, and never in a circle.

pub(crate) mod access;
pub(crate) mod accounts;
pub(crate) mod address_book;
pub(crate) mod alerts;
pub(crate) mod briefings;
pub(crate) mod calendar;
pub(crate) mod contacts;
pub(crate) mod help;
pub(crate) mod language;
pub(crate) mod lists;
pub(crate) mod mail;
pub mod memory;
pub(crate) mod overview;
pub mod pages;
pub(crate) mod photos;
pub(crate) mod privacy;
pub mod reminders;
pub mod settings;
pub mod skills;
pub(crate) mod threads;
pub(crate) mod web;

use crate::{engine::Abilities, http::Site};

/// All that a feature adds to the service.
#[derive(Default)]
pub struct Feature {
    pub abilities: Abilities,
    pub site: Site,
}
