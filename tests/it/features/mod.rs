//! A folder for each feature.

pub mod access;
pub mod accounts;
pub mod alerts;
pub mod briefings;
pub mod calendar;
pub mod contacts;
pub mod help;
pub mod language;
pub mod lists;
pub mod mail;
pub mod memory;
pub mod overview;
pub mod pages;
pub mod photos;
pub mod privacy;
pub mod reminders;
pub mod settings;
pub mod skills;
pub mod threads;
pub mod web;
