//! `textaide serve`: runs until a signal or a full disk, then stops gracefully.
//! A further signal ends it at once.

use anyhow::Result;
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use super::{logging, signals::Signals};
use crate::{
    app::service::Service,
    base::{
        Clock,
        config::{Config, Keys, local_url},
    },
};

pub async fn run() -> Result<()> {
    let config = Config::load()?;
    logging::to_stderr(config.log_format);
    allow_many_sockets();
    let token = match config.admin_token {
        Some(_) => "ADMIN_TOKEN".into(),
        None => format!("the token in {}", config.data_dir.join(Keys::ADMIN_TOKEN_FILE).display()),
    };
    let mut signals = Signals::listen()?;
    let service = signals.or_interrupted(Service::start(config, Clock::system())).await?;
    let url = local_url(service.address());
    tracing::info!("ready: open {url}/admin and sign in with {token}, or run `textaide chat`");
    super::systemd::report_ready();
    let outcome = tokio::select! {
        () = signals.next() => Ok(()),
        full = service.disk_fills() => Err(full),
    };
    tracing::info!("stopping");
    outcome.and(stop(service, &mut signals).await)
}

pub async fn stop(service: Service, signals: &mut Signals) -> Result<()> {
    signals
        .or_interrupted(async {
            service.stop().await;
            Ok(())
        })
        .await
}

/// Each run that waits on a model holds a socket or two, and the usual limit is 1,024.
fn allow_many_sockets() {
    const PLENTY: u64 = 10_240;
    let raised = getrlimit(Resource::RLIMIT_NOFILE).and_then(|(soft, hard)| {
        setrlimit(Resource::RLIMIT_NOFILE, soft.max(hard.min(PLENTY)), hard)
    });
    if let Err(error) = raised {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
}
