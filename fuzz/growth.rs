//! Fails an input whose time grows much faster than its size. libFuzzer's own limit on memory
//! catches those that grow large.

use std::time::{Duration, Instant};

use super::checks::grown;

const SMALL_BYTES: usize = 6_000;
/// At ten times the size, linear work takes 10 times as long and quadratic work 100 times.
const MOST_GROWTH: u32 = 35;
const TOO_SHORT_TO_JUDGE: Duration = Duration::from_millis(200);

pub fn is_linear(recipe: &str) {
    let time = |bytes| {
        let Some((check, text)) = grown(recipe, bytes) else { return Duration::ZERO };
        let started = Instant::now();
        check(&text);
        started.elapsed()
    };
    // A busy machine can make one try slow, but hardly three.
    let holds = (0..3).any(|_| {
        let large = time(10 * SMALL_BYTES);
        large < TOO_SHORT_TO_JUDGE || large < time(SMALL_BYTES) * MOST_GROWTH
    });
    assert!(holds, "ten times the size takes over {MOST_GROWTH} times as long");
}
