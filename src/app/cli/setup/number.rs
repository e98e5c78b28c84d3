//! Points a Twilio number's webhook at this service.

use anyhow::{Context, Result, anyhow, ensure};

use crate::{
    app::cli::doctor,
    base::config::Config,
    channels::{Channels, SendError, twilio::webhook_url},
};

pub(super) async fn point(config: &Config) -> Result<()> {
    let public_url = config.public_url.as_ref().context("pointing a number needs PUBLIC_URL")?;
    let phone = config.twilio.as_ref().and_then(|twilio| twilio.phone_number.as_deref());
    let twilio = Channels::new(config, doctor::client()?).twilio;
    let (twilio, phone) =
        twilio.zip(phone).context("pointing a number needs TWILIO_PHONE_NUMBER")?;
    let webhook = webhook_url(public_url);
    let explained = |error: SendError| anyhow!(error.for_operator());
    let number = twilio.find_number(phone).await.map_err(explained)?.with_context(|| {
        format!(
            "this account has no number {phone}. If it is a WhatsApp sender or the sandbox, \
             give it this webhook in Twilio's console: {webhook}"
        )
    })?;
    ensure!(
        !number.has_application(),
        "a TwiML application takes the texts of {phone}; remove it in Twilio's console first"
    );
    twilio.point_number(&number, public_url).await.map_err(explained)?;
    println!("{phone} now sends its texts to {webhook}");
    if let Some(old) = number.sms_url.filter(|old| !old.is_empty() && *old != webhook) {
        println!("Before, it sent them to {old}");
    }
    Ok(())
}
