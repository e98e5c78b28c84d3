//! What goes wrong with a server, in words that anyone may see. A URL, a header or a server's own
//! message may hold a secret, so a `Fault` repeats none of them.

use std::io;

use rmcp::{
    ServiceError,
    service::ClientInitializeError,
    transport::{DynamicTransportError, streamable_http_client::StreamableHttpError},
};

use crate::{
    base::{ToWords, Words},
    connectors::error::AccountError,
};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_words())]
pub enum Fault {
    Misconfigured(String),
    NotStarted(io::ErrorKind),
    NoSandbox,
    Closed,
    Unreachable,
    /// HTTP 401, with its `WWW-Authenticate`, which is never shown.
    Unauthorized(String),
    Forbidden,
    Http(u16),
    Refused(i32),
    TimedOut,
    Unintelligible,
}

impl ToWords for Fault {
    fn to_words(&self) -> Words {
        match self {
            Self::Misconfigured(problem) => problem.into(),
            Self::NotStarted(kind) => phrase!(mcp_fault_not_started, cause = kind.to_string()),
            Self::NoSandbox => phrase!(mcp_fault_no_sandbox),
            Self::Closed => phrase!(mcp_fault_closed),
            Self::Unreachable => phrase!(mcp_fault_unreachable),
            Self::Unauthorized(_) | Self::Forbidden => phrase!(mcp_fault_unauthorized),
            Self::Http(status) => phrase!(mcp_fault_http, status),
            Self::Refused(code) => phrase!(mcp_fault_refused, code),
            Self::TimedOut => phrase!(mcp_fault_timed_out),
            Self::Unintelligible => phrase!(mcp_fault_unintelligible),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    /// Nothing was sent.
    #[error("the server is not connected")]
    NotConnected,
    #[error("the call may or may not have taken effect: {0}")]
    OutcomeUnknown(Fault),
    /// The server took nothing, for want of a sign-in that allows it.
    #[error(transparent)]
    Account(#[from] AccountError),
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
        use StreamableHttpError::{
            AuthRequired, Client, HttpStatus, InsufficientScope, UnexpectedServerResponse,
        };
        match error.error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
            None => Self::Closed,
            Some(Client(_)) => Self::Unreachable,
            Some(AuthRequired(it)) => Self::Unauthorized(it.www_authenticate_header.clone()),
            Some(InsufficientScope(_)) => Self::Forbidden,
            // Without a challenge, rmcp gives these two statuses only in words.
            Some(UnexpectedServerResponse(it)) if it.starts_with("HTTP 401") => {
                Self::Unauthorized(String::new())
            }
            Some(UnexpectedServerResponse(it)) if it.starts_with("HTTP 403") => Self::Forbidden,
            Some(HttpStatus(http)) => Self::Http(http.status),
            Some(_) => Self::Unintelligible,
        }
    }
}
