mod admin;
mod counting;
mod store;

pub use admin::all;
pub use counting::keep_counting;
