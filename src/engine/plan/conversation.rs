//! The conversation as a prompt shows it: whole, or cut down to a number of bytes.

use crate::base::clip;

/// In characters.
pub const LONGEST_LINE: usize = 300;
/// In bytes: what is kept of the last receipt, and at least of each of the last two messages.
const SHORTEST_LINE: usize = 110;

pub(super) struct Conversation {
    pub summary: Option<String>,
    /// Oldest first.
    pub messages: Vec<String>,
    /// The sections that features add.
    pub added: String,
    pub receipt: Option<String>,
    /// The sections on what the new text may answer.
    pub situation: String,
}

impl Conversation {
    pub fn whole(&self) -> String {
        let receipt = self.receipt.as_ref().map(|it| clip(it, LONGEST_LINE));
        self.with(self.summary.as_deref(), &self.messages, receipt.as_deref())
    }

    /// The newest messages that fit in `room` bytes, then the summary if that fits too. The last
    /// exchange is always there, since the new text may mean nothing without it.
    pub fn within(&self, room: usize) -> String {
        let receipt = self.receipt.as_ref().map(|it| shortened(it, SHORTEST_LINE));
        let receipt = receipt.as_deref();
        let fixed = sent_bytes(&self.with(None, &[String::new()], receipt));
        let each = (room.saturating_sub(fixed) / 2).max(SHORTEST_LINE);
        let (older, last) = self.messages.split_at(self.messages.len().saturating_sub(2));
        let mut kept: Vec<_> = last.iter().map(|line| shortened(line, each)).collect();
        for line in older.iter().rev() {
            kept.insert(0, line.clone());
            if sent_bytes(&self.with(None, &kept, receipt)) > room {
                kept.remove(0);
                break;
            }
        }
        let summarised = self.with(self.summary.as_deref(), &kept, receipt);
        if sent_bytes(&summarised) <= room { summarised } else { self.with(None, &kept, receipt) }
    }

    fn with(&self, summary: Option<&str>, messages: &[String], receipt: Option<&str>) -> String {
        [
            section("Earlier conversation", summary),
            section("Recent messages", messages),
            self.added.clone(),
            section("Last change", receipt),
            self.situation.clone(),
        ]
        .concat()
    }
}

/// Empty if there are no lines.
pub fn section(title: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lines = lines.into_iter().fold(String::new(), |all, line| all + line.as_ref() + "\n");
    if lines.is_empty() { lines } else { format!("\n{title}:\n{lines}") }
}

/// The size of `text` in a request, where quotes and line breaks are escaped.
pub fn sent_bytes(text: &str) -> usize {
    serde_json::Value::from(text).to_string().len()
}

fn shortened(line: &str, most_bytes: usize) -> String {
    let mut bytes = sent_bytes("...");
    let fits = |letter: &char| {
        bytes += sent_bytes(&letter.to_string()) - sent_bytes("");
        bytes <= most_bytes
    };
    clip(line, line.chars().take_while(fits).count())
}
