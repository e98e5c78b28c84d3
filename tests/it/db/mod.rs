//! Batches of requests to the database.

mod batches;
mod pool;
mod queue;
