//! Turns a reply into the texts that a channel can carry. Whatever goes in, each part that comes
//! out is within the channel's limit and can be stored and sent, and holds nothing invisible.

pub mod defang;
pub mod gsm;
mod links;
pub mod markdown;
mod split;

use self::markdown::Style;
use crate::base::{Channel, one_line, without_invisible};

// Twilio takes 1600 without naming the unit, Telegram 4096 and a template's value 255. Each keeps a
// margin, which also holds a thread's tag.
const TWILIO_LIMIT: usize = 1500;
const TELEGRAM_LIMIT: usize = 4000;
const TEMPLATE_VALUE_LIMIT: usize = 200;

/// The parts to send for `text`, in order. There are none if it has nothing visible.
pub fn render(text: &str, channel: Channel) -> Vec<String> {
    let text = printable(text);
    let converted = |style| without_invisible(&markdown::convert(&text, style));
    match channel {
        Channel::Sms => split::numbered(&gsm::fold(&converted(Style::Plain)), TWILIO_LIMIT),
        Channel::WhatsApp => split::numbered(&converted(Style::WhatsApp), TWILIO_LIMIT),
        Channel::Telegram => split::numbered(&converted(Style::Plain), TELEGRAM_LIMIT),
        Channel::Local => split::numbered(&converted(Style::Plain), usize::MAX),
    }
}

/// A rendered part as values for the WhatsApp template, which must be short and on one line.
pub fn template_values(part: &str) -> Vec<String> {
    split::numbered(&one_line(part), TEMPLATE_VALUE_LIMIT)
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
