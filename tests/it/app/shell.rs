//! The real binary, run as an operator would: in a directory of its own, on a pipe or a terminal.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{Read, Write},
    os::unix::{fs::chown, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use nix::{
    fcntl::{FcntlArg, FdFlag, fcntl},
    pty::{Winsize, openpty},
    sys::{
        signal::{Signal, kill},
        termios::{LocalFlags, tcgetattr},
    },
    unistd::{Pid, Uid, User},
};
use tempfile::TempDir;

use crate::support::{few_certificates, until};

pub struct Shell {
    pub env: BTreeMap<String, String>,
    /// A command that is given the program and its arguments to run.
    pub wrapper: Vec<String>,
    home: TempDir,
    program: PathBuf,
    user: Option<User>,
}

/// A command that has not ended. Dropping it kills it.
pub struct Running {
    child: Child,
    input: Option<File>,
    /// Standard output and standard error. On a terminal the first is both.
    printed: [Arc<Mutex<Vec<u8>>>; 2],
    readers: Vec<JoinHandle<()>>,
    /// How much of the first has been waited for.
    seen: usize,
}

#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Shell {
    /// With a free port, so that no test meets whatever is on the default one.
    pub fn new() -> Self {
        let env = [("BIND", "127.0.0.1:0"), ("DEFAULT_LANGUAGE", "en-001")];
        let env = env.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let program = env!("CARGO_BIN_EXE_textaide").into();
        Self { env, wrapper: Vec::new(), home: TempDir::new().unwrap(), program, user: None }
    }

    /// Not root, even where the tests are.
    pub fn of_ordinary_user() -> Self {
        let mut shell = Self::new();
        if Uid::effective().is_root() {
            let user = User::from_name("nobody").unwrap().unwrap();
            chown(shell.home.path(), Some(user.uid.as_raw()), Some(user.gid.as_raw())).unwrap();
            // By another process: a file that one of our forks has open for writing cannot be run.
            let copy = shell.path("textaide");
            assert!(Command::new("cp").args([&shell.program, &copy]).status().unwrap().success());
            (shell.program, shell.user) = (copy, Some(user));
        }
        shell
    }

    pub fn with(
        mut self,
        settings: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        self.env.extend(settings.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub async fn run(&self, arguments: &[&str]) -> Ended {
        self.start(arguments).end().await
    }

    /// Pipes `lines` into a chat, which must succeed, and returns what it printed.
    pub async fn chat(&self, lines: &str) -> String {
        let mut chat = self.start(&["chat"]);
        chat.write(lines);
        chat.end().await.succeeded().out
    }

    pub fn start(&self, arguments: &[&str]) -> Running {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let input = std::os::fd::OwnedFd::from(child.stdin.take().unwrap()).into();
        let (out, err) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        Running::new(child, input, vec![Box::new(out), Box::new(err)])
    }

    pub fn start_on_terminal(&self, arguments: &[&str]) -> Running {
        let size = Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        let terminal = openpty(&size, None).unwrap();
        for end in [&terminal.master, &terminal.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        }
        let end = || terminal.slave.try_clone().unwrap();
        let mut command = self.command(arguments);
        let child = command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn();
        let screen = File::from(terminal.master);
        Running::new(child.unwrap(), screen.try_clone().unwrap(), vec![Box::new(screen)])
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut words = self.wrapper.iter().map(Path::new).chain([self.program.as_path()]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words);
        command.args(arguments).current_dir(self.home.path()).env_clear();
        // Another user may be unable to read that file.
        command.envs(few_certificates().filter(|_| self.user.is_none()));
        command.env("EMBEDDING_MODEL", "off").envs(&self.env);
        command.env("PATH", std::env::var_os("PATH").unwrap());
        if let Some(user) = &self.user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command
    }
}

impl Running {
    fn new(child: Child, input: File, outputs: Vec<Box<dyn Read + Send>>) -> Self {
        let printed: [Arc<Mutex<Vec<u8>>>; 2] = Default::default();
        let readers = outputs.into_iter().zip(printed.clone()).map(|(mut output, printed)| {
            thread::spawn(move || {
                let mut chunk = [0; 4096];
                while let Ok(length @ 1..) = output.read(&mut chunk) {
                    printed.lock().unwrap().extend(&chunk[..length]);
                }
            })
        });
        Self { child, input: Some(input), readers: readers.collect(), printed, seen: 0 }
    }

    pub fn write(&mut self, text: &str) {
        self.input.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Waits until `words` are printed, after whatever was last waited for.
    pub async fn expect(&mut self, words: &str) {
        until(&format!("{words:?} is printed"), async || {
            let ended = self.child.try_wait().unwrap().is_some()
                && self.readers.iter().all(JoinHandle::is_finished);
            let out = self.text(0);
            let found = out[self.seen..].find(words).map(|at| self.seen += at + words.len());
            assert!(found.is_some() || !ended, "no {words:?} in:\n{out}{}", self.text(1));
            found.is_some()
        })
        .await;
    }

    /// Types a line on the terminal, once the question is there.
    pub async fn answer(&mut self, question: &str, answer: &str) {
        self.expect(question).await;
        // What is typed before the program takes the terminal over may be thrown away.
        until("the program reads keys", async || !self.echoes()).await;
        self.write(&format!("{answer}\r"));
    }

    /// Whether the terminal shows what is typed by itself, as it does for a shell.
    pub fn echoes(&self) -> bool {
        tcgetattr(self.input.as_ref().unwrap()).unwrap().local_flags.contains(LocalFlags::ECHO)
    }

    /// Waits for a line of standard error that holds `words`.
    pub async fn logged(&self, words: &str) -> String {
        let line = || self.text(1).lines().find(|line| line.contains(words)).map(String::from);
        until(&format!("{words:?} is logged"), async || line().is_some()).await;
        line().unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id().try_into().unwrap()), signal).unwrap();
    }

    /// Ends its input, and waits for it.
    pub async fn end(mut self) -> Ended {
        self.input = None;
        self.ended().await
    }

    pub async fn ended(&mut self) -> Ended {
        until("the command ends", async || {
            self.child.try_wait().unwrap().is_some()
                && self.readers.iter().all(JoinHandle::is_finished)
        })
        .await;
        Ended { code: self.child.wait().unwrap().code(), out: self.text(0), err: self.text(1) }
    }

    fn text(&self, stream: usize) -> String {
        String::from_utf8_lossy(&self.printed[stream].lock().unwrap()).into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Ended {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.out, self.err);
        self
    }

    /// It failed, and printed nothing but one line, which names the cause and the fix.
    #[track_caller]
    pub fn stopped_with(self, cause: &str, fix: &str) -> Self {
        assert!(self.out.is_empty() && self.err.lines().count() == 1, "{self:?}");
        self.failed_with(cause).failed_with(fix)
    }

    #[track_caller]
    pub fn failed_with(self, words: &str) -> Self {
        let printed = format!("{}{}", self.out, self.err);
        assert!(self.code == Some(1) && printed.contains(words), "{:?}: {printed}", self.code);
        self
    }
}
