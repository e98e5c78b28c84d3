//! Attachments are read as text, and a bad one gets a plain reason.

use serde_json::{Value, json};
use textaide::connectors::{
    AccountError,
    mail::{Query, Unpacked},
};

use super::{
    files::*,
    provider::{Provider, Shelf, on_every_provider},
    steps::*,
};
use crate::support::{
    World,
    model::{Role, Say, SeenResult},
    scripts::{call_then_done, hands_to},
};

on_every_provider!(
    the_source_is_the_whole_mail,
    each_kind_of_file_is_read,
    a_huge_file_gets_a_plain_reason
);

async fn read(world: &World, id: &Value, name: &str) -> SeenResult {
    using(world, "read_attachment", json!({"email_id": id, "name": name})).await.1
}

#[track_caller]
fn page_of(result: &SeenResult) -> Value {
    serde_json::from_str(&result.content).expect(&result.content)
}

/// A world with one mail that has these files, and its id.
async fn holding(provider: &Provider, files: &[(&str, &str, &[u8])]) -> (World, Value) {
    let world = provider.world().await;
    provider.file(Shelf::Unread, world.clock.now(), &mail_with("Papers", files));
    let id = newest_id(&world).await;
    (world, id)
}

async fn the_source_is_the_whole_mail(provider: Provider) {
    let raw = mail_with("Papers", &[("big.bin", BINARY, &vec![7; 600_000])]);
    provider.file(Shelf::Unread, chrono::Utc::now(), &raw);
    let mailbox = provider.mailbox();
    let id = mailbox.search(&Query::default(), 1).await.unwrap().remove(0);
    assert!(mailbox.source(&id, 40 << 20).await.unwrap() == raw.as_bytes());
    assert!(mailbox.read(&id).await.unwrap().stored.unread);
    assert_eq!(mailbox.source("../drafts", 1000).await, Err(AccountError::NotFound));
}

async fn each_kind_of_file_is_read(provider: Provider) {
    let letter = word(
        "<w:p><w:r><w:t>Fish &amp; chips</w:t><w:tab/><w:t>&#163;4</w:t></w:r>\
         <w:del><w:r><w:delText>free</w:delText></w:r></w:del></w:p>\
         <w:tbl><w:tr><w:tc><w:p><w:r><w:t>Mon</w:t></w:r></w:p></w:tc>\
         <w:tc><w:p><w:r><w:t>Swim</w:t></w:r></w:p></w:tc></w:tr></w:tbl>",
    );
    let wide: Vec<u8> = "\u{feff}Zoë".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let event = b"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Play\r\nDTSTART:20270310T150000Z\r\n\
                  END:VEVENT\r\nEND:VCALENDAR\r\n";
    let bill = pdf("Pay 42 by Friday");
    const EXCEL: &str = "application/vnd.ms-excel";
    let misread = "caf\u{fffd},3\ntea,2\n[Each \u{fffd} is a letter or sign that could not be read, as this \
                   file is not in UTF-8 and does not name its encoding correctly.]";
    let cases: [(&str, &str, &[u8], &str); 12] = [
        ("note.txt", "text/plain", "Bring\u{200b} boots".as_bytes(), "Bring boots"),
        ("sums.csv", EXCEL, "\u{feff}café,3\r\ntea,2\r\n".as_bytes(), "café,3\ntea,2"),
        ("ansi.csv", EXCEL, b"caf\xe9,3\r\ntea,2\r\n", misread),
        ("greek.txt", "text/plain; charset=iso-8859-7", b"\xe1\xe2", "αβ"),
        ("plan.ics", "text/calendar; charset=iso-8859-1; method=REQUEST", b"Caf\xe9", "Café"),
        ("saved.htm", "text/html", b"<meta charset=windows-1252><p>Caf\xe9</p>", "Café"),
        ("names.csv", BINARY, &wide, "Zoë"),
        ("page.html", "text/html", b"<script>x()</script><p>Gate <b>4</b></p>", "Gate 4"),
        ("bill.pdf", BINARY, &bill, "Pay 42 by Friday"),
        ("letter.docx", BINARY, &letter, "Fish & chips\t£4\nMon | Swim |"),
        ("play.ics", "text/calendar", event, "Event: Play\nWhen: Wed 10 Mar 2027 15:00 UTC"),
        ("bmi.txt", "text/plain", b"BMI is 22", "BMI is 22"),
    ];
    let (world, id) =
        holding(&provider, &cases.map(|(name, kind, bytes, _)| (name, kind, bytes))).await;
    for (name, .., text) in cases {
        assert_eq!(page_of(&read(&world, &id, name).await), json!({"name": name, "text": text}));
    }
    assert_eq!(found(&world, json!({})).await[0]["unread"], true);
}

async fn a_huge_file_gets_a_plain_reason(provider: Provider) {
    let files: [(_, _, &[u8]); 2] =
        [("scan.pdf", BINARY, &vec![b'x'; 25_000_000]), ("note.txt", "text/plain", b"Hello")];
    let (world, id) = holding(&provider, &files).await;
    assert_eq!(
        read(&world, &id, "scan.pdf").await.content,
        "The attachment was not read: that file is too large to read: the limit is 20 MB."
    );
}

