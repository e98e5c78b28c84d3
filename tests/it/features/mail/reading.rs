use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use textaide::{
    base::html,
    connectors::mail::{Email, Stored},
};

use super::provider::at;

const RECEIVED: &str = "2027-03-08T15:00:00Z";

pub fn read(raw: &[u8]) -> Email {
    let stored = Stored { id: "1".into(), thread_id: None, received: at(RECEIVED), unread: true };
    Email::parse(stored, raw)
}

pub fn multipart(kind: &str, parts: &[&str]) -> Email {
    let parts: String = parts.iter().map(|part| format!("--b\r\n{part}\r\n")).collect();
    read(format!("Content-Type: multipart/{kind}; boundary=b\r\n\r\n{parts}--b--\r\n").as_bytes())
}

#[test]
fn html_only_mail_reads_as_its_words() {
    let email = read(
        b"Content-Type: text/html\r\n\r\n<html><head><style>p{color:red}</style></head><body>\
          <script>alert(1)</script><div>&zwnj;&nbsp;&zwnj;&nbsp;</div><table><tr><td>Caf&eacute; \
          &amp; <b>bar</b></td><td>Due <a href=\"https://t.example/x\">Friday</a></td></tr></table>",
    );
    assert_eq!(email.text.replace("\n\n", "\n"), "Café & bar\nDue Friday (https://t.example/x)");
}

#[test]
fn an_empty_plain_alternative_gives_way_to_the_html() {
    let parts =
        ["Content-Type: text/plain\r\n\r\n ", "Content-Type: text/html\r\n\r\n<p>Hello</p>"];
    assert_eq!(multipart("alternative", &parts).text, "Hello");
}

#[test]
fn no_word_or_link_of_either_alternative_is_lost() {
    let chosen = |plain: &str, html: &str| {
        let html = format!("Content-Type: text/html\r\n\r\n{html}");
        multipart("alternative", &[&format!("\r\n{plain}"), &html]).text
    };
    let footer = "This mail is confidential and meant only for its addressee. ".repeat(8);
    let long = footer.repeat(120);
    for (plain, html, text) in [
        (
            "best viewed in HTML",
            "<p>Your flight leaves at 9",
            "Your flight leaves at 9\n\nbest viewed in HTML",
        ),
        (
            &format!("best viewed in HTML\r\n{footer}"),
            &format!("Code 4417<br>{footer}"),
            &format!("Code 4417\n{}\n\nbest viewed in HTML", footer.trim()),
        ),
        (&format!("{long}Gate"), &format!("{long}Gate 12"), &format!("{long}Gate 12")),
        (
            "Your code is 482913\r\nAcme Ltd",
            "<img src=code.png><p>Acme Ltd, 1 High Street, Leeds",
            "Acme Ltd, 1 High Street, Leeds\n\nYour code is 482913",
        ),
        (
            "Your bill\r\nhttps://pay.example/7",
            "Your bill is ready",
            "Your bill is ready\n\nhttps://pay.example/7",
        ),
        (
            "> Join now<https://a.example/1>",
            "<a href=https://a.example/1>JOIN now</a>",
            "> Join now<https://a.example/1>",
        ),
        (
            "Join meeting",
            r#"<a href="https://meet.example/j/8841">Join meeting</a>"#,
            "Join meeting (https://meet.example/j/8841)",
        ),
        (
            &format!("{footer}Pay"),
            &format!("{footer}<a href=https://pay.example/7>Pay</a>"),
            &format!("{footer}Pay (https://pay.example/7)"),
        ),
        (
            "Yes.\r\n> Go <https://a.example/1>?",
            "Yes.<blockquote><a href=https://a.example/1>Go</a>?</blockquote>",
            "Yes.\n> Go <https://a.example/1>?",
        ),
        (
            "Dinner is at seven on Friday",
            "<img src=card.png alt=Card>",
            "Card\n\nDinner is at seven on Friday",
        ),
    ] {
        assert_eq!(chosen(plain, html), text);
    }
    let text = chosen(&format!("Use an HTML viewer. {footer}"), "Code 4417");
    assert!(text.starts_with("Code 4417\n"), "{text}");
}

