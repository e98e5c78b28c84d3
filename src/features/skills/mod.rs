mod choice;

pub use choice::{BY_NAME, available, called_for, listing, named_by, with_shared};
