mod store;

pub use store::{exporter, open_export};
