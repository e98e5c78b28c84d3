use super::reading::{multipart, read};

const MEETING: &str = "SUMMARY:Budget\\, Q2\r\nDTSTART;TZID=Europe/London:20270309T150000\r\n\
    DTEND;TZID=Europe/London:20270309T160000\r\nLOCATION:Room\r\n  4\r\n\
    ORGANIZER;CN=Jo:mailto:jo@work.example\r\nDESCRIPTION:Bring figures.\\nAnd tea.";
const FACTS: &str = "Invitation: Budget, Q2\nWhen: Tue 9 Mar 2027 15:00 to 16:00 Europe/London\n\
    Where: Room 4\nOrganiser: jo@work.example";

fn part(kind: &str, method: &str, event: &str) -> String {
    format!(
        "Content-Type: {kind}; method={method}\r\n\r\nBEGIN:VCALENDAR\r\nMETHOD:{method}\r\n\
         BEGIN:VEVENT\r\n{event}\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
    )
}

fn text(method: &str, event: &str) -> String {
    read(part("text/calendar", method, event).as_bytes()).text
}

#[test]
fn a_mail_that_is_only_an_invitation_says_what_when_and_where() {
    assert_eq!(text("REQUEST", MEETING), format!("{FACTS}\n\nBring figures.\nAnd tea."));
    for (method, event, expected) in [
        (
            "CANCEL",
            "SUMMARY:Fair\nDTSTART;VALUE=DATE:20270312\nDTEND;VALUE=DATE:20270315",
            "Cancelled event: Fair\nWhen: Fri 12 Mar 2027 to Sun 14 Mar 2027, all day",
        ),
        (
            "PUBLISH",
            "SUMMARY:Call\nDTSTART:20270309T233000Z\nDURATION:PT1H\nRRULE:FREQ=WEEKLY\n\
             URL:https://meet.example/j/1",
            "Event: Call\nWhen: Tue 9 Mar 2027 23:30 UTC to Wed 10 Mar 2027 00:30 UTC\n\
             Repeats: FREQ=WEEKLY\nLink: https://meet.example/j/1",
        ),
        (
            "REPLY",
            "SUMMARY:Tea\nDTSTART:soon\nATTENDEE;PARTSTAT=DECLINED:mailto:kim@home.example",
            "Answer to an invitation: Tea\nAnswer: kim@home.example declined",
        ),
    ] {
        assert_eq!(text(method, event), expected);
    }
}

#[test]
fn an_invitation_beside_a_text_comes_first_and_once() {
    let alternatives = format!(
        "Content-Type: multipart/alternative; boundary=a\r\n\r\n--a\r\n\r\nDo come.\r\n--a\r\n\
         Content-Type: text/html\r\n\r\n<p>Do come.\r\n--a\r\n{}--a--",
        part("text/calendar", "REQUEST", MEETING)
    );
    let file = part("application/ics; name=invite.ics", "REQUEST", MEETING);
    let octets = part("application/octet-stream; name=invite.ics", "REQUEST", MEETING);
    for parts in [[alternatives.as_str(), file.as_str()], ["\r\nDo come.", octets.as_str()]] {
        let email = multipart("mixed", &parts);
        assert_eq!(email.text, format!("{FACTS}\n\nBring figures.\nAnd tea.\n\nDo come."));
        assert_eq!(email.attachments, ["invite.ics"]);
    }
}

#[test]
fn a_calendar_that_is_broken_or_huge_is_named_and_hides_no_text() {
    let broken = "Content-Type: text/calendar\r\n\r\nBEGIN:VCALENDAR\r\nBEGIN:VEV".to_owned();
    let huge = part("text/calendar", "REQUEST", &"X:y\r\n".repeat(100_000));
    for (calendar, is_cut_short) in [(broken, false), (huge, true)] {
        let email = multipart("mixed", &[&calendar, "\r\nDo come."]);
        assert!(email.text.starts_with("Do come."), "{}", email.text);
        assert_eq!(email.text.ends_with("too complex.]"), is_cut_short);
        assert_eq!(email.attachments, ["unnamed text/calendar"]);
    }
}

#[test]
fn a_description_is_read_unless_the_mail_has_said_it_already() {
    let zoom = "Join https://zoom.example/j/77\nPasscode 9021";
    let event = format!("SUMMARY:Call\nDESCRIPTION:{}", zoom.replace('\n', "\\n"));
    let invitation = part("text/calendar", "REQUEST", &event);
    for (body, is_added) in [
        ("See you there.", true),
        ("Join https://zoom.example/j/78 passcode 9021", true),
        ("Do join <https://zoom.example/j/77>, passcode: 9021", false),
    ] {
        let added = if is_added { format!("{zoom}\n\n") } else { String::new() };
        let email = multipart("mixed", &[&format!("\r\n{body}"), &invitation]);
        assert_eq!(email.text, format!("Invitation: Call\n\n{added}{body}"));
    }
    let events = ["A\nDESCRIPTION:Gate 4", "B\nDESCRIPTION:Gate 4", "C\nDESCRIPTION:Gate 9"];
    let events = events.map(|it| format!("SUMMARY:{it}")).join("\nEND:VEVENT\nBEGIN:VEVENT\n");
    assert_eq!(text("PUBLISH", &events), "Event: A\n\nGate 4\n\nEvent: B\n\nEvent: C\n\nGate 9");
}

#[test]
fn a_zone_that_the_file_defines_is_given_as_its_offset_on_that_day() {
    let season = |name, from, to, month| {
        format!(
            "BEGIN:{name}\nDTSTART:16010101T020000\nTZOFFSETFROM:{from}\nTZOFFSETTO:{to}\n\
             RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH={month}\nEND:{name}\n"
        )
    };
    let seasons = |winter, summer| {
        season("STANDARD", summer, winter, 10) + &season("DAYLIGHT", winter, summer, 3)
    };
    let london = "(UTC+00:00) Dublin, Edinburgh, Lisbon, London";
    for (id, parts, day, zone) in [
        (london, seasons("+0000", "+0100"), "20270615", "UTC+01:00"),
        (london, seasons("+0000", "+0100"), "20270115", "UTC+00:00"),
        ("Customized Time Zone", seasons("+0200", "+0300"), "20270615", "UTC+03:00"),
        ("Pacific Standard Time", String::new(), "20270615", "UTC-07:00"),
        ("Head office", String::new(), "20270615", "Head office"),
    ] {
        let name = id.replace(',', "\\,");
        let definition =
            format!("BEGIN:VTIMEZONE\nTZID:{name}\n{parts}END:VTIMEZONE\nBEGIN:VEVENT");
        let event = format!("SUMMARY:Call\nDTSTART;TZID=\"{id}\":{day}T150000\nDURATION:PT1H");
        let mail = part("text/calendar", "REQUEST", &event).replace("BEGIN:VEVENT", &definition);
        let text = read(mail.as_bytes()).text;
        assert!(text.ends_with(&format!("2027 15:00 to 16:00 {zone}")), "{text}");
    }
}
