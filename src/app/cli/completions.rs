//! `textaide completions`: a shell's completion script, made from the command line's definition.

use std::io::{self, Write};

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments, definition: &Command) -> Result<()> {
    // The generator would offer hidden commands too.
    let shown = definition.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut public = Command::new("textaide").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    // It would also panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut public, "textaide", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
