//! Only what Twilio signed is believed, and only a well-formed form is read.

use std::process::Command;

use textaide::channels::twilio::{BadForm, Form, twiml, verify};

use crate::support::twilio::{AUTH_TOKEN, sign};

const URL: &str = "https://bot.example/webhook/sms?x=1";

fn form(fields: &[(&str, &str)]) -> Form {
    Form::parse(serde_urlencoded::to_string(fields).unwrap().as_bytes()).unwrap()
}

#[test]
fn what_the_official_sdk_signs_is_accepted() {
    let fields =
        [("Body", "Hi é+1 & 😀\n"), ("a", ""), ("Z", "2"), ("Z", "1"), ("Z", "2"), ("Zz", "0")];
    let script = "
import json, sys
from twilio.request_validator import RequestValidator
class Fields(dict):
    getlist = dict.__getitem__
fields = Fields()
for name, value in json.loads(sys.argv[3]):
    fields.setdefault(name, []).append(value)
print(RequestValidator(sys.argv[1]).compute_signature(sys.argv[2], fields))";
    let output = Command::new(std::env::var("TEST_PYTHON").unwrap_or("python3".into()))
        .args(["-c", script, AUTH_TOKEN, URL, &serde_json::to_string(&fields).unwrap()])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let signature = String::from_utf8(output.stdout).unwrap();

    assert!(verify(AUTH_TOKEN, URL, &form(&fields), signature.trim()));
    assert_eq!(sign(URL, &fields), signature.trim());
}

#[test]
fn the_port_may_be_signed_or_not_but_nothing_else_may_differ() {
    let fields = [("Body", "hi")];
    let with_port = "https://bot.example:443/webhook/sms?x=1";
    assert!(verify(AUTH_TOKEN, URL, &form(&fields), &sign(with_port, &fields)));
    assert!(verify(AUTH_TOKEN, with_port, &form(&fields), &sign(URL, &fields)));

    let signature = sign(URL, &fields);
    assert!(!verify(AUTH_TOKEN, URL, &form(&[("Body", "ho")]), &signature));
    assert!(!verify(AUTH_TOKEN, &URL.replace("x=1", "x=2"), &form(&fields), &signature));
    assert!(!verify("another token", URL, &form(&fields), &signature));
    assert!(!verify(AUTH_TOKEN, URL, &form(&fields), ""));
}

#[test]
fn a_malformed_form_is_refused() {
    for body in [&b"Body=%zz"[..], b"Body=%f", b"Body=%ff", b"Body=\xff", b"{\"Body\": 1}"] {
        assert_eq!(Form::parse(body), Err(BadForm::Encoding));
    }
    let read = |body: &str| Form::parse(body.as_bytes()).unwrap().inbound().unwrap_err();
    assert_eq!(read("From=%2B15551230000"), BadForm::Missing("MessageSid"));
    assert_eq!(read("MessageSid=SM%00&From=%2B15551230000"), BadForm::Invalid("MessageSid"));
    assert_eq!(read("MessageSid=SM1"), BadForm::Missing("From"));
    assert_eq!(read("MessageSid=SM1&From=local:me"), BadForm::NotAPerson);
}

#[test]
fn twiml_keeps_any_text_as_text() {
    let (body, callback) = ("</Message> & \"]]>\"\0", "https://bot.example/s?a=\"1\"&b=2");
    let xml = twiml(&[(body.into(), Some(callback.into()))]);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let message = document.root_element().first_child().unwrap();
    assert_eq!(message.text(), Some(body.trim_end_matches('\0')));
    assert_eq!(message.attribute("action"), Some(callback));
}
