//! Editors such as VS Code let people leave comments and trailing commas in this file.

/// `text` with both blanked out, so that an error still names the right line and column.
pub(super) fn removed(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    let mut open_comma = None;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let comment = comment_length(rest);
        let length = if first == '"' { string_length(rest) } else { first.len_utf8() };
        let (token, after) = rest.split_at(comment.unwrap_or(length));
        rest = after;
        if comment.is_some() || first.is_whitespace() {
            json.extend(token.chars().map(|c| if c == '\n' { c } else { ' ' }));
            continue;
        }
        if let (Some(at), '}' | ']') = (open_comma, first) {
            json.replace_range(at..=at, " ");
        }
        open_comma = (first == ',').then_some(json.len());
        json += token;
    }
    json
}

fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    text.strip_prefix("/*")?.find("*/").map(|inside| inside + "/**/".len())
}

/// Of the string that `text` opens with, both quotes included.
fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let closing = text.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    closing.map_or(text.len(), |inside| inside + 2)
}
