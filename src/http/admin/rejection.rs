//! Says in plain words why axum could not read a request. Its own reasons are serde's, which name
//! Rust's types, and reach us only as text.

use crate::{base::clip, http::BODY_LIMIT};

const LONGEST_NAME: usize = 100;
const WHOLE: &str = "a whole number that is neither negative nor too large";
const DATE: &str = "a date such as 2027-03-08";

/// Words in a reason, and what they show that the value must be.
const WANTED: &[(&str, &str)] = &[
    ("a nonzero u16", "a whole number from 1 to 65535"),
    ("f64", "a number"),
    ("number out of range", "a smaller number"),
    ("a boolean", "true or false"),
    ("`true` or `false`", "true or false"),
    ("a string", "text in quotes"),
    ("a sequence", "a list"),
    ("struct ", "a JSON object"),
    ("a map", "a JSON object"),
    ("UUID", "a UUID"),
    ("input", DATE),
    ("digit", WHOLE),
    ("integer", WHOLE),
    ("number too", WHOLE),
    ("i32", WHOLE),
    ("i64", WHOLE),
    ("u16", WHOLE),
    ("u32", WHOLE),
    ("u64", WHOLE),
];

/// `None` if `rejection` is not one of axum's.
pub fn in_plain_words(rejection: &str) -> Option<String> {
    let (stage, reason) = rejection.split_once(": ")?;
    Some(match stage {
        "Failed to deserialize the JSON body into the target type" => {
            bad_value(without_place(reason).0, "The body")
        }
        "Failed to deserialize query string" => bad_value(reason, "The query"),
        "Failed to parse the request body as JSON" => match without_place(reason) {
            (reason, _) if reason.ends_with("out of range") => bad_value(reason, "The body"),
            (_, place) => format!("The body could not be read as JSON at line {place}."),
        },
        "Invalid URL" if reason.contains("UUID") => "The id in the path must be a UUID.".into(),
        "Invalid URL" if reason.ends_with("`i64`") => {
            format!("The id in the path must be {WHOLE}.")
        }
        "Invalid URL" => "The path could not be read.".into(),
        "Failed to buffer the request body" => {
            format!("The body was cut short, or is over {} KiB.", BODY_LIMIT / 1024)
        }
        "Expected request with `Content-Type" => {
            "Send the body as JSON, with `Content-Type: application/json`.".into()
        }
        _ => return None,
    })
}

fn without_place(reason: &str) -> (&str, &str) {
    reason.rsplit_once(" at line ").unwrap_or((reason, "1"))
}

/// `reason` begins with the path of the field, unless it is about the `whole`.
fn bad_value(reason: &str, whole: &str) -> String {
    let named = |before: &str| Some(reason.strip_prefix(before)?.trim_end_matches('`'));
    if let Some(name) = named("missing field `") {
        return format!("`{name}` is required.");
    }
    if let Some(name) = named("duplicate field `") {
        return format!("`{name}` is given twice.");
    }
    let unknown = reason.split_once("unknown field `").map(|(_, rest)| rest);
    if let Some((name, known)) = unknown.and_then(|it| it.rsplit_once("`, expected ")) {
        return format!("Unknown field `{}`. This route takes {known}.", clip(name, LONGEST_NAME));
    }
    let (subject, reason) = match reason.split_once(": ").filter(|(path, _)| !path.contains(' ')) {
        Some((path, reason)) => (format!("`{}`", clip(path, LONGEST_NAME)), reason),
        None => (whole.to_owned(), reason),
    };
    // What comes before "expected" quotes the request, so it is no guide.
    let expected = reason.rsplit_once(", expected ").map_or(reason, |(_, it)| it);
    if reason.starts_with("unknown variant") {
        return format!("{subject} must be {expected}.");
    }
    match WANTED.iter().find(|(sign, _)| expected.contains(sign)) {
        Some((_, wanted)) => format!("{subject} must be {wanted}."),
        None => format!("{subject} is not as this route takes it. See /admin/docs."),
    }
}
