//! The command line. Results go to standard output and everything else to standard error.
//! The exit code is 0 for success, 1 for a failure or refusal, and 2 for wrong usage.

mod backup;
mod chat;
mod completions;
mod doctor;
mod eval;
mod logging;
mod probe;
mod serve;
mod setup;
mod signals;
mod systemd;
mod when;

use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anyhow::Result;
use clap::{CommandFactory, Parser};
use tokio::runtime::Runtime;

use crate::connectors::{documents, mcp};

/// A self-hosted assistant that you text.
#[derive(Parser)]
#[command(
    name = "textaide",
    version,
    after_help = "Settings come from the environment and from .env; .env.example lists them."
)]
enum Command {
    /// Run the service
    Serve,
    /// Text Textaide from here, starting the service if it is not running
    Chat(chat::Arguments),
    /// Show how a time phrase is understood
    When(when::Arguments),
    /// Choose a model and a channel, check them, and write .env
    Setup(Box<setup::Arguments>),
    /// Check everything that is configured, and say how to fix what fails
    Doctor,
    /// Try the configured model on built-in conversations, sending nothing to anyone
    Eval(eval::Arguments),
    /// Save the private database and the keys in one file
    Backup(backup::BackupArguments),
    /// Load a backup into a new DATA_DIR
    Restore(backup::RestoreArguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
    /// Run an MCP server with no access to the service's secrets
    #[command(name = mcp::CONFINE, hide = true)]
    Confine(mcp::Confinement),
    /// Print the text of the PDF on standard input, within limits on memory and time
    #[command(name = documents::READ_PDF, hide = true)]
    ReadPdf,
}

pub fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error) if is_closed_output(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // Unlike `eprintln!`, this does not panic if it goes to a file on a full disk.
            writeln!(io::stderr(), "textaide: {}", in_one_line(&error)).ok();
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    // The stacks of a runtime's threads would count toward the reader's memory limit.
    if matches!(command, Command::ReadPdf) {
        return documents::read_pdf_from_stdin();
    }
    let runtime = Runtime::new()?;
    let outcome = runtime.block_on(async {
        match command {
            Command::Serve => serve::run().await,
            Command::Chat(arguments) => chat::run(arguments).await,
            Command::When(arguments) => when::run(arguments),
            Command::Setup(arguments) => setup::run(*arguments).await,
            Command::Doctor => doctor::run().await,
            Command::Eval(arguments) => eval::run(arguments).await,
            Command::Backup(arguments) => backup::backup(arguments).await,
            Command::Restore(arguments) => backup::restore(arguments).await,
            Command::Completions(arguments) => completions::run(arguments, &Command::command()),
            Command::Confine(confinement) => confinement.exec(),
            Command::ReadPdf => unreachable!("it runs without a runtime"),
        }
    });
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}

/// The error and its causes, each once: many errors already quote their cause.
fn in_one_line(error: &anyhow::Error) -> String {
    let mut line = error.to_string();
    for cause in error.chain().skip(1).map(|cause| cause.to_string()) {
        if !line.ends_with(&cause) {
            line = format!("{line}: {cause}");
        }
    }
    line.replace(char::is_control, " ")
}

/// Only a bare error counts: one with context came from somewhere other than printing.
fn is_closed_output(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|error| error.downcast_ref::<io::Error>());
    outermost.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
