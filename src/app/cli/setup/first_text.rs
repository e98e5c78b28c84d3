//! Learns the operator's Telegram id from their first message to the bot.
//!
//! No update is confirmed to Telegram, so the service finds them all waiting and answers them.

use std::{collections::HashSet, time::Duration};

use anyhow::{Context, Result, ensure};
use tokio::time::{Instant, sleep, timeout_at};

use super::{
    draft::Draft,
    prompts::{add_senders, allow, choose, settle},
};
use crate::{
    app::cli::doctor,
    base::{
        clip,
        config::{AllowedSenders, Config},
        one_line, without_invisible,
    },
    channels::{
        Channels, SendError,
        telegram::{Telegram, Update},
    },
};

const PATIENCE: Duration = Duration::from_secs(300);
/// While any update is waiting, Telegram answers a poll at once.
const PAUSE: Duration = Duration::from_millis(500);
/// The most that Telegram shows before the earlier ones are confirmed.
const PAGE: usize = 100;
const CONFLICT: Option<i32> = Some(409);

pub async fn meet_operator(config: &Config) -> Result<()> {
    let Some(telegram) = Channels::new(config, doctor::client()?).telegram else { return Ok(()) };
    let options = ["I will write to the bot now", "I will type Telegram ids", "Leave it as it is"];
    loop {
        match choose("Who may text the bot?", &options)? {
            0 => {}
            1 => return settle(ask_ids).await.map(drop),
            _ => return Ok(()),
        }
        let Err(error) = listen(&telegram, &config.allowed_senders).await else { return Ok(()) };
        match error.downcast_ref::<SendError>() {
            Some(refusal) => explain(&telegram, refusal).await?,
            None => println!("{error:#}"),
        }
    }
}

fn ask_ids(draft: &mut Draft) -> Result<()> {
    allow(draft, "Who may text, as Telegram ids with commas between", "telegram:")
}

/// Offers each new sender in turn, until one is allowed.
async fn listen(telegram: &Telegram, allowed: &AllowedSenders) -> Result<()> {
    let bot = telegram.bot().await?;
    // Whoever wrote before the link was shown is not taken for the operator.
    let mut seen: HashSet<_> = telegram.waiting().await?.iter().map(|update| update.id).collect();
    let mut declined = HashSet::new();
    let deadline = Instant::now() + PATIENCE;
    println!(
        "Open https://t.me/{} and send the bot a message. Waiting for it; Ctrl-C stops, and \
         keeps what is saved.",
        shown(&bot.username)
    );
    loop {
        ensure!(
            seen.len() < PAGE,
            "Too many messages are waiting to see yours. Start the service and write to the \
             bot: the log shows your id."
        );
        let late = "No message from you came in five minutes.";
        ensure!(Instant::now() < deadline, late);
        let updates = timeout_at(deadline, telegram.updates(None)).await.ok().context(late)??;
        for update in updates.iter().filter(|update| seen.insert(update.id)) {
            let Some(text) = update.inbound() else { continue };
            if declined.contains(&text.from) {
                continue;
            }
            let sender = text.from.to_string();
            println!("\n{} ({sender}) wrote: {}", name(update), shown(&text.body));
            if allowed.allows(&text.from) {
                println!("{sender} may text already.");
            } else if choose("Is that you?", &["No, keep waiting", "Yes, allow this sender"])? == 1
            {
                let mut draft = Draft::open()?;
                add_senders(&mut draft, &sender, "");
                draft.save()?;
            } else {
                declined.insert(text.from);
                continue;
            }
            println!("Textaide answers that message when it next starts.");
            return Ok(());
        }
        sleep(PAUSE).await;
    }
}

async fn explain(telegram: &Telegram, refusal: &SendError) -> Result<()> {
    let said = refusal.provider_message.as_deref().unwrap_or_default();
    if refusal.code != CONFLICT {
        println!("{}", refusal.for_operator());
    } else if !said.contains("webhook") {
        println!(
            "Another program is taking this bot's messages. If it is Textaide, stop it and try \
             again, or write to the bot and read your id in its log."
        );
    } else if choose(
        "A webhook takes this bot's messages. Textaide sets its own again when it starts.",
        &["Leave it as it is", "Remove the webhook"],
    )? == 1
        && let Err(error) = telegram.choose_delivery(None).await
    {
        println!("{}", error.for_operator());
    }
    Ok(())
}

fn name(update: &Update) -> String {
    let (name, username) = update.sender_names();
    match username {
        Some(username) => format!("\"{}\" @{}", shown(&name), shown(username)),
        None => format!("\"{}\"", shown(&name)),
    }
}

/// A stranger's words, which must not move the cursor, reorder the line or fill the screen.
fn shown(text: &str) -> String {
    clip(&one_line(&without_invisible(&text.replace(char::is_control, " "))), 64)
}
