//! Turns a reply into the texts that a channel can carry. Whatever goes in, each part that comes
//! out is within the channel's limit and can be stored and sent, and holds nothing invisible.

pub mod defang;
pub mod gsm;
mod links;
pub mod markdown;
mod split;

use self::split::Limit;
use crate::{
    base::{Channel, one_line, without_invisible},
    channels::capabilities::{Billing, Capabilities},
};

pub use markdown::Style;

/// A template's value takes 255. The margin also holds a thread's tag.
const TEMPLATE_VALUE_LIMIT: usize = 200;
/// Twilio advises staying within 320 characters, and a thread's tag takes some.
const SHORT_PART: usize = 300;

/// The parts to send for `text`, in order. There are none if it has nothing visible.
pub fn render(text: &str, channel: Channel) -> Vec<String> {
    let &Capabilities { style, part_size, billing, .. } = channel.capabilities();
    let text = without_invisible(&markdown::convert(&printable(text), style));
    if billing == Billing::BySegment {
        let text = gsm::fold(&text);
        return split::numbered(&text, gsm::limit(&text));
    }
    split::numbered(&text, Limit::utf16(part_size))
}

/// A rendered part that was refused as too long, in short parts. `None` if it is short already.
pub fn shorter(part: &str) -> Option<Vec<String>> {
    Some(split::numbered(part, Limit::utf16(SHORT_PART))).filter(|parts| parts.len() > 1)
}

/// A rendered part as values for the WhatsApp template, which must be short and on one line.
pub fn template_values(part: &str) -> Vec<String> {
    split::numbered(&one_line(part), Limit::utf16(TEMPLATE_VALUE_LIMIT))
}

/// `text` with plain line ends, and without the characters that XML or Postgres cannot hold.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n")
        .chars()
        .filter_map(|c| match c {
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' => Some('\n'),
            '\t' => Some(c),
            '\u{feff}' | '\u{fffe}' | '\u{ffff}' => None,
            _ => (!c.is_control()).then_some(c),
        })
        .collect()
}
