//! One server: its state, and the task that reconnects to it for as long as the service runs.

use std::{
    fmt,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use rmcp::{Peer, RoleClient, model::JsonObject};
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    connection::{self, PATIENCE},
    error::{CallError, Fault},
    sandbox::Sandbox,
    settings::{ConfiguredServer, Settings},
    sign_in::SignIn,
    tool::{self, Output, RemoteTool},
};
use crate::connectors::error::AccountError;

const STARTING_GRACE: Duration = Duration::from_secs(20);
const CHECK_EVERY: Duration = Duration::from_secs(60);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LAST_RETRY: Duration = Duration::from_secs(60);

pub struct Server {
    pub name: String,
    /// The operator's words, never the server's.
    pub description: Option<String>,
    /// How people sign in, should the server ask for it.
    pub sign_in: Option<Arc<SignIn>>,
    sandbox: Sandbox,
    status: watch::Sender<Status>,
    check_now: Arc<Notify>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Connecting,
    Connected,
    /// It serves only those who have signed in, so it has no tools that everyone shares.
    NeedsSignIn,
    Retrying,
    Misconfigured,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Connecting => "connecting",
            Self::Connected => "connected",
            Self::NeedsSignIn => "sign-in",
            Self::Retrying => "retrying",
            Self::Misconfigured => "misconfigured",
        })
    }
}

#[derive(Clone, Default)]
pub struct Status {
    pub state: State,
    /// Empty unless connected.
    pub tools: Arc<[RemoteTool]>,
    /// Kept after the server recovers.
    pub last_error: Option<Fault>,
    peer: Option<Peer<RoleClient>>,
}

impl Server {
    pub(super) fn start(
        entry: ConfiguredServer,
        sandbox: Sandbox,
        allow_private_hosts: bool,
        tasks: &TaskTracker,
        stop: CancellationToken,
    ) -> Arc<Self> {
        let settings = entry.settings.as_ref().ok();
        let sign_in =
            settings.and_then(|it| SignIn::of(&entry.name, it, &sandbox, allow_private_hosts));
        let server = Arc::new(Self {
            name: entry.name,
            description: settings.and_then(|it| it.description.clone()),
            sign_in: sign_in.map(Arc::new),
            sandbox,
            status: watch::Sender::default(),
            check_now: Arc::default(),
        });
        match entry.settings {
            Ok(settings) => drop(tasks.spawn(server.clone().keep_connected(settings, stop))),
            Err(problem) => server.fail(State::Misconfigured, Fault::Misconfigured(problem)),
        }
        server
    }

    pub fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    /// Waits for a status that is `wanted`, for at most `limit`, and returns the status then.
    pub async fn wait_for(&self, limit: Duration, wanted: fn(&Status) -> bool) -> Status {
        let _ = timeout(limit, self.status.subscribe().wait_for(wanted)).await;
        self.status()
    }

    /// The status, after giving a server that is still starting a moment to connect.
    pub async fn settled(&self) -> Status {
        self.wait_for(STARTING_GRACE, |status| status.state != State::Connecting).await
    }

    /// False if no tool of its could have this alias, whoever lists them.
    pub fn could_offer(&self, alias: &str) -> bool {
        tool::could_be_of(&self.name, alias)
    }

    /// Sends the call once and never again, whatever becomes of it.
    pub async fn call(&self, tool: &RemoteTool, input: JsonObject) -> Result<Output, CallError> {
        let peer = self.status().peer.ok_or(CallError::NotConnected)?;
        let fault = match connection::call(peer, tool.request(input)).await {
            Ok(output) => return Ok(output),
            Err(fault) => fault,
        };
        // Some servers list their tools to anyone, and ask for a sign-in only now.
        if self.is_challenge(&fault) {
            return Err(AccountError::Reconnect.into());
        }
        self.status.send_modify(|status| status.last_error = Some(Fault::clone(&fault)));
        self.check_now.notify_one();
        Err(CallError::OutcomeUnknown(fault))
    }

    async fn keep_connected(self: Arc<Self>, settings: Settings, stop: CancellationToken) {
        let mut wait = FIRST_RETRY;
        loop {
            let started = Instant::now();
            let Some(fault) = self.run_session(&settings, &stop).await else { return };
            if self.is_challenge(&fault) {
                self.status.send_replace(Status { state: State::NeedsSignIn, ..Status::default() });
                wait = LAST_RETRY;
            } else {
                self.fail(State::Retrying, fault);
            }
            // Only a session that lasted earns a quick retry, or a crash loop would spin.
            if started.elapsed() > LAST_RETRY {
                wait = FIRST_RETRY;
            }
            if stop.run_until_cancelled(sleep(wait)).await.is_none() {
                return;
            }
            wait = LAST_RETRY.min(wait * 2);
        }
    }

    /// Returns why the session ended, or `None` if the service is stopping.
    async fn run_session(&self, settings: &Settings, stop: &CancellationToken) -> Option<Fault> {
        let changed = self.check_now.clone();
        let opening = connection::open(&self.name, &settings.transport, &self.sandbox, changed);
        let session = match stop.run_until_cancelled(timeout(PATIENCE, opening)).await? {
            Ok(Ok(session)) => session,
            Ok(Err(fault)) => return Some(fault),
            Err(_) => return Some(Fault::TimedOut),
        };
        let (peer, close) = (session.peer().clone(), session.cancellation_token());
        let mut closed = pin!(session.waiting());
        let fault = tokio::select! {
            _ = &mut closed => return Some(Fault::Closed),
            fault = stop.run_until_cancelled(self.follow_tools(&peer, settings)) => fault,
        };
        close.cancel();
        let _ = closed.await;
        fault
    }

    /// Keeps the list of tools current until the server fails to give it.
    async fn follow_tools(&self, peer: &Peer<RoleClient>, settings: &Settings) -> Fault {
        loop {
            let listed = match connection::list(peer.clone()).await {
                Ok(listed) => listed,
                Err(fault) => return fault,
            };
            let tools = RemoteTool::from_listing(&self.name, listed, &settings.exempt).into();
            self.status.send_modify(|status| {
                status.state = State::Connected;
                status.tools = tools;
                status.peer = Some(peer.clone());
            });
            let _ = timeout(CHECK_EVERY, self.check_now.notified()).await;
        }
    }

    /// Whether `fault` asks for a sign-in, which is then offered to people.
    fn is_challenge(&self, fault: &Fault) -> bool {
        let (Some(sign_in), Fault::Unauthorized(challenge)) = (&self.sign_in, fault) else {
            return false;
        };
        sign_in.note_challenge(challenge);
        true
    }

    fn fail(&self, state: State, fault: Fault) {
        let status = Status { state, last_error: Some(fault.clone()), ..Status::default() };
        // A server that stays down is logged once.
        if self.status.send_replace(status).state != state {
            tracing::warn!(server = self.name, %fault, "an MCP server is unavailable");
        }
    }
}
