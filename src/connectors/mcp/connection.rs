//! A session with a server, in whichever revision of the protocol it speaks.

use std::{process::Stdio, sync::Arc, time::Duration};

use rmcp::{
    ClientCacheConfig, ClientHandler, ClientLifecycleMode, ClientServiceExt, Peer, RoleClient,
    ServiceError,
    model::{
        CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation, ProtocolVersion,
        Tool,
    },
    service::{NotificationContext, RunningService},
    transport::{
        StreamableHttpClientTransport, TokioChildProcess,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use tokio::{
    io::AsyncReadExt,
    process::{ChildStderr, Command},
    sync::Notify,
    time::timeout,
};

use super::{error::Fault, sandbox::Sandbox, settings::Transport, tool::Output};

const CALL_TIMEOUT: Duration = Duration::from_secs(60);
/// For connecting and for listing tools. `npx` may download a server first, and a simple server
/// answers nothing while it is busy with a call.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);

pub(super) type Session = RunningService<RoleClient, Client>;

/// Offers a server nothing: no sampling, no roots and no questions to the person.
pub(super) struct Client {
    tools_changed: Arc<Notify>,
    version: ProtocolVersion,
}

impl ClientHandler for Client {
    fn get_info(&self) -> ClientConfig {
        let this = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ClientConfig::new(ClientCapabilities::default(), this)
            .with_protocol_version(self.version.clone())
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.tools_changed.notify_one();
    }
}

pub(super) async fn open(
    name: &str,
    transport: &Transport,
    sandbox: &Sandbox,
    tools_changed: Arc<Notify>,
) -> Result<Session, Fault> {
    let client = |version| Client { tools_changed: tools_changed.clone(), version };
    let probing = ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::LATEST],
        legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
    };
    match Box::pin(connect(name, transport, sandbox, client(ProtocolVersion::LATEST), probing))
        .await
    {
        // Some older servers do not survive the probe: those built on Python's SDK 1.6 exit at it.
        Err(Fault::Closed | Fault::Unintelligible | Fault::Http(400..500)) => {
            let client = client(ProtocolVersion::LATEST_WITH_INITIALIZE);
            Box::pin(connect(name, transport, sandbox, client, ClientLifecycleMode::Initialize))
                .await
        }
        opened => opened,
    }
}

pub(super) async fn list(peer: Peer<RoleClient>) -> Result<Vec<Tool>, Fault> {
    Ok(timeout(PATIENCE, peer.list_all_tools()).await.map_err(|_| Fault::TimedOut)??)
}

pub(super) async fn call(
    peer: Peer<RoleClient>,
    params: CallToolRequestParams,
) -> Result<Output, Fault> {
    match timeout(CALL_TIMEOUT, peer.call_tool(params)).await {
        Ok(Ok(result)) => Ok(result.into()),
        Ok(Err(ServiceError::McpError(error))) => Ok(Output::new(&error.message, true)),
        Ok(Err(error)) => Err(error.into()),
        Err(_) => Err(Fault::TimedOut),
    }
}

async fn connect(
    name: &str,
    transport: &Transport,
    sandbox: &Sandbox,
    client: Client,
    lifecycle: ClientLifecycleMode,
) -> Result<Session, Fault> {
    let session = match transport {
        Transport::Stdio(program) => {
            let child = spawn(name, sandbox.command(name, program)?)?;
            client.serve_with_lifecycle(child, lifecycle).await?
        }
        Transport::Http { url, headers } => {
            let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
                .custom_headers(headers.clone());
            let http = StreamableHttpClientTransport::from_config(config);
            client.serve_with_lifecycle(http, lifecycle).await?
        }
    };
    // Listing the tools doubles as the health check, which a cached answer would defeat.
    session.set_response_cache_config(ClientCacheConfig::disabled()).await;
    Ok(session)
}

fn spawn(name: &str, command: Command) -> Result<TokioChildProcess, Fault> {
    let spawned = TokioChildProcess::builder(command).stderr(Stdio::piped()).spawn();
    let (child, stderr) = spawned.map_err(|error| Fault::NotStarted(error.kind()))?;
    if let Some(stderr) = stderr {
        tokio::spawn(log_stderr(name.to_owned(), stderr));
    }
    Ok(child)
}

/// At the most detailed level only, because a server may print what it was asked.
async fn log_stderr(server: String, mut stderr: ChildStderr) {
    let mut buffer = vec![0; 4096];
    while let Ok(length @ 1..) = stderr.read(&mut buffer).await {
        tracing::trace!(server, stderr = ?String::from_utf8_lossy(&buffer[..length]));
    }
}
