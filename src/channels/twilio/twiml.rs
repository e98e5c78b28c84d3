//! The answer to a webhook. It is well-formed XML whatever the texts hold.

use crate::channels::format::printable;

/// A response that sends each `(body, status callback URL)` in order.
pub fn twiml(messages: &[(String, Option<String>)]) -> String {
    const PROLOG: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    if messages.is_empty() {
        return format!("{PROLOG}<Response/>");
    }
    let message = |(body, callback): &(String, Option<String>)| {
        let action = callback.as_deref().map(|url| escape(url).replace('"', "&quot;"));
        let action = action.map(|url| format!(r#" action="{url}""#)).unwrap_or_default();
        format!("<Message{action}>{}</Message>", escape(body))
    };
    format!("{PROLOG}<Response>{}</Response>", messages.iter().map(message).collect::<String>())
}

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
