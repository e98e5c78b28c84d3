//! The target of `scripts/fuzz`, which names the parser in `FUZZ_PARSER`.

#![no_main]

mod checks;

use std::sync::LazyLock;

static CHECK: LazyLock<fn(&str)> =
    LazyLock::new(|| match std::env::var("FUZZ_PARSER").as_deref() {
        Ok("times") => checks::times,
        Ok("commands") => checks::commands,
        Ok("splitting") => checks::splitting,
        _ => panic!("FUZZ_PARSER must be times, commands or splitting"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        CHECK(text);
    }
});
