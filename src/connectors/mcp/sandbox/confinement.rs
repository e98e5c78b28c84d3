//! The arguments of the subcommand that restricts itself and then becomes a server.

use std::{ffi::OsString, path::PathBuf};

#[derive(clap::Args)]
pub struct Confinement {
    /// A file or directory that the program can neither read nor change
    #[arg(long)]
    pub(super) hide: Vec<PathBuf>,
    /// A directory that it may use although it is inside a hidden one
    #[arg(long)]
    pub(super) own: PathBuf,
    /// Forbid all Unix sockets, as on a kernel that cannot tell the program's own from others
    #[arg(long)]
    pub(super) no_unix_sockets: bool,
    pub(super) program: OsString,
    pub(super) arguments: Vec<OsString>,
}
