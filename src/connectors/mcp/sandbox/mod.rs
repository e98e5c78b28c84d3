//! Keeps a server's process away from the service's secrets. It is started through a hidden
//! subcommand of our own binary, which restricts itself and then becomes the server. Where the
//! system cannot restrict it, it is not started.

pub mod confinement;
#[cfg(target_os = "linux")]
mod linux;

use std::{
    env,
    ffi::OsString,
    fs, io,
    os::unix::process::CommandExt,
    path::{self, Path, PathBuf},
};

use anyhow::Context;
use tokio::process::Command;

use self::confinement::Confinement;
use super::{error::Fault, settings::Program};
use crate::base::config::{Config, create_data_dir, env_file};

#[cfg(target_os = "linux")]
use linux as system;

/// The subcommand that takes [`Confinement`].
pub const CONFINE: &str = "confine";
/// All that a child process gets of the service's environment, which holds the service's secrets.
const INHERITED: [&str; 9] =
    ["PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_ALL", "TZ", "TMPDIR"];
/// How the names of secret files in the working directory begin. A backup holds the keys.
const SECRET_NAMES: [&str; 2] = [env_file::NAME, "textaide-backup-"];
/// Where `npx` and `uvx` keep their downloads.
const CACHES: [&str; 3] = [".npm", ".cache", ".local/share"];

#[derive(Clone)]
pub struct Sandbox {
    /// The `textaide` binary.
    pub executable: PathBuf,
    pub data_dir: PathBuf,
    pub mcp_config: PathBuf,
}

impl Sandbox {
    pub fn of(config: &Config, mcp_config: &Path) -> Self {
        Self {
            executable: config.executable.clone(),
            data_dir: config.data_dir.clone(),
            mcp_config: mcp_config.into(),
        }
    }

    /// The command that starts the server `name`.
    pub(super) fn command(&self, name: &str, program: &Program) -> Result<Command, Fault> {
        if !program.is_sandboxed {
            return Ok(clean_command(Path::new(&program.command), program, |_| {}));
        }
        if !system::is_available() {
            return Err(Fault::NoSandbox);
        }
        self.confined(name, program).map_err(|error| Fault::NotStarted(error.kind()))
    }

    fn confined(&self, name: &str, program: &Program) -> io::Result<Command> {
        // Once the launcher has started, a missing program would look like any other exit.
        if !is_installed(program) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let own = self.own_directory(name)?;
        let secrets = Secrets(self.secrets()?);
        let home = env::var_os("HOME").map(PathBuf::from).filter(|home| !secrets.cover(home));
        // The server cannot make these itself if the service is installed under the same home.
        let is_usable =
            |cache: PathBuf| fs::create_dir_all(&cache).is_ok() && secrets.spare(&cache);
        let has_home = home.is_some_and(|home| {
            secrets.spare(&home) || CACHES.iter().all(|cache| is_usable(home.join(cache)))
        });
        let (temporary, working) = (env::temp_dir(), env::current_dir()?);
        Ok(clean_command(&self.executable, program, |command| {
            if !has_home {
                command.env("HOME", &own);
            }
            if !secrets.spare(&temporary) {
                command.env("TMPDIR", &own);
            }
            if secrets.cover(&working) {
                command.current_dir(&own);
            }
            command.arg(CONFINE).arg("--own").arg(&own);
            for secret in &secrets.0 {
                command.arg("--hide").arg(secret);
            }
            command.arg("--").arg(&program.command);
        }))
    }

    /// The one part of `DATA_DIR` that the server may use.
    fn own_directory(&self, name: &str) -> io::Result<PathBuf> {
        create_data_dir(&self.data_dir).map_err(io::Error::other)?;
        let escaped: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        let own = self.data_dir.join("mcp").join(format!("server-{escaped}"));
        fs::create_dir_all(&own)?;
        own.canonicalize()
    }

    fn secrets(&self) -> io::Result<Vec<PathBuf>> {
        let is_secret = |name: &OsString| {
            SECRET_NAMES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        };
        let beside = fs::read_dir(".").into_iter().flatten().flatten().map(|it| it.file_name());
        // `.env` counts even if it is missing, or a server could write one for the next start.
        let named = [self.data_dir.clone(), self.mcp_config.clone(), env_file::NAME.into()];
        let mut secrets = Vec::new();
        for path in named.into_iter().chain(beside.filter(is_secret).map(PathBuf::from)) {
            let path = path::absolute(path)?;
            // A symbolic link counts as well as its target, so that it cannot be replaced.
            let parent = path.parent().and_then(|parent| parent.canonicalize().ok());
            secrets.extend(parent.zip(path.file_name()).map(|(parent, name)| parent.join(name)));
            secrets.extend(path.canonicalize());
        }
        // The launcher hides itself, which closes the directories above it to new files as well.
        secrets.extend(self.executable.canonicalize());
        // A directory of this name is a Python environment, which a server may well run from.
        secrets.retain(|path| !(path.ends_with(env_file::NAME) && path.is_dir()));
        secrets.sort();
        secrets.dedup();
        Ok(secrets)
    }
}

struct Secrets(Vec<PathBuf>);

impl Secrets {
    /// Whether `directory` is out of a server's reach.
    fn cover(&self, directory: &Path) -> bool {
        !directory.canonicalize().is_ok_and(|it| !self.0.iter().any(|path| it.starts_with(path)))
    }

    /// Whether a server can make new files in `directory`.
    fn spare(&self, directory: &Path) -> bool {
        !self.cover(directory) && !self.are_under(directory)
    }

    /// If so, a server can use what is in `directory`, but can add nothing to it.
    fn are_under(&self, directory: &Path) -> bool {
        directory.canonicalize().is_ok_and(|it| self.0.iter().any(|path| path.starts_with(&it)))
    }
}

/// `prepare` sets what the server's own settings may then override.
fn clean_command(first: &Path, program: &Program, prepare: impl FnOnce(&mut Command)) -> Command {
    let inherited = INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
    let mut command = Command::new(first);
    command.env_clear().envs(inherited);
    prepare(&mut command);
    command.args(&program.args).envs(program.env.iter().cloned());
    if let Some(cwd) = &program.cwd {
        command.current_dir(cwd);
    }
    command
}

fn is_installed(Program { command, env: own, cwd, .. }: &Program) -> bool {
    let cwd = cwd.as_deref().unwrap_or(Path::new("."));
    if command.contains('/') {
        return cwd.join(command).exists();
    }
    let own_path = own.iter().find(|(name, _)| name == "PATH").map(|(_, path)| path.into());
    let path = own_path.or_else(|| env::var_os("PATH")).unwrap_or("/bin:/usr/bin".into());
    env::split_paths(&path).any(|directory| cwd.join(directory).join(command).exists())
}

impl Confinement {
    /// Returns only if the program could not be restricted or started.
    pub fn exec(mut self) -> anyhow::Result<()> {
        // Whoever can replace this binary has the secrets at the next start.
        self.hide.extend(env::current_exe());
        system::restrict(&self).context("cannot restrict the program")?;
        Err(std::process::Command::new(&self.program).args(&self.arguments).exec().into())
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn is_available() -> bool {
        false
    }

    pub fn restrict(_: &Confinement) -> anyhow::Result<()> {
        anyhow::bail!("this needs Linux")
    }
}
