//! Reads the text of documents that outsiders made.

mod pdf;
mod pdf_process;

pub use pdf::{MAX_PDF_BYTES, is_pdf, pdf_text};
pub use pdf_process::{MAX_PDF_CHARS, PdfError, PdfText};
pub(crate) use pdf_process::{READ_PDF, read_pdf_from_stdin};
