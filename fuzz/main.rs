//! The target of `scripts/fuzz`, which names the parser in `FUZZ_PARSER`.

#![no_main]

mod checks;
mod growth;

use std::sync::LazyLock;

static CHECK: LazyLock<fn(&str)> =
    LazyLock::new(|| match std::env::var("FUZZ_PARSER").as_deref() {
        Ok("times") => checks::times,
        Ok("commands") => checks::commands,
        Ok("splitting") => checks::splitting,
        Ok("mail") => checks::mail,
        Ok("calendar") => checks::calendar,
        Ok("growth") => growth::is_linear,
        _ => panic!("FUZZ_PARSER must name one of the parsers in scripts/fuzz"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        CHECK(text);
    }
});
