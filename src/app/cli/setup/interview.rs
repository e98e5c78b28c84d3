//! The questions. Each topic is saved when it is done, so leaving early loses only that topic.

use anyhow::Result;

use super::{
    draft::Draft,
    first_text::meet_operator,
    number::point,
    prompts::{allow, choose, line, secret, settle, text},
};
use crate::{
    base::config::{Config, Provider},
    connectors::provider::callback_path,
};

pub async fn hold() -> Result<()> {
    println!("Enter keeps what is shown in brackets. Secrets are not shown as you type.");
    settle(ask_model).await?;
    let written = settle(ask_channel).await?;
    let config = Config::load()?;
    if written.contains(&"TELEGRAM_BOT_TOKEN") {
        meet_operator(&config).await?;
    }
    if let Some((twilio, url)) = config.twilio.as_ref().zip(config.public_url.as_ref())
        && let Some(phone) = &twilio.phone_number
        && choose(&format!("Send the texts of {phone} to {url}?"), &["Yes", "Leave it as it is"])?
            == 0
    {
        point(&config).await?;
    }
    // Without it, a provider has nowhere to send people back to.
    if config.public_url.is_some() {
        settle(ask_sign_in).await?;
    }
    // The package's wrapper starts the service itself, and then says what comes next.
    if std::env::var_os("TEXTAIDE_PACKAGED").is_none() {
        println!("\nNext run `textaide serve`, and then `textaide doctor` to check it all.");
    }
    Ok(())
}

fn ask_model(draft: &mut Draft) -> Result<()> {
    let options =
        ["Anthropic", "OpenAI", "Ollama, llama.cpp, OpenRouter or the like", "Leave it as it is"];
    let (provider, at_vendor) = match choose("Which model?", &options)? {
        0 => (Provider::Anthropic, true),
        1 => (Provider::OpenAi, true),
        2 => (Provider::OpenAi, false),
        _ => return Ok(()),
    };
    let (key, url) = provider.setting_names();
    if !at_vendor || !draft.current(url).is_empty() {
        let example = if at_vendor { "" } else { "http://127.0.0.1:11434/v1" };
        text(draft, url, "The server's address", example)?;
    }
    secret(draft, key, if at_vendor { "API key" } else { "API key, if it needs one" })?;

    // What is there already would otherwise win over this choice.
    let mut others = Provider::ALL.into_iter().filter(|other| *other != provider);
    let contested = !draft.current("MODEL").is_empty()
        || others.any(|other| !draft.current(other.setting_names().0).is_empty());
    if contested || !at_vendor {
        let prefix = format!("{}/", provider.name());
        let name = line("Model name", draft.current("MODEL").strip_prefix(&prefix).unwrap_or(""))?;
        draft.set("MODEL", if name.is_empty() { name } else { prefix + &name });
    }
    if at_vendor {
        println!(
            "Web searches use this key too, at about a cent each. WEB_ACCESS=false stops them."
        );
        return Ok(());
    }
    ask_search(draft)
}

fn ask_search(draft: &mut Draft) -> Result<()> {
    let options = ["Leave it as it is", "My own SearXNG", "Brave's search API", "Turn the web off"];
    match choose("This model has no web search of its own. What should search?", &options)? {
        0 => return Ok(()),
        1 => text(draft, "SEARXNG_URL", "SearXNG's address", "http://127.0.0.1:8888")?,
        2 => {
            secret(draft, "BRAVE_API_KEY", "Brave's API key")?;
            // It would otherwise win over this choice.
            draft.set("SEARXNG_URL", String::new());
        }
        _ => {
            draft.set("WEB_ACCESS", "false".into());
            return Ok(());
        }
    }
    draft.set("WEB_ACCESS", "true".into());
    Ok(())
}

fn ask_channel(draft: &mut Draft) -> Result<()> {
    let options = [
        "Telegram: works today, with no public address",
        "SMS or WhatsApp, through Twilio",
        "Leave it as it is",
    ];
    match choose("Which channel?", &options)? {
        0 => secret(draft, "TELEGRAM_BOT_TOKEN", "The token that @BotFather gave you for /newbot"),
        1 => {
            println!("Upgrade the Twilio account first: a trial account cannot send answers.");
            text(draft, "TWILIO_ACCOUNT_SID", "Account SID", "")?;
            secret(draft, "TWILIO_AUTH_TOKEN", "Auth token")?;
            text(draft, "TWILIO_PHONE_NUMBER", "Your Twilio number, with its country code", "")?;
            text(draft, "PUBLIC_URL", "The https address that leads to this machine", "")?;
            allow(draft, "The numbers that may text, with commas between", "")
        }
        _ => Ok(()),
    }
}

fn ask_sign_in(draft: &mut Draft) -> Result<()> {
    let google = ("Google", "GOOGLE_CLIENT_ID", "GOOGLE_CLIENT_SECRET");
    let microsoft = ("Microsoft", "MICROSOFT_CLIENT_ID", "MICROSOFT_CLIENT_SECRET");
    let options = [
        "Leave it as it is: app passwords need no setup",
        "Google",
        "Microsoft: Outlook, Hotmail and Microsoft 365",
        "Both",
    ];
    let chosen = match choose("Which sign-in for mail and calendars?", &options)? {
        1 => vec![google],
        2 => vec![microsoft],
        3 => vec![google, microsoft],
        _ => Vec::new(),
    };
    for (name, id, key) in chosen {
        let site = draft.current("PUBLIC_URL").trim_end_matches('/');
        println!(
            "Register an app with {name}, as docs/operating/accounts.md describes. Its redirect \
             URI is {site}/{}",
            callback_path(&name.to_lowercase())
        );
        text(draft, id, "Its client ID", "")?;
        secret(draft, key, "Its client secret")?;
    }
    Ok(())
}
