//! `textaide setup`: from questions or from flags. A setting is written only after its live check,
//! unless the operator says otherwise, and the rest of `.env` is kept.

mod draft;
mod flags;
mod interview;

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};

use self::{draft::Draft, flags::SettingFlags};
use super::doctor;
use crate::{
    base::config::Config,
    channels::{Channels, twilio::webhook_url},
};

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
    draft.save()?;
    if point_number {
        point(&config).await?;
    }
    Ok(())
}

async fn point(config: &Config) -> Result<()> {
    let public_url = config.public_url.as_ref().context("pointing a number needs PUBLIC_URL")?;
    let phone = config.twilio.as_ref().and_then(|twilio| twilio.phone_number.as_deref());
    let twilio = Channels::new(config, doctor::client()?).twilio;
    let (twilio, phone) =
        twilio.zip(phone).context("pointing a number needs TWILIO_PHONE_NUMBER")?;
    let webhook = webhook_url(public_url);
    let number = twilio.find_number(phone).await?.with_context(|| {
        format!(
            "this account has no number {phone}. If it is a WhatsApp sender or the sandbox, \
             give it this webhook in Twilio's console: {webhook}"
        )
    })?;
    ensure!(
        !number.has_application(),
        "a TwiML application takes the texts of {phone}; remove it in Twilio's console first"
    );
    twilio.point_number(&number, public_url).await?;
    println!("{phone} now sends its texts to {webhook}");
    if let Some(old) = number.sms_url.filter(|old| !old.is_empty() && *old != webhook) {
        println!("Before, it sent them to {old}");
    }
    Ok(())
}
