//! MCP servers to test against.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::{Request, State},
    http::StatusCode,
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
    transport::{
        StreamableHttpService, streamable_http_server::session::local::LocalSessionManager,
    },
};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

/// The protocol's own reference server, which `scripts/test` installs.
pub const REFERENCE: &str = "mcp-server-everything";
pub const TOKEN: &str = "notes-token";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Current,
    /// A server from before discovery, which needs `initialize` and a session.
    Handshake,
}

/// A notebook on loopback. The reference server's own HTTP mode listens on every interface.
pub struct HttpServer {
    url: String,
    notes: Arc<Notes>,
    _task: AbortOnDropHandle<()>,
}

struct Notes {
    protocol: Protocol,
    is_down: AtomicBool,
    stalls: AtomicBool,
    more_tools: Vec<Value>,
    saw_handshake: AtomicBool,
    calls: Mutex<Vec<String>>,
}

impl HttpServer {
    pub async fn start(protocol: Protocol) -> Self {
        Self::with_more_tools(protocol, Vec::new()).await
    }

    pub async fn with_more_tools(protocol: Protocol, more_tools: Vec<Value>) -> Self {
        let notes = Arc::new(Notes {
            protocol,
            more_tools,
            is_down: false.into(),
            stalls: false.into(),
            saw_handshake: false.into(),
            calls: Mutex::default(),
        });
        let handler = notes.clone();
        let sessions = Arc::new(LocalSessionManager::default());
        let mcp =
            StreamableHttpService::new(move || Ok(handler.clone()), sessions, Default::default());
        let app =
            Router::new().nest_service("/mcp", mcp).layer(from_fn_with_state(notes.clone(), guard));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/mcp", listener.local_addr().unwrap());
        let task = tokio::spawn(async { axum::serve(listener, app).await.unwrap() });
        Self { url, notes, _task: AbortOnDropHandle::new(task) }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Its entry in the `mcpServers` file.
    pub fn entry(&self) -> Value {
        json!({"url": self.url, "headers": {"Authorization": format!("Bearer {TOKEN}")}})
    }

    pub fn set_down(&self, is_down: bool) {
        self.notes.is_down.store(is_down, SeqCst);
    }

    /// From now on it takes calls and never answers them.
    pub fn stall(&self) {
        self.notes.stalls.store(true, SeqCst);
    }

    pub fn saw_handshake(&self) -> bool {
        self.notes.saw_handshake.load(SeqCst)
    }

    /// The name of each tool that ran.
    pub fn calls(&self) -> Vec<String> {
        self.notes.calls.lock().unwrap().clone()
    }
}

async fn guard(State(notes): State<Arc<Notes>>, request: Request, next: Next) -> Response {
    if notes.is_down.load(SeqCst) {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    if request.headers().get("authorization").is_none_or(|it| *it != format!("Bearer {TOKEN}")) {
        return (StatusCode::UNAUTHORIZED, [("www-authenticate", "Bearer")]).into_response();
    }
    let (head, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap();
    let method = &serde_json::from_slice::<Value>(&body).unwrap_or_default()["method"];
    if method == "initialize" {
        notes.saw_handshake.store(true, SeqCst);
    } else if notes.protocol == Protocol::Handshake && !head.headers.contains_key("mcp-session-id")
    {
        let error = json!({"code": -32000, "message": "Bad Request: No valid session ID provided"});
        let answer = json!({"jsonrpc": "2.0", "error": error, "id": null});
        return (StatusCode::BAD_REQUEST, axum::Json(answer)).into_response();
    }
    next.run(Request::from_parts(head, Body::from(body))).await
}

impl ServerHandler for Notes {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let either = json!({"oneOf": [
            {"properties": {"text": {"type": "string"}}},
            {"properties": {"id": {"type": "integer"}}},
        ]});
        let mut tools = vec![
            json!({"name": "notes.add", "description": "Adds a note.", "inputSchema": either}),
            json!({"name": "notes_add", "inputSchema": {"type": "object"}}),
        ];
        tools.extend(self.more_tools.clone());
        Ok(ListToolsResult::with_all_items(serde_json::from_value(tools.into()).unwrap()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.calls.lock().unwrap().push(request.name.into_owned());
        if self.stalls.load(SeqCst) {
            std::future::pending::<()>().await;
        }
        let text = format!("Saved {}", json!(request.arguments));
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }
}
