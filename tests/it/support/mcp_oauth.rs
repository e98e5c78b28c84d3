//! A hosted MCP server with its own authorization server, as strict as the specification allows.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use axum::{
    Form, Json, Router,
    extract::{Query, Request, State},
    http::{HeaderMap, StatusCode, request::Parts},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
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
use sha2::{Digest, Sha256};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::serve;

/// Every token and client secret begins with this.
pub const SECRET_MARK: &str = "s3cr3t";

type Shared = Arc<Mutex<Records>>;
type Fields = HashMap<String, String>;

pub struct HostedMcp {
    pub url: String,
    records: Shared,
    _task: AbortOnDropHandle<()>,
}

#[derive(Default)]
pub struct Records {
    origin: String,
    /// Who is signed in to the browser.
    pub user: String,
    pub is_down: bool,
    /// Whether a valid token is answered with 403.
    pub lacks_scope: bool,
    /// Named in the metadata in place of the real one.
    pub token_endpoint: Option<String>,
    /// The secret, unless it is a public one, and the redirect URI of each client.
    pub clients: HashMap<String, (Option<String>, String)>,
    /// The user and the authorization request behind each code.
    codes: HashMap<String, (String, Fields)>,
    /// The user behind each token.
    pub access: HashMap<String, String>,
    pub refresh: HashMap<String, String>,
    /// The client that each token was given to.
    holders: HashMap<String, String>,
    /// Each refresh that was asked for, granted or not.
    pub refreshes: usize,
    /// The scope of each authorization request.
    pub scopes: Vec<String>,
    /// The `Authorization` of each request to the MCP endpoint.
    pub bearers: Vec<String>,
    /// The user of each call that ran.
    pub calls: Vec<String>,
}

#[derive(Clone)]
struct User(String);

impl HostedMcp {
    pub async fn start() -> Self {
        let records = Shared::default();
        let sessions = Arc::new(LocalSessionManager::default());
        let handler = Tasks(records.clone());
        let mcp =
            StreamableHttpService::new(move || Ok(handler.clone()), sessions, Default::default());
        let routes = Router::new()
            .nest_service("/mcp", mcp)
            .route_layer(from_fn_with_state(records.clone(), guard))
            // Only the challenge leads here.
            .route("/about", get(resource_metadata))
            .route("/.well-known/oauth-authorization-server", get(server_metadata))
            .route("/register", post(register))
            .route("/authorize", get(authorize))
            .route("/token", post(token))
            .route("/revoke", post(revoke))
            .with_state(records.clone());
        let (origin, task) = serve(routes).await;
        let url = format!("{origin}/mcp");
        records.lock().unwrap().origin = origin;
        Self { url, records, _task: task }
    }

    pub fn records(&self) -> MutexGuard<'_, Records> {
        self.records.lock().unwrap()
    }
}

impl Records {
    /// Not the endpoint's own URL, so a client has to take it from the metadata.
    fn resource(&self) -> &str {
        &self.origin
    }

    /// A public client names itself in the form, and any other only in a Basic header.
    fn client(&self, headers: &HeaderMap, form: &Fields) -> Option<String> {
        let Some(header) = headers.get("authorization") else {
            let id = form.get("client_id")?;
            return self.clients.get(id)?.0.is_none().then(|| id.clone());
        };
        let basic = header.to_str().ok()?.strip_prefix("Basic ")?;
        let pair = String::from_utf8(STANDARD.decode(basic).ok()?).ok()?;
        let (id, secret) = pair.split_once(':')?;
        let is_right = self.clients.get(id)?.0.as_deref() == Some(secret);
        (is_right && !form.contains_key("client_id")).then(|| id.to_owned())
    }

    /// Uses up a code, and returns its user if all that came with it is right.
    fn redeem(&mut self, client: &str, form: &Fields) -> Option<String> {
        let (user, asked) = self.codes.remove(form.get("code")?)?;
        let challenge = URL_SAFE_NO_PAD.encode(Sha256::digest(form.get("code_verifier")?));
        let is_right = asked["client_id"] == client
            && asked.get("redirect_uri") == form.get("redirect_uri")
            && asked.get("code_challenge") == Some(&challenge);
        is_right.then_some(user)
    }
}

fn fresh() -> String {
    format!("{SECRET_MARK}{}", uuid::Uuid::new_v4().simple())
}

fn field<'a>(fields: &'a Fields, name: &str) -> &'a str {
    fields.get(name).map_or("", String::as_str)
}

fn refuse(error: &str) -> Response {
    (StatusCode::BAD_REQUEST, Json(json!({"error": error}))).into_response()
}

async fn guard(State(records): State<Shared>, mut request: Request, next: Next) -> Response {
    let bearer = request.headers().get("authorization").map(|it| it.to_str().unwrap().to_owned());
    let (user, challenge) = {
        let mut records = records.lock().unwrap();
        records.bearers.extend(bearer.clone());
        if records.is_down {
            return StatusCode::SERVICE_UNAVAILABLE.into_response();
        }
        if records.lacks_scope && bearer.is_some() {
            let challenge = r#"Bearer error="insufficient_scope", scope="boards""#;
            return (StatusCode::FORBIDDEN, [("www-authenticate", challenge)]).into_response();
        }
        let token = bearer.as_deref().and_then(|it| it.strip_prefix("Bearer "));
        let challenge = format!("Bearer resource_metadata=\"{}/about\"", records.origin);
        (token.and_then(|token| records.access.get(token).cloned()), challenge)
    };
    let Some(user) = user else {
        return (StatusCode::UNAUTHORIZED, [("www-authenticate", challenge)]).into_response();
    };
    request.extensions_mut().insert(User(user));
    next.run(request).await
}

