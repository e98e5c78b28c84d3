//! Batches of requests to the database.

mod batches;
mod queue;
