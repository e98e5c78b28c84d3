//! Where logs go and in what form.

use std::{
    fs::OpenOptions,
    io::{self, IsTerminal},
    os::unix::fs::OpenOptionsExt,
    path::Path,
    sync::Arc,
};

use anyhow::Result;
use tracing_subscriber::{EnvFilter, fmt::writer::BoxMakeWriter};

use crate::base::config::{LogFormat, unusable};

/// Libraries log only warnings and errors, since lower levels may include people's data.
const DEFAULT_FILTER: &str = "warn,textaide=info";
/// These would log passwords, mail, and an MCP server's URL, arguments and results.
const NEVER: &str = "async_imap=off,rmcp=off";

pub fn to_stderr(format: LogFormat) {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    install(format, BoxMakeWriter::new(io::stderr), colour);
}

pub fn to_file(format: LogFormat, path: &Path) -> Result<()> {
    let file = OpenOptions::new().create(true).append(true).mode(0o600).open(path);
    let file = file.map_err(|error| unusable(path, &error))?;
    install(format, BoxMakeWriter::new(Arc::new(file)), false);
    Ok(())
}

fn install(format: LogFormat, writer: BoxMakeWriter, colour: bool) {
    let asked = std::env::var("RUST_LOG").ok().filter(|filter| !filter.is_empty());
    let filter = EnvFilter::new(format!("{},{NEVER}", asked.as_deref().unwrap_or(DEFAULT_FILTER)));
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(writer);
    match format {
        LogFormat::Text => logger.with_ansi(colour).init(),
        LogFormat::Json => logger.json().flatten_event(true).with_span_list(false).init(),
    }
}
