//! Lines in and texts out, with line editing on a terminal and plainly on a pipe.

use std::{
    io::{self, BufRead, IsTerminal, Write},
    thread,
};

use nix::sys::termios::{self, SetArg, Termios};
use rustyline::{DefaultEditor, ExternalPrinter, error::ReadlineError};
use tokio::sync::mpsc;

pub enum Input {
    Line(String),
    End,
    Interrupt,
}

pub struct Console {
    inputs: mpsc::Receiver<Input>,
    terminal: Option<Terminal>,
}

struct Terminal {
    /// Prints above the line being typed.
    printer: Box<dyn ExternalPrinter + Send>,
    original_mode: Termios,
}

impl Console {
    /// Reading blocks, so it gets a thread of its own, which the exit does not wait for.
    pub fn open() -> Self {
        let (sender, inputs) = mpsc::channel(1);
        let (editor, terminal) = Terminal::open().unzip();
        thread::spawn(move || match editor {
            Some(editor) => read_terminal(editor, &sender),
            None => read_pipe(&sender),
        });
        Self { inputs, terminal }
    }

    pub async fn next(&mut self) -> Input {
        self.inputs.recv().await.unwrap_or(Input::End)
    }

    /// A text may quote an email, so terminal control characters are not printed.
    pub fn print(&mut self, text: &str) -> io::Result<()> {
        let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "");
        match &mut self.terminal {
            Some(terminal) => {
                terminal.printer.print(format!("{text}\n\n")).map_err(io::Error::other)
            }
            None => writeln!(io::stdout(), "{text}"),
        }
    }
}

impl Terminal {
    fn open() -> Option<(DefaultEditor, Self)> {
        if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            return None;
        }
        let original_mode = termios::tcgetattr(io::stdin()).ok()?;
        let options = rustyline::Config::builder().auto_add_history(true).build();
        let mut editor = DefaultEditor::with_config(options).ok()?;
        let printer = Box::new(editor.create_external_printer().ok()?);
        eprintln!("Try \"remind me in 1 minute to stretch\", or /help. Ctrl-D leaves.\n");
        Some((editor, Self { printer, original_mode }))
    }
}

/// The chat may end while the editor still has the terminal in raw mode.
impl Drop for Terminal {
    fn drop(&mut self) {
        const END_BRACKETED_PASTE: &str = "\x1b[?2004l";
        // Either fails only if the terminal has gone.
        let _ = termios::tcsetattr(io::stdin(), SetArg::TCSANOW, &self.original_mode);
        let _ = write!(io::stdout(), "{END_BRACKETED_PASTE}");
    }
}

fn read_terminal(mut editor: DefaultEditor, inputs: &mpsc::Sender<Input>) {
    let last = loop {
        match editor.readline("> ") {
            Ok(line) => {
                if inputs.blocking_send(Input::Line(line)).is_err() {
                    return;
                }
            }
            Err(ReadlineError::Interrupted) => break Input::Interrupt,
            // Bytes that are not UTF-8 spoil only their own line.
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {}
            Err(_) => break Input::End,
        }
    };
    let _ = inputs.blocking_send(last);
}

fn read_pipe(inputs: &mpsc::Sender<Input>) {
    for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line).trim_matches(['\u{feff}', '\r']).to_owned();
        if inputs.blocking_send(Input::Line(line)).is_err() {
            return;
        }
    }
}