#[test]
fn deeply_nested_html_still_reads() {
    for (tag, depth) in [("<div>", 100_000), ("<blockquote>", 2_000), ("<table><tr><td>", 1_000)] {
        let html = format!("Content-Type: text/html\r\n\r\n{}deep", tag.repeat(depth));
        assert_eq!(read(html.as_bytes()).text, "deep", "{tag}");
    }
}

/// An HTML mail whose tree, by the standard, has a number of nodes in the square of `count`.
pub fn unclosed_formatting(count: usize) -> String {
    let html: String = (0..count).map(|n| format!("<p><b id={n}>x")).collect();
    format!("Content-Type: text/html\r\n\r\n{html}")
}

#[test]
fn unclosed_formatting_reads_as_its_words_however_much_there_is() {
    for count in [600, 20_000] {
        let email = read(unclosed_formatting(count).as_bytes());
        assert!(email.text == vec!["x"; count].join("\n\n"), "{count}");
    }
}

#[test]
fn html_keeps_its_lists_lines_and_the_addresses_of_its_links() {
    for (html, text) in [
        ("<ol><li>a<li>b<ul><li>c</ul><li>d</ol>", "1. a\n2. b\n- c\n3. d"),
        ("a<br>b<br><br>c<pre>d\ne</pre>", "a\nb\n\nc\n\nd\ne"),
        (
            "<a href='https://a.example/?x=1&amp;y'>Join</a>now",
            "Join (https://a.example/?x=1&y) now",
        ),
        ("<a href=https://a.example/>a.example</a>.", "a.example."),
        ("<a href=https://a.example/><img alt=Pay></a>", "Pay (https://a.example/)"),
        (
            "Hi<p><a href=https://a.example/j/8><img src=j.png></a>",
            "Hi\n\n[image] (https://a.example/j/8)",
        ),
        ("<a href=https://a.example/><img src=j.png>Go</a>", "Go (https://a.example/)"),
        ("<a href='javascript:x()'>a</a> <a href=/b>b</a>", "a b"),
        ("<title>t</title><script>if (a<b) \0 x('<p>')</script><!-- c -->a &lt; b", "a < b"),
    ] {
        assert_eq!(html::to_text(html, 1_000), text);
    }
    assert_eq!(html::to_text("<p>ééé", 5), "éé");
}

#[test]
fn a_preview_leaves_out_only_the_long_addresses() {
    let text = format!("Pay (https://t.example/{}). Or call (http://a.example)", "x".repeat(200));
    assert_eq!(html::without_addresses(&text, 120), "Pay. Or call (http://a.example)");
    assert_eq!(html::without_addresses("[image] (https://t.example/logo)\nHi", 0), "\nHi");
}

#[test]
fn a_mail_that_is_too_complex_gives_its_start_and_says_so() {
    let nested: String = (0..5_000)
        .map(|n| format!("Content-Type: multipart/mixed; boundary=b{n}x\r\n\r\n--b{n}x\r\n"))
        .collect();
    let forwarded = "Content-Type: message/rfc822\r\n\r\n".repeat(5_000);
    let many = "\r\nx\r\n--b\r\n".repeat(5_000);
    for rest in [nested, forwarded, many] {
        let text = multipart("mixed", &["\r\nFirst words", &rest]).text;
        assert!(text.starts_with("First words") && text.ends_with("too complex.]"), "{text}");
    }
}

