//! What a file holds, going by its bytes. Senders often declare the wrong type, so the declared
//! one only tells kinds of text apart.

use std::{char::REPLACEMENT_CHARACTER, path::Path};

use infer::{archive::is_zip, doc::is_doc};
use tokio::task::spawn_blocking;

use super::{
    pdf::{MAX_PDF_BYTES, is_pdf, pdf_text},
    pdf_process::PdfError,
    word::{WordError, word_text},
};
use crate::{
    base::{html, without_invisible},
    connectors::{
        charset,
        mail::{File, Invitation},
    },
};

const MAX_CHARS: usize = 200_000;
/// Of a text file, before it is decoded.
const MAX_TEXT_BYTES: usize = 2 << 20;
/// Parsing a calendar takes many times its size. A larger one is read as plain text.
const MAX_CALENDAR_BYTES: usize = 256 << 10;
const CUT_SHORT: &str = "\n[Some of this file is left out, as it is too long or damaged.]";
const MISREAD: &str = "\n[Each \u{fffd} is a letter or sign that could not be read, as this file is not \
                       in UTF-8 and does not name its encoding correctly.]";

pub enum Contents {
    /// It holds no invisible characters, and says so if some is left out.
    Text(String),
    /// An image or a scanned PDF, which only a model can read.
    Picture { media_type: &'static str, bytes: Vec<u8> },
}

/// Every message is safe to show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("that file is too large to read: the limit is {} MB", MAX_PDF_BYTES >> 20)]
    TooLarge,
    #[error("that file has no text in it")]
    Empty,
    #[error("that document is locked with a password, or is in an old Office format")]
    OldOffice,
    #[error("I can read only text, CSV, HTML, PDF, Word, calendar and image files")]
    Unknown,
    #[error(transparent)]
    Pdf(#[from] PdfError),
    #[error(transparent)]
    Word(#[from] WordError),
}

impl Contents {
    /// `executable` is the `textaide` binary, from `Config::executable`.
    pub async fn of(file: File, executable: &Path) -> Result<Self, Unreadable> {
        if file.bytes.len() > MAX_PDF_BYTES {
            return Err(Unreadable::TooLarge);
        }
        let kind = infer::get(&file.bytes).map(|kind| kind.mime_type());
        // A few first letters are all that marks some other kinds of image, so text can match them.
        if let Some(media_type @ ("image/jpeg" | "image/png" | "image/gif" | "image/webp")) = kind {
            return Ok(Self::Picture { media_type, bytes: file.bytes });
        }
        if !is_zip(&file.bytes) && is_pdf(&file.bytes) {
            return match pdf_text(executable, &file.bytes).await {
                Err(PdfError::NoText) => {
                    Ok(Self::Picture { media_type: "application/pdf", bytes: file.bytes })
                }
                Err(error) => Err(error.into()),
                Ok(read) => bounded(&read.text, read.is_partial).map(Self::Text),
            };
        }
        let reading = spawn_blocking(move || match &file.bytes {
            bytes if is_zip(bytes) => bounded(&word_text(bytes)?, false),
            // Old Excel files and locked .docx files are in the same container.
            bytes if is_doc(bytes) => Err(Unreadable::OldOffice),
            _ => text_file(&file),
        });
        reading.await.unwrap_or(Err(Unreadable::Unknown)).map(Self::Text)
    }
}

fn text_file(file: &File) -> Result<String, Unreadable> {
    let start = &file.bytes[..file.bytes.len().min(MAX_TEXT_BYTES)];
    let is_cut = start.len() < file.bytes.len();
    // A byte order mark overrules what is declared.
    let (text, _, has_errors) = charset::declared(&file.media_type, start).decode(start);
    if text.contains('\0') {
        return Err(Unreadable::Unknown);
    }
    // A cut may fall inside a character.
    let whole = text.strip_suffix(REPLACEMENT_CHARACTER).filter(|_| is_cut).unwrap_or(&text);
    let note = if has_errors && whole.contains(REPLACEMENT_CHARACTER) { MISREAD } else { "" };
    Ok(readable(file, &text, is_cut)? + note)
}

/// The words of a web page or a calendar, and any other text as it is.
fn readable(file: &File, text: &str, is_cut: bool) -> Result<String, Unreadable> {
    let name = file.name.to_lowercase();
    if file.media_type.starts_with("text/html") || name.ends_with(".html") || name.ends_with(".htm")
    {
        return bounded(&html::to_text(text, MAX_TEXT_BYTES), is_cut);
    }
    let is_calendar = text.starts_with("BEGIN:VCALENDAR") && text.len() <= MAX_CALENDAR_BYTES;
    match is_calendar.then(|| Invitation::read(text)).flatten() {
        Some(Invitation { events, is_cut_short }) => {
            let parts = events.iter().flat_map(|it| [it.facts.as_str(), it.description.trim()]);
            let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
            bounded(&parts.join("\n\n"), is_cut_short)
        }
        None => bounded(text, is_cut),
    }
}

fn bounded(text: &str, is_cut: bool) -> Result<String, Unreadable> {
    let end = text.char_indices().nth(MAX_CHARS).map_or(text.len(), |(at, _)| at);
    let mut visible = without_invisible(&text[..end]);
    visible.retain(|c| !c.is_control() || matches!(c, '\n' | '\t'));
    let note = if is_cut || end < text.len() { CUT_SHORT } else { "" };
    match visible.trim() {
        "" => Err(Unreadable::Empty),
        visible => Ok(format!("{visible}{note}")),
    }
}
