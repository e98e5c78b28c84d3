//! Large mails are fetched and parsed one at a time, however many searches and watches are running.
//! Each takes a few times its size in memory until only its text is left.

use tokio::sync::{Mutex, MutexGuard};

/// A fetch that meets this many bytes is given up, and made again in its turn.
pub const BYTES: usize = 512 << 10;

/// Waits for the turn of one large mail, which lasts until the guard is dropped.
pub async fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::const_new(());
    TURN.lock().await
}