async fn resource_metadata(State(records): State<Shared>) -> Json<Value> {
    let records = records.lock().unwrap();
    Json(json!({
        "resource": records.resource(),
        "authorization_servers": [records.origin],
        "scopes_supported": ["tasks"],
    }))
}

async fn server_metadata(State(records): State<Shared>) -> Json<Value> {
    let records = records.lock().unwrap();
    let at = |path: &str| format!("{}/{path}", records.origin);
    Json(json!({
        "issuer": records.origin,
        "authorization_endpoint": at("authorize"),
        "token_endpoint": records.token_endpoint.clone().unwrap_or_else(|| at("token")),
        "registration_endpoint": at("register"),
        "revocation_endpoint": at("revoke"),
        "response_types_supported": ["code"],
        "code_challenge_methods_supported": ["S256"],
        "authorization_response_iss_parameter_supported": true,
    }))
}

async fn register(State(records): State<Shared>, Json(client): Json<Value>) -> Response {
    let uris = &client["redirect_uris"];
    let Some(redirect) = uris[0].as_str() else { return refuse("invalid_redirect_uri") };
    if client["grant_types"] != json!(["authorization_code", "refresh_token"]) {
        return refuse("invalid_client_metadata");
    }
    let id = uuid::Uuid::new_v4().simple().to_string();
    let secret = (client["token_endpoint_auth_method"] != "none").then(fresh);
    let answer = json!({"client_id": id, "client_secret": secret, "redirect_uris": uris});
    records.lock().unwrap().clients.insert(id, (secret, redirect.to_owned()));
    (StatusCode::CREATED, Json(answer)).into_response()
}

async fn authorize(State(records): State<Shared>, Query(asked): Query<Fields>) -> Response {
    let mut records = records.lock().unwrap();
    let redirect = field(&asked, "redirect_uri");
    let client = records.clients.get(field(&asked, "client_id"));
    let is_right = client.is_some_and(|(_, registered)| registered == redirect)
        && field(&asked, "response_type") == "code"
        && field(&asked, "code_challenge_method") == "S256"
        && field(&asked, "code_challenge").len() == 43
        && field(&asked, "resource") == records.resource();
    if !is_right {
        return refuse("invalid_request");
    }
    let (code, user) = (uuid::Uuid::new_v4().to_string(), records.user.clone());
    let state = field(&asked, "state");
    let answer = [("code", code.as_str()), ("state", state), ("iss", records.origin.as_str())];
    let back = Url::parse_with_params(redirect, answer).unwrap();
    records.scopes.push(field(&asked, "scope").to_owned());
    records.codes.insert(code, (user, asked));
    Redirect::to(back.as_str()).into_response()
}

async fn token(
    State(records): State<Shared>,
    headers: HeaderMap,
    Form(form): Form<Fields>,
) -> Response {
    let mut records = records.lock().unwrap();
    let Some(client) = records.client(&headers, &form) else { return refuse("invalid_client") };
    if field(&form, "resource") != records.resource() {
        return refuse("invalid_target");
    }
    let user = match field(&form, "grant_type") {
        "authorization_code" => records.redeem(&client, &form),
        "refresh_token" => {
            records.refreshes += 1;
            let token = field(&form, "refresh_token");
            records.refresh.remove(token).filter(|_| records.holders[token] == client)
        }
        _ => return refuse("unsupported_grant_type"),
    };
    let Some(user) = user else { return refuse("invalid_grant") };
    let (access, refresh) = (fresh(), fresh());
    records.holders.extend([(access.clone(), client.clone()), (refresh.clone(), client)]);
    records.access.insert(access.clone(), user.clone());
    records.refresh.insert(refresh.clone(), user);
    let tokens = json!({
        "access_token": access,
        "refresh_token": refresh,
        "token_type": "Bearer",
        "expires_in": 3600,
    });
    Json(tokens).into_response()
}

async fn revoke(
    State(records): State<Shared>,
    headers: HeaderMap,
    Form(form): Form<Fields>,
) -> Response {
    let mut records = records.lock().unwrap();
    let client = records.client(&headers, &form);
    if client.is_none() || records.holders.get(field(&form, "token")) != client.as_ref() {
        return refuse("invalid_client");
    }
    records.access.remove(field(&form, "token"));
    records.refresh.remove(field(&form, "token"));
    StatusCode::OK.into_response()
}

/// Offers everyone `list`, and each user one more tool that bears their name.
#[derive(Clone)]
struct Tasks(Shared);

fn user_of(context: &RequestContext<RoleServer>) -> String {
    context.extensions.get::<Parts>().unwrap().extensions.get::<User>().unwrap().0.clone()
}

impl ServerHandler for Tasks {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = json!([
            {"name": "list", "inputSchema": {"type": "object"}},
            {"name": format!("board_of_{}", user_of(&context)), "inputSchema": {"type": "object"}},
        ]);
        Ok(ListToolsResult::with_all_items(serde_json::from_value(tools).unwrap()))
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let user = user_of(&context);
        let text = format!("Tasks of {user}");
        self.0.lock().unwrap().calls.push(user);
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }
}
