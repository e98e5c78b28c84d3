//! Reads a PDF in a child process, so that a bad one cannot crash, stall or exhaust the service.

use std::{io, path::Path, process::Stdio, time::Duration};

use tokio::{io::AsyncWriteExt, process::Command, sync::Semaphore, time::timeout};

use super::pdf_process::{PdfError, PdfText, READ_PDF};
use crate::base::without_nul;

pub const MAX_PDF_BYTES: usize = 20 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(8);
/// What Rust prints before it aborts a process that has reached its memory limit.
const OUT_OF_MEMORY: &str = "memory allocation of";

/// Each reader may take its whole memory limit, so few run at once.
static READERS: Semaphore = Semaphore::const_new(2);

/// Readers accept a PDF whose header stands anywhere in its first kilobyte.
pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(1024)].windows(5).any(|window| window == b"%PDF-")
}

/// `executable` is the `textaide` binary, from `Config::executable`. Dropping the future ends the
/// child process.
pub async fn pdf_text(executable: &Path, pdf: &[u8]) -> Result<PdfText, PdfError> {
    if pdf.len() > MAX_PDF_BYTES {
        return Err(PdfError::TooLarge);
    }
    let _turn = READERS.acquire().await;
    match timeout(TIME_LIMIT, run_reader(executable, pdf)).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(error)) => {
            tracing::error!(%error, "cannot start the PDF reader");
            Err(PdfError::Unavailable)
        }
        Err(_) => Err(PdfError::TooLarge),
    }
}

async fn run_reader(executable: &Path, pdf: &[u8]) -> io::Result<Result<PdfText, PdfError>> {
    // Only Linux has `/proc/self/exe`.
    let program = if executable.exists() { executable.into() } else { std::env::current_exe()? };
    let mut child = Command::new(program)
        .arg(READ_PDF)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // If the child has died, its status says why.
        let _ = input.write_all(pdf).await;
    }
    let output = child.wait_with_output().await?;
    Ok(match serde_json::from_slice::<Result<PdfText, PdfError>>(&output.stdout) {
        Ok(outcome) => outcome.map(|read| PdfText { text: without_nul(&read.text), ..read }),
        Err(_) if String::from_utf8_lossy(&output.stderr).contains(OUT_OF_MEMORY) => {
            Err(PdfError::TooLarge)
        }
        Err(_) => Err(PdfError::Damaged),
    })
}
