//! Markdown becomes each channel's form, and everything else stays as it was written.

use textaide::{
    base::{
        Channel,
        Channel::{Sms, WhatsApp},
    },
    channels::{AllowedLinks, LinkDigest, defang, links_in, literal, render, segments},
};

fn shown(text: &str, channel: Channel) -> String {
    render(text, channel).concat()
}

#[test]
fn sms_has_no_markdown_and_its_links_are_intact() {
    for (markdown, plain) in [
        ("**https://example.com/a_b_c**", "https://example.com/a_b_c"),
        ("_https://example.com/a_", "https://example.com/a"),
        ("https://example.com/_a_/__b__/~~c~~", "https://example.com/_a_/__b__/~~c~~"),
        ("[form](https://example.com/f)", "form: https://example.com/f"),
        ("[**a**](https://example.com/x_(y) \"t\") ok", "a: https://example.com/x_(y) ok"),
        ("[https://example.com](https://example.com)", "https://example.com"),
        ("<https://example.com/a>", "https://example.com/a"),
        ("***all*** of **it**, *now*, ~~not~~ `x_y`", "all of it, now, not x_y"),
        (
            "# Today\n\n## plan\n* one\n  * two\n\n---\n\nEnd",
            "Today\n\nplan\n- one\n  - two\n\nEnd",
        ),
        ("```rust\nlet a = *b * *c;\n```\ndone", "let a = *b * *c;\ndone"),
        ("| Day | Time |\n|---|---|\n| Mon | **9** |\n", "Day - Time\nMon - 9"),
        ("这是**重要**的", "这是重要的"),
    ] {
        assert_eq!(shown(markdown, Sms), plain);
    }
}

#[test]
fn whatsapp_gets_its_own_marks() {
    for (markdown, marked) in [
        ("## Today\n**bold** _slanted_ ~~gone~~ `code`", "*Today*\n*bold* _slanted_ ~gone~ `code`"),
        ("**https://example.com/a_b_c**", "https://example.com/a_b_c"),
        ("```sh\nls\n```", "```ls```"),
        ("it’s — fine", "it’s — fine"),
    ] {
        assert_eq!(shown(markdown, WhatsApp), marked);
    }
}

#[test]
fn text_that_is_not_markdown_survives_as_written() {
    for text in [
        "2*3*4",
        "2**3**4",
        "2 * 3 * 4",
        "a_b_c",
        "__init__.py",
        "<b>bold</b> &amp; <script>",
        "1. x\n3. y",
        "# of guests",
        "#1 fan",
        "cells[i](x)",
        "about ~5 or ~6",
        "C:\\dir\\_new\\*",
        "a\n\n    indented\n\n> quoted",
        "[@agent1] 5 < 6",
        "---",
    ] {
        for channel in [Sms, WhatsApp, Channel::Telegram, Channel::Local] {
            assert_eq!(shown(text, channel), text, "{channel:?}");
        }
    }
}

#[test]
fn a_quoted_text_keeps_even_its_markdown() {
    let quoted = "# Buy **two** [x](y.z) `now`\n* or *not";
    let reply = format!("**Reminder:** {} and {}", literal(quoted), literal("this*"));
    assert_eq!(shown(&reply, Sms), format!("Reminder: {quoted} and this*"));
    assert_eq!(literal("call mom"), "call mom");
}

#[test]
fn typography_is_folded_into_one_segment_and_names_are_kept() {
    let text = format!("It’s “done” — {}", "x".repeat(136));
    assert_eq!((text.chars().count(), segments(&text)), (150, 3));
    assert_eq!(segments(&shown(&text, Sms)), 1);
    assert_eq!(shown("Zoë’s 王芳, Дмитрий, José 👨‍👩‍👧…", Sms), "Zoë's 王芳, Дмитрий, José 👨‍👩‍👧...");
}

#[test]
fn segments_are_counted_as_carriers_bill_them() {
    for (unit, count, expected) in [
        ("a", 160, 1),
        ("a", 161, 2),
        ("a", 307, 3),
        ("€", 80, 1),
        ("€", 153, 3),
        ("я", 70, 1),
        ("я", 71, 2),
        ("😀", 67, 3),
    ] {
        assert_eq!(segments(&unit.repeat(count)), expected, "{count} × {unit}");
    }
}

