//! One line of the doctor's report. A failure cannot be made without its fix.

use std::fmt::{self, Display};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    /// Not configured, which is allowed.
    Off,
    Warning,
    Failed,
}

pub struct Finding {
    pub verdict: Verdict,
    subject: &'static str,
    text: String,
    fix: Option<String>,
}

/// What a group of findings is about.
#[derive(Clone, Copy)]
pub struct Subject(pub &'static str);

impl Subject {
    pub fn passed(self, text: impl Display) -> Finding {
        self.finding(Verdict::Passed, text, None)
    }

    pub fn off(self, text: impl Display) -> Finding {
        self.finding(Verdict::Off, text, None)
    }

    pub fn warning(self, text: impl Display, fix: impl Display) -> Finding {
        self.finding(Verdict::Warning, text, Some(fix.to_string()))
    }

    pub fn failed(self, text: impl Display, fix: impl Display) -> Finding {
        self.finding(Verdict::Failed, text, Some(fix.to_string()))
    }

    fn finding(self, verdict: Verdict, text: impl Display, fix: Option<String>) -> Finding {
        Finding { verdict, subject: self.0, text: format!("{text:#}"), fix }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.verdict {
            Verdict::Passed => "ok",
            Verdict::Off => "off",
            Verdict::Warning => "warn",
            Verdict::Failed => "FAIL",
        };
        write!(f, "{verdict:<5} {:<11} {}", self.subject, self.text)?;
        self.fix.iter().try_for_each(|fix| write!(f, "\n{:18}Fix: {fix}", ""))
    }
}