#[tokio::test]
async fn a_bad_file_gets_a_plain_reason() {
    let bomb = zipped("word/document.xml", &vec![b' '; 17 << 20]);
    let deep = word(&"<w:p>".repeat(100_000));
    let entities = word("<w:p><w:r><w:t>&lol9;</w:t></w:r></w:p>");
    let crowded = [zipped("a", b"a"), b"PK\x01\x02".repeat(6_000)].concat();
    let cases: [(&str, &[u8], &str); 10] = [
        ("bomb.docx", &bomb, "too large to read once it is unpacked"),
        ("crowded.docx", &crowded, "too large to read once it is unpacked"),
        ("deep.docx", &deep, "document is damaged"),
        ("entities.docx", &entities, "document is damaged"),
        ("torn.docx", &bomb[..200], "document is damaged"),
        ("photos.docx", &zipped("inner.zip", &bomb), "is an archive"),
        ("locked.pdf", &locked_pdf(), "locked with a password"),
        ("locked.docx", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "locked with a password"),
        ("tool.txt", b"\x7fELF\x02\x01\0\0", "I can read only"),
        ("blank.txt", b" \r\n", "no text in it"),
    ];
    let files = cases.map(|(name, bytes, _)| (name, BINARY, bytes));
    let (world, id) = holding(&Provider::google().await, &files).await;
    for (name, _, reason) in cases {
        let result = read(&world, &id, name).await;
        assert!(result.is_error && result.content.contains(reason), "{name}: {}", result.content);
        assert!(!result.content.contains(name), "a refusal is unmarked: {}", result.content);
    }
}

#[tokio::test]
async fn a_name_is_never_a_path_and_each_file_has_its_own() {
    let files: [(_, _, &[u8]); 4] = [
        ("../../etc/notes.txt", "text/plain", b"one"),
        (r"C:\Users\jo\notes.txt", "text/plain", b"two"),
        ("../..", "text/csv", b"three"),
        ("Rota.txt", "text/plain", b"four"),
    ];
    let (world, id) = holding(&Provider::google().await, &files).await;
    let names = json!(["notes.txt", "notes (2).txt", "unnamed text/csv", "Rota.txt"]);
    assert_eq!(found(&world, json!({})).await[0]["attachments"], names);
    for (name, text) in [
        ("notes.txt", "one"),
        ("../../etc/notes.txt", "one"),
        ("notes (2).txt", "two"),
        ("unnamed text/csv", "three"),
        ("rota", "four"),
    ] {
        assert_eq!(page_of(&read(&world, &id, name).await)["text"], text, "{name}");
    }
    let own_file = world.directory.path().join("own.txt");
    std::fs::write(&own_file, "on the server").unwrap();
    let result = read(&world, &id, own_file.to_str().unwrap()).await;
    assert!(result.content.starts_with("That mail has no attachment of that name"));
}

#[tokio::test]
async fn a_long_file_is_read_in_pages_and_says_where_it_is_cut() {
    let text = "é".repeat(300_000);
    let (world, id) =
        holding(&Provider::google().await, &[("long.txt", BINARY, text.as_bytes())]).await;
    assert_eq!(page_of(&read(&world, &id, "long.txt").await)["next_offset"], 20_000);
    let last = json!({"email_id": id, "name": "long.txt", "offset": 199_999});
    let page = page_of(&using(&world, "read_attachment", last).await.1);
    assert!(page["text"].as_str().unwrap().starts_with("é\n[Some of this file is left out"));
    assert!(page["next_offset"].is_null());
}

#[tokio::test]
async fn a_picture_or_a_scan_is_shown_once_to_a_model_that_has_no_tools() {
    let files: [(_, _, &[u8]); 2] = [("menu.jpg", BINARY, PNG), ("scan.pdf", BINARY, &pdf(""))];
    let (world, id) = holding(&Provider::google().await, &files).await;
    for (name, ..) in files {
        let arguments = json!({"email_id": id, "name": name});
        world.model.take_requests();
        world.model.script(hands_to("email-agent", move |seen| match seen.role() {
            Role::Writer => Say::text("Soup 4.50"),
            _ => call_then_done(seen, "read_attachment", arguments.clone()),
        }));
        world.ann().ask("what does it say?").await;
        assert_eq!(page_of(&last_result(&world))["text"], "Soup 4.50");
        let requests = world.model.requests();
        let shown = requests.iter().filter(|seen| !seen.media().is_empty());
        assert_eq!(shown.map(|seen| seen.role()).collect::<Vec<_>>(), [Role::Writer], "{name}");
    }
}

#[test]
fn a_file_comes_out_byte_for_byte_with_a_type_that_is_safe_to_send() {
    let raw = "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nHi\r\n\
        --b\r\nContent-Type: text/csv; name=a.csv; charset=\"x; y\"\r\n\r\n1,2\r\n\r\n\
        --b\r\nContent-Type: message/rfc822\r\n\r\nSubject: A/B\r\n\r\nInner\r\n\
        --b\r\nContent-Type: image/png\r\nContent-Transfer-Encoding: base64\r\n\r\n*!*\r\n--b--\r\n";
    let files = Unpacked::of(raw.as_bytes(), |_| true).files.into_iter();
    let files = files
        .map(|file| file.map(|it| [it.name, it.media_type, String::from_utf8(it.bytes).unwrap()]));
    let file = |parts: [&str; 3]| Some(parts.map(str::to_owned));
    let inner = ["A.B.eml", BINARY, "Subject: A/B\r\n\r\nInner"];
    assert_eq!(
        files.collect::<Vec<_>>(),
        [file(["a.csv", "text/csv", "1,2\r\n"]), file(inner), None]
    );
}

#[test]
fn a_numbered_name_is_never_one_that_the_sender_used() {
    let files = ["scan (3).pdf", "scan.pdf", "scan.pdf"].map(|name| (name, BINARY, &b"x"[..]));
    let names = Unpacked::of(mail_with("Scans", &files).as_bytes(), |_| false).names;
    assert_eq!(names, ["scan (3).pdf", "scan.pdf", "scan (4).pdf"]);
}