#[test]
fn characters_that_cannot_be_stored_or_sent_are_removed() {
    assert_eq!(shown("a\0b\u{1b}c\u{ffff}\r\nd", WhatsApp), "abc\nd");
    assert!(render(" \0\n", Sms).is_empty());
}

#[test]
fn only_our_own_links_stay_clickable() {
    let own = &AllowedLinks::under("https://aide.example/");
    for (text, safe) in [
        ("**See** https://aide.example/p/a-B_1.", "See https://aide.example/p/a-B_1."),
        ("https://evil.example/a", "https[:]//evil[.]example/a"),
        ("go to evil.com now", "go to evil[.]com now"),
        ("[bank](http://evil.com)", "bank: http[:]//evil[.]com"),
        ("https://aide.example.evil.com", "https[:]//aide[.]example[.]evil[.]com"),
        ("https://aide.example@evil.com", "https[:]//aide[.]example@evil[.]com"),
        ("https://```ahttps://```---", "https[:]//ahttps[:]//---"),
        ("evil`.`com", "evil[.]com"),
        ("evil.рф/SECRET SECRET.evil.भारत", "evil[.]рф/SECRET SECRET[.]evil[.]भारत"),
        ("mailto:e@evil.example?body=SECRET", "mailto[:]e@evil[.]example?body=SECRET"),
        ("e@evil.example?body=SECRET", "e@evil[.]example?body=SECRET"),
        ("sms:5550101?body=SECRET tel:5550101", "sms[:]5550101?body=SECRET tel[:]5550101"),
        ("203.0.113.9/SECRET", "203[.]0[.]113[.]9/SECRET"),
        ("evil。com/SECRET", "evil[。]com/SECRET"),
        ("https://aide.example/p/a?to=evil", "https[:]//aide[.]example/p/a?to=evil"),
        ("明天见。好的 Re: 10:30, e.g. $3.50", "明天见。好的 Re: 10:30, e.g. $3.50"),
        ("evil.\u{200b}com evil\0.com", "evil[.]\u{200b}com evil[.]com"),
        ("sam@example.com sent report.pdf at 5.30", "sam@example.com sent report.pdf at 5.30"),
    ] {
        assert_eq!(shown(&defang(text, own), Sms), safe.replace('\u{200b}', ""));
    }
}

#[test]
fn a_link_from_a_source_stays_only_word_for_word() {
    let source = "Join (https://meet.example/j/1?p=2). Or see www.school.example, today";
    let allowed = AllowedLinks::default().and(links_in(source).map(LinkDigest::of));
    let safe = |text: &str| shown(&defang(text, &allowed), Sms);
    let link = "https://meet.example/j/1?p=2";
    assert_eq!(safe(&format!("At **{link}**.")), format!("At {link}."));
    assert_eq!(safe(&format!("[Join]({link})")), format!("Join: {link}"));
    assert_eq!(safe(&format!("[{link}]({link})")), link);
    assert_eq!(safe("(www.school.example)"), "(www.school.example)");
    for altered in
        ["{}&s=SECRET", "{}#SECRET", "{}`SECRET`", "[a]({})/SECRET", "{}\u{200b}7", "{}.7"]
    {
        let text = safe(&altered.replace("{}", link));
        assert!(!text.contains(link), "{text}");
    }
    assert_eq!(safe("SECRET.www.school.example"), "SECRET[.]www[.]school[.]example");
}

#[test]
fn nothing_invisible_is_sent_unless_it_shapes_an_emoji_or_a_letter() {
    let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
    let emoji = ["👩🏽\u{200d}💻", "❤\u{fe0f}\u{200d}🔥", "1\u{fe0f}\u{20e3}", scotland];
    for text in emoji.into_iter().chain(["می\u{200c}خواهم", "क्\u{200d}ष", "ශ්\u{200d}රී"])
    {
        assert_eq!(shown(text, WhatsApp), text);
    }
    for (text, visible) in [
        ("a\u{e0041}\u{e0100}\u{200b}\u{200c}\u{200d}\u{2062}\u{202e}\u{3164}\u{ad}b", "ab"),
        ("😀\u{fe0f}\u{fe0f}\u{fe01}\u{200d}\u{200d}.", "😀\u{fe0f}."),
        ("🏴\u{e0070}\u{e0069}\u{e006e}\u{e007f}", "🏴"),
        ("می\u{200c}\u{200b}\u{200c}خ", "می\u{200c}خ"),
    ] {
        assert_eq!(shown(text, WhatsApp), visible);
    }
}
