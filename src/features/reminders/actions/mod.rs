pub mod change;
pub mod create;
mod follow_up;
mod limits;

pub use change::{Edit, delete, edit, expect_version, pause, resume, skip};
pub use create::{NewReminder, create, find, next_time};
pub use follow_up::{finish, follow_up, run_now, snooze};
pub use limits::{MOST_NAGS, NAG_GAP, is_frequent};
