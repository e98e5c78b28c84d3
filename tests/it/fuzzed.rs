//! The fuzzer's checks, on its seeds and on inputs that once broke them.

#[path = "../../fuzz/checks.rs"]
pub mod checks;

const SEEDS: [&str; 3] = [
    include_str!("../../fuzz/seeds/times.txt"),
    include_str!("../../fuzz/seeds/commands.txt"),
    include_str!("../../fuzz/seeds/splitting.txt"),
];
const FOUND: &[&str] =
    &["FREQ=HOURLY;INTERVAL=9999", "FREQ=HOURLY;COUNT=4000000000", "every second for 40 years"];

#[test]
fn every_parser_holds_on_the_seeds_and_on_what_once_broke_one() {
    let seeds = SEEDS.iter().flat_map(|file| file.lines()).map(|seed| seed.replace("\\n", "\n"));
    for text in seeds.chain(FOUND.iter().copied().map(String::from)) {
        for spaces in ["", " ", "  "] {
            checks::times(&format!("{text}{spaces}"));
        }
        checks::commands(&text);
        checks::splitting(&text);
    }
}
