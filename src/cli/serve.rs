//! `textaide serve`: runs until a signal, then finishes gracefully. A second signal ends it at once.

use anyhow::Result;

use super::{logging, signals::Signals};
use crate::{
    app::Service,
    config::{Config, Keys, local_url},
    domain::Clock,
};

pub async fn run() -> Result<()> {
    let config = Config::load()?;
    logging::to_stderr(config.log_format);
    let token = match config.admin_token {
        Some(_) => "ADMIN_TOKEN".into(),
        None => format!("the token in {}", config.data_dir.join(Keys::ADMIN_TOKEN_FILE).display()),
    };
    let mut signals = Signals::listen()?;
    let service = signals.or_interrupted(Service::start(config, Clock::system())).await?;
    let url = local_url(service.address());
    tracing::info!("ready: open {url}/admin and sign in with {token}, or run `textaide chat`");
    signals.next().await;
    tracing::info!("stopping");
    stop(service, &mut signals).await
}

pub async fn stop(service: Service, signals: &mut Signals) -> Result<()> {
    signals
        .or_interrupted(async {
            service.stop().await;
            Ok(())
        })
        .await
}
