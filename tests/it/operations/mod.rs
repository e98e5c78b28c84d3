//! Running Textaide: settings, the private Postgres and the command line.

mod env_file;
mod keys;
mod private_postgres;
mod settings;
