//! Reads a text file. Its encoding is never guessed, so a value is either right or refused.

use std::{fs, io, path::Path};

use encoding_rs::UTF_8;

/// Decodes UTF-8, or what a byte-order mark names. Every line ending becomes `\n`.
pub fn read_text(path: impl AsRef<Path>) -> io::Result<String> {
    let bytes = fs::read(path)?;
    let (text, encoding, is_malformed) = UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let line_with = |c: char| text.lines().take_while(|line| !line.contains(c)).count() + 1;
    let problem = if text.contains('\0') {
        format!("line {} has NUL bytes, as UTF-16 without a byte-order mark does", line_with('\0'))
    } else if is_malformed {
        let (line, name) = (line_with(char::REPLACEMENT_CHARACTER), encoding.name());
        format!("line {line} is not valid {name}, and may be in Windows-1252 or the like")
    } else {
        return Ok(text);
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, format!("{problem}; save the file as UTF-8")))
}
