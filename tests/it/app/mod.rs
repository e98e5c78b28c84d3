//! Running Textaide: settings, the command line, budgets, telemetry and people's data.

mod backup;
mod bad_starts;
mod budgets;
mod chat;
mod doctor;
mod env_file;
mod eval;
mod first_text;
mod full_disk;
mod keys;
mod package;
mod private_postgres;
mod restored;
mod retention;
mod run_script;
mod settings;
mod setup;
pub mod shell;
mod telemetry;
mod upgrade;
