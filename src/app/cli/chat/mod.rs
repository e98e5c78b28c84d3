//! `textaide chat`: a client of the admin API, so its texts go the same way as a phone's.
//! A reply counts as collected only after it has been printed.

mod client;
mod console;

use std::{io, time::Duration};

use anyhow::Result;

use self::{
    client::Client,
    console::{Console, Input},
};
use super::{logging, serve, signals::Signals};
use crate::{
    app::service::Service,
    base::{
        Address, Channel, Clock, PartId,
        config::{Config, Keys, create_data_dir, local_url},
    },
    db::cluster::Cluster,
};

const LOG_FILE: &str = "textaide.log";
const LONG_POLL: Duration = Duration::from_secs(20);
const BUSY_POLL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Arguments {
    /// Who is texting. Each name is a separate person
    #[arg(long = "as", value_name = "NAME", default_value = "me", value_parser = local_address)]
    sender: Address,
}

fn local_address(name: &str) -> Result<Address, &'static str> {
    // The name goes into a URL's path, where these two would mean a directory.
    if matches!(name.trim(), "." | "..") {
        return Err("use more than dots");
    }
    Address::new(Channel::Local, name).map_err(|_| "use up to 64 letters, digits, - _ and .")
}

pub async fn run(Arguments { sender }: Arguments) -> Result<()> {
    let config = Config::load()?;
    let token = Keys::load(&config)?.admin_token;
    let mut signals = Signals::listen()?;

    let running = Client::new(config.bind, &sender, token.clone())?;
    if config.bind.port() != 0 && running.finds_service().await {
        return converse(running, &mut signals).await;
    }
    let service = signals.or_interrupted(start_service(config)).await?;
    let outcome = converse(Client::new(service.address(), &sender, token)?, &mut signals).await;
    serve::stop(service, &mut signals).await?;
    outcome
}

async fn start_service(mut config: Config) -> Result<Service> {
    create_data_dir(&config.data_dir)?;
    let log = config.data_dir.join(LOG_FILE);
    logging::to_file(config.log_format, &log)?;
    if config.database_url.is_none() && !Cluster::path(&config.data_dir).exists() {
        eprintln!("Creating a private database in {}.", config.data_dir.display());
    }
    let service = match Service::start(config.clone(), Clock::system()).await {
        Err(error) if is_address_in_use(&error) => {
            eprintln!("Something else is at {}, so this chat uses a free port.", config.bind);
            config.bind.set_port(0);
            Service::start(config, Clock::system()).await?
        }
        started => started?,
    };
    if let Some(wrong) = service.wrong_key() {
        eprintln!("Warning: {wrong}. {}", wrong.fix());
    }
    let url = local_url(service.address());
    eprintln!("Textaide runs at {url} while this chat is open. Its log is {}.", log.display());
    Ok(service)
}

fn is_address_in_use(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::AddrInUse)
}

async fn converse(client: Client, signals: &mut Signals) -> Result<()> {
    let mut conversation = Conversation { client, console: Console::open(), cursor: None };
    tokio::select! {
        outcome = conversation.hold() => outcome?,
        () = signals.next() => {}
    }
    Ok(())
}

struct Conversation {
    client: Client,
    console: Console,
    /// The last text printed. The next poll tells the service so.
    cursor: Option<PartId>,
}

impl Conversation {
    async fn hold(&mut self) -> Result<()> {
        loop {
            // Polls are safe to repeat, so a typed line may cancel one.
            tokio::select! {
                page = self.client.poll(self.cursor, LONG_POLL) => self.show(page?)?,
                input = self.console.next() => match input {
                    Input::Line(text) => self.send(&text).await?,
                    Input::End => return self.finish().await,
                    Input::Interrupt => return Ok(()),
                },
            }
        }
    }

    async fn send(&mut self, text: &str) -> Result<()> {
        if !text.trim().is_empty()
            && let Some(refusal) = self.client.send(text).await?
        {
            self.console.print(&format!("Not sent: {refusal}"))?;
        }
        Ok(())
    }

    /// Prints replies until no work is left and the service knows that all were collected.
    async fn finish(&mut self) -> Result<()> {
        loop {
            let page = self.client.poll(self.cursor, Duration::ZERO).await?;
            match (page.items.is_empty(), page.busy) {
                (true, false) => return Ok(()),
                (true, true) => tokio::time::sleep(BUSY_POLL).await,
                (false, _) => self.show(page)?,
            }
        }
    }

    fn show(&mut self, page: client::Page) -> io::Result<()> {
        for item in &page.items {
            self.console.print(&item.text)?;
        }
        self.cursor = Some(page.next);
        Ok(())
    }
}
