//! Long replies become numbered parts that fit, with nothing lost and nothing cut.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use textaide::{
    base::Channel,
    channels::{render, segments, template_values},
};

use crate::fuzzed::checks;

fn unnumbered(parts: &[String]) -> Vec<&str> {
    let count = parts.len();
    let numbered = parts.iter().zip(1..);
    numbered.map(|(part, n)| part.strip_prefix(&format!("({n}/{count}) ")).unwrap()).collect()
}

#[test]
fn a_long_answer_is_split_between_words() {
    let text = ["see https://example.com/a_b?c=d 👨‍👩‍👧 word"; 100].join(" ");
    let parts = render(&text, Channel::Sms);
    assert_eq!(parts.len(), 8);
    assert_eq!(unnumbered(&parts).join(" "), text);
}

#[test]
fn an_sms_stays_within_ten_segments_even_when_tagged_and_late() {
    for word in ["plain", "one🎉", "привет", "[a|b]", "字", "😀😀😀"] {
        for times in (50..700).step_by(13) {
            for part in render(&vec![word; times].join(" "), Channel::Sms) {
                let sent = format!("[@agent12] Task (late, due Wed 10 Mar, 10:00 AM):\n{part}");
                assert!(segments(&sent) <= 10, "{times} times {word}");
            }
        }
    }
}

#[test]
fn text_without_spaces_is_split_outside_links_and_emoji() {
    let link = "https://example.com/a/b/c";
    for lead in 1460..1490 {
        let text = format!("{}，{link}", "字".repeat(lead)) + " " + &"👨‍👩‍👧".repeat(300);
        let parts = render(&text, Channel::WhatsApp);
        assert!(parts.iter().any(|part| part.contains(link)));
        assert_eq!(parts.iter().map(|part| part.matches("👨‍👩‍👧").count()).sum::<usize>(), 300);
    }
}

#[test]
fn template_values_are_short_single_lines() {
    let values = template_values(&"one\n\ttwo      three ".repeat(30));
    assert!(values.iter().all(|value| value.len() <= 255));
    assert_eq!(unnumbered(&values).join(" "), ["one two three"; 30].join(" "));
}

fn markdown_soup() -> impl Strategy<Value = String> {
    let pieces = "*|**|_|~~|`|```|\n|\n\n| |\t|# |* |> |[|](|)|<|>|!|---|\\|é|😀|\0|\u{2068}|\u{2069}\
                  |\u{200b}|a|.|com|https://|https://a.com/";
    let pieces: Vec<_> = pieces.split('|').chain(["|", "\n|-|-|\n"]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_text_renders_within_the_limit(soup in markdown_soup(), times in 1..60usize) {
        checks::every_part_can_be_sent(&soup.repeat(times));
    }

    #[test]
    fn no_link_survives_defanging_and_rendering(soup in markdown_soup()) {
        checks::no_link_survives_defanging(&soup);
    }
}
