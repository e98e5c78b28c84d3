//! `textaide eval`: built-in conversations with the configured model, judged by what they leave
//! behind. The model is the only outside service that it reaches.

mod calendar;
mod conversation;
mod grading;
mod mailbox;
mod samples;
mod stage;
mod web;

use std::{io::Write, time::Instant};

use anyhow::{Result, ensure};

use self::{conversation::Conversation, stage::Stage};
use super::signals::Signals;
use crate::base::{Money, config::Config};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only the conversations whose names hold one of these, such as "memory/"
    only: Vec<String>,
    /// Print the names, and run nothing
    #[arg(long)]
    list: bool,
    /// Also print what was said in the conversations that pass
    #[arg(long)]
    verbose: bool,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let mut conversations = Conversation::built_in()?;
    let wanted = |name: &str| arguments.only.iter().any(|part| name.contains(part));
    conversations.retain(|it| arguments.only.is_empty() || wanted(&it.name));
    ensure!(!conversations.is_empty(), "no conversation has such a name: --list shows them");
    if arguments.list {
        let mut out = std::io::stdout();
        return Ok(conversations.iter().try_for_each(|it| writeln!(out, "{}", it.name))?);
    }

    let mut signals = Signals::listen()?;
    let stage = signals.or_interrupted(Stage::set(Config::load()?)).await?;
    eprintln!("{} conversations with {}", conversations.len(), stage.models);
    let mut score = Score { passed: 0, played: 0, calls: 0, cost: Money(0), began: Instant::now() };
    let played =
        signals.or_interrupted(score.play(&stage, &conversations, arguments.verbose)).await;
    stage.strike().await;

    // Also after Ctrl-C, since the calls were paid for.
    let Score { passed, played: count, calls, cost, began } = score;
    let seconds = began.elapsed().as_secs();
    writeln!(
        std::io::stdout(),
        "\n{passed} of {count} passed: {calls} calls, {seconds} s, {cost}"
    )?;
    played?;
    ensure!(passed == count, "{} failed", count - passed);
    Ok(())
}

struct Score {
    passed: usize,
    played: usize,
    calls: i64,
    cost: Money,
    began: Instant,
}

impl Score {
    async fn play(&mut self, stage: &Stage, all: &[Conversation], verbose: bool) -> Result<()> {
        for conversation in all {
            let began = Instant::now();
            let ending = stage.play(self.played, conversation).await?;
            let faults = grading::faults(&conversation.expect, &ending);
            let (calls, cost) = (ending.calls, ending.cost);
            self.played += 1;
            self.passed += usize::from(faults.is_empty());
            self.calls += calls;
            self.cost.0 += cost.0;

            let mut out = std::io::stdout().lock();
            writeln!(
                out,
                "[{:2}/{}] {} {:<36} {calls:2} calls {:6.1} s  {cost}",
                self.played,
                all.len(),
                if faults.is_empty() { "pass" } else { "FAIL" },
                conversation.name,
                began.elapsed().as_secs_f32(),
            )?;
            if verbose || !faults.is_empty() {
                for line in ending.transcript.iter().chain(&faults) {
                    writeln!(out, "        {}", line.replace('\n', " / "))?;
                }
            }
        }
        Ok(())
    }
}