#[test]
fn a_declared_charset_is_used_and_a_wrong_one_spoils_only_its_own_letters() {
    let cases: [(&str, &[u8], &str); 11] = [
        ("; charset=iso-2022-jp", b"\x1b$B$3$s$K$A$O\x1b(B", "こんにちは"),
        ("; charset=ks_c_5601-1987", b"\xbe\xc8\xb3\xe7", "안녕"),
        ("; charset=koi8-r", b"\xc4\xc1", "да"),
        ("; charset=windows-1252", b"\x93Caf\xe9\x94", "“Café”"),
        ("", b"\x93Caf\xe9\x94 at 5", "\u{fffd}Caf\u{fffd} at 5"),
        ("; charset=utf-8", b"Caf\xe9 at 5", "Caf\u{fffd} at 5"),
        ("; charset=us-ascii", "Café at 5".as_bytes(), "Café at 5"),
        ("; charset=\"ANSI_X3.4-1968\"", "5 € – да".as_bytes(), "5 € – да"),
        ("", "Grüße".as_bytes(), "Grüße"),
        ("; charset=no-such", "Café".as_bytes(), "Café"),
        ("\r\nContent-Transfer-Encoding: quoted-printable", b"Caf=E9 at 5", "Caf\u{fffd} at 5"),
    ];
    for (label, body, text) in cases {
        let raw = [format!("Content-Type: text/plain{label}\r\n\r\n").as_bytes(), body].concat();
        assert_eq!(read(&raw).text, text, "{label}");
    }
}

#[test]
fn headers_read_on_one_line_whatever_their_encoding() {
    let email = read(b"From: Ren\xe9e <r@example.org>\r\nSubject: =?utf-8?q?Gr=C3=BC=C3=9Fe=0D=0AFrom:_x=00?=\r\n\r\nhi");
    assert_eq!(email.from.to_string(), "Ren\u{fffd}e <r@example.org>");
    assert_eq!(email.subject, "Grüße From: x");
    assert_eq!(email.text, "hi");
}

#[test]
fn attachments_are_named_and_a_forwarded_mail_is_read() {
    let email = multipart(
        "mixed",
        &[
            "Content-Type: text/plain\r\n\r\nSee below.",
            "Content-Type: application/pdf\r\nContent-Disposition: attachment; filename*=utf-8''%C3%BCber.pdf\r\n\r\n%PDF",
            "Content-Type: image/png\r\n\r\nPNG",
            "Content-Type: message/rfc822\r\n\r\nFrom: jo@example.org\r\nSubject: Trip\r\n\r\nBring boots.",
        ],
    );
    assert_eq!(email.attachments, ["über.pdf", "unnamed image/png", "Trip"]);
    assert_eq!(email.text, "See below.\n\nAttached mail from jo@example.org: Trip\nBring boots.");
}

#[test]
fn a_date_that_cannot_be_right_gives_way_to_the_time_of_arrival() {
    let sent = |date| read(format!("Date: {date}\r\n\r\nhi").as_bytes()).sent;
    assert_eq!(sent("Fri, 5 Mar 2027 22:10:00 -0800").to_rfc3339(), "2027-03-05T22:10:00-08:00");
    for date in [
        "",
        "yesterday",
        "Xx, 9 yyy 2027 10:00:00 +0100",
        "31 Feb 2027 10:00:00 +0000",
        "1 Jan 2090 10:00:00 +0000",
    ] {
        assert_eq!(sent(date), at(RECEIVED), "{date}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_make_a_mail_without_control_characters(pieces in vec(prop_oneof![
        vec(any::<u8>(), 0..8),
        select(vec![
            "\r\n", "\r\n\r\n", "--b\r\n", "--b--", "Subject: ", "From: ", "Date: ", "=?utf-8?b?", "<td>", "&#0;",
            "Content-Type: multipart/mixed; boundary=b\r\n", "Content-Type: message/rfc822\r\n",
            "Content-Type: text/html\r\n", "Content-Transfer-Encoding: base64\r\n",
            "Content-Type: text/calendar\r\n", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:", "\nEND:VEVENT\nEND:VCALENDAR",
        ]).prop_map(Vec::from),
    ], 0..30)) {
        let email = read(&pieces.concat());
        let shown = format!("{}{}{}", email.from, email.subject, email.text.replace('\n', ""));
        prop_assert!(!shown.contains(char::is_control));
    }
}
