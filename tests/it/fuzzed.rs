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
    let seeds = SEEDS.into_iter().flat_map(seeds);
    for text in seeds.chain(FOUND.iter().copied().map(String::from)) {
        for spaces in ["", " ", "  "] {
            checks::times(&format!("{text}{spaces}"));
        }
        checks::commands(&text);
        checks::splitting(&text);
    }
}

fn seeds(file: &str) -> impl Iterator<Item = String> {
    file.lines().map(|seed| seed.replace("\\n", "\n"))
}

#[test]
fn mail_calendars_and_replies_hold_on_their_seeds() {
    seeds(include_str!("../../fuzz/seeds/mail.txt")).for_each(|text| checks::mail(&text));
    seeds(include_str!("../../fuzz/seeds/calendar.txt")).for_each(|text| checks::calendar(&text));
    for recipe in seeds(include_str!("../../fuzz/seeds/growth.txt")) {
        let (check, text) = checks::grown(&recipe, 2_000).unwrap();
        check(&text);
    }
}
