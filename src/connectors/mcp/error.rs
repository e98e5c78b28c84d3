//! What goes wrong with a server, in words that anyone may see. A URL, a header or a server's own
//! message may hold a secret, so a `Fault` repeats none of them.

use std::io;

use rmcp::{
    ServiceError,
    service::ClientInitializeError,
    transport::{DynamicTransportError, streamable_http_client::StreamableHttpError},
};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Misconfigured(String),
    #[error("its command could not be started ({0})")]
    NotStarted(io::ErrorKind),
    #[error(
        "this system has no Landlock to keep it from the service's secrets, so it was not started; \
         \"sandbox\": false in its entry starts it anyway"
    )]
    NoSandbox,
    #[error("it exited or closed the connection")]
    Closed,
    #[error("it could not be reached")]
    Unreachable,
    #[error("it refused the credentials")]
    Unauthorized,
    #[error("it answered HTTP {0}")]
    Http(u16),
    #[error("it answered with error {0}")]
    Refused(i32),
    #[error("it did not answer in time")]
    TimedOut,
    #[error("its answer was not MCP that Textaide understands")]
    Unintelligible,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    /// Nothing was sent.
    #[error("the server is not connected")]
    NotConnected,
    #[error("the call may or may not have taken effect: {0}")]
    OutcomeUnknown(Fault),
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (*fallback).into(),
            ClientInitializeError::TransportError { error, .. } => error.into(),
            ClientInitializeError::ConnectionClosed(_) => Self::Closed,
            ClientInitializeError::JsonRpcError(error) => Self::Refused(error.code.0),
            _ => Self::Unintelligible,
        }
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::TransportSend(error) => error.into(),
            ServiceError::TransportClosed | ServiceError::Cancelled { .. } => Self::Closed,
            ServiceError::Timeout { .. } => Self::TimedOut,
            ServiceError::McpError(error) => Self::Refused(error.code.0),
            _ => Self::Unintelligible,
        }
    }
}

impl From<DynamicTransportError> for Fault {
    fn from(error: DynamicTransportError) -> Self {
        use StreamableHttpError::{AuthRequired, Client, HttpStatus, InsufficientScope};
        match error.error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
            None => Self::Closed,
            Some(Client(_)) => Self::Unreachable,
            Some(AuthRequired(_) | InsufficientScope(_)) => Self::Unauthorized,
            Some(HttpStatus(http)) if matches!(http.status, 401 | 403) => Self::Unauthorized,
            Some(HttpStatus(http)) => Self::Http(http.status),
            Some(_) => Self::Unintelligible,
        }
    }
}
