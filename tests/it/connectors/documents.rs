//! A bad PDF ends only the process that reads it.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use textaide::connectors::documents::{MAX_PDF_BYTES, PdfError, PdfText, pdf_text};

use crate::support::web::{pdf, pdf_with};

async fn read(file: &[u8]) -> Result<PdfText, PdfError> {
    pdf_text(env!("CARGO_BIN_EXE_textaide").as_ref(), file).await
}

#[tokio::test]
async fn text_is_read_with_its_lines_and_the_gaps_between_its_columns() {
    let content =
        b"BT /F1 12 Tf 72 700 Td (Total) Tj 200 0 Td ($84.20) Tj -200 -20 Td (Due 5 April) Tj ET";
    let wanted = PdfText { text: "Total $84.20\nDue 5 April\n".into(), is_partial: false };
    assert_eq!(read(&pdf_with(content, "", "")).await, Ok(wanted));
}

#[tokio::test]
async fn each_kind_of_bad_pdf_has_its_own_error() {
    let mut bomb = ZlibEncoder::new(Vec::new(), Compression::fast());
    bomb.write_all(&b"q ".repeat(2 << 20)).unwrap();
    let whole = pdf("Hello");
    for (what, file, error) in [
        ("locked", pdf_with(b"BT ET", "", "/Encrypt 6 0 R"), PdfError::Encrypted),
        ("a drawing", pdf_with(b"0 0 100 100 re f", "", ""), PdfError::NoText),
        ("cut short", whole[..40].to_vec(), PdfError::Damaged),
        ("a panic", pdf_with(b"BT /Missing 12 Tf (x) Tj ET", "", ""), PdfError::Damaged),
        ("endless recursion", pdf_with(b"/Again Do", "", ""), PdfError::Damaged),
        (
            "a bomb",
            pdf_with(&bomb.finish().unwrap(), "/Filter /FlateDecode", ""),
            PdfError::TooLarge,
        ),
        ("too many bytes", vec![b' '; MAX_PDF_BYTES + 1], PdfError::TooLarge),
    ] {
        assert_eq!(read(&file).await, Err(error), "{what}");
    }
    assert_eq!(read(&whole).await.unwrap().text, "Hello\n");
}
