//! `textaide setup`: from questions or from flags. A setting is written only after its live check,
//! unless the operator says otherwise, and the rest of `.env` is kept.

mod draft;
mod first_text;
mod flags;
mod interview;
mod number;
mod prompts;

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};

use self::{draft::Draft, flags::SettingFlags, number::point};

#[derive(clap::Args)]
pub struct Arguments {
    /// Send the Twilio number's texts to PUBLIC_URL, with retries on
    #[arg(long)]
    point_number: bool,
    /// Write the settings without trying them
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    settings: SettingFlags,
}

pub async fn run(Arguments { point_number, no_check, settings }: Arguments) -> Result<()> {
    if settings.0.is_empty() && !point_number {
        ensure!(
            io::stdin().is_terminal() && io::stderr().is_terminal(),
            "there is no terminal to ask on; give the settings as flags (textaide setup --help)"
        );
        return interview::hold().await;
    }
    let mut draft = Draft::open()?;
    for (name, value) in settings.0 {
        draft.set(name, value);
    }
    let config = draft.config()?;
    ensure!(
        no_check || draft.passes_checks(&config).await?,
        "nothing was written; --no-check writes the settings anyway"
    );
    let needs_sender = draft.names().contains(&"TELEGRAM_BOT_TOKEN")
        && draft.current("ALLOWED_SENDERS").is_empty();
    draft.save()?;
    if needs_sender {
        println!(
            "ALLOWED_SENDERS is empty. Add --allowed-senders telegram:ID, or run `textaide setup` \
             with no flags, which takes your id from a message to the bot."
        );
    }
    if point_number {
        point(&config).await?;
    }
    Ok(())
}
