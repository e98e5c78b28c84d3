//! The fuzzer's checks, on its seeds and on the inputs with which it has broken them.

#[path = "../../fuzz/checks.rs"]
mod checks;

const FOUND: &[&str] =
    &["FREQ=HOURLY;INTERVAL=9999", "FREQ=HOURLY;COUNT=4000000000", "every second for 40 years"];

#[test]
fn every_parser_holds_on_the_seeds_and_on_what_the_fuzzer_found() {
    for text in include_str!("../../fuzz/seeds.txt").lines().chain(FOUND.iter().copied()) {
        checks::times(text);
        checks::commands(text);
        checks::splitting(text);
    }
}
