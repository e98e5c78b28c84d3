//! The fake's consent screen and token endpoint: state, PKCE, scopes, expiry and revocation.

use std::collections::HashMap;

use axum::{
    Form, Json, Router,
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header::AUTHORIZATION},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::json;
use sha2::{Digest, Sha256};
use textaide::connectors::google::Permission;
use url::Url;
use uuid::Uuid;

use super::{CLIENT_ID, CLIENT_SECRET, FakeGoogle, Rejection};

type Fields = HashMap<String, String>;

#[derive(Default)]
pub struct Grants {
    /// Who is at the consent screen and what they leave ticked. Nobody: access is denied.
    visitor: Option<Access>,
    codes: HashMap<String, Code>,
    refresh_tokens: HashMap<String, Access>,
    access_tokens: HashMap<String, Access>,
}

#[derive(Clone)]
struct Access {
    account: String,
    scopes: Vec<String>,
}

struct Code {
    access: Access,
    challenge: String,
    redirect_uri: String,
    lasting: bool,
}

impl Access {
    fn new(account: &str, scopes: &[Permission]) -> Self {
        let scopes = scopes.iter().map(|scope| scope.url().to_owned()).collect();
        Self { account: account.to_owned(), scopes }
    }
}

fn issue<T>(prefix: &str, issued: &mut HashMap<String, T>, value: T) -> String {
    let token = format!("{prefix}{}", Uuid::new_v4().simple());
    issued.insert(token.clone(), value);
    token
}

impl FakeGoogle {
    /// Whoever reaches the consent screen from now on is `account`, and leaves `scopes` ticked.
    pub fn consent_as(&self, account: &str, scopes: &[Permission]) {
        self.grants.lock().unwrap().visitor = Some(Access::new(account, scopes));
    }

    /// A refresh token, without the consent screen.
    pub fn grant(&self, account: &str, scopes: &[Permission]) -> String {
        issue("1//", &mut self.grants.lock().unwrap().refresh_tokens, Access::new(account, scopes))
    }

    /// Accepts a refresh token that an earlier fake granted for everything.
    pub fn honour(&self, account: &str, refresh_token: &str) {
        let access = Access::new(account, &Permission::ALL);
        self.grants.lock().unwrap().refresh_tokens.insert(refresh_token.into(), access);
    }

    pub fn expire_access_tokens(&self) {
        self.grants.lock().unwrap().access_tokens.clear();
    }

    /// As if the person had removed the app: from now on a refresh gets `invalid_grant`.
    pub fn revoke(&self, account: &str) {
        let mut grants = self.grants.lock().unwrap();
        grants.refresh_tokens.retain(|_, access| access.account != account);
        grants.access_tokens.retain(|_, access| access.account != account);
    }

    pub fn refresh_tokens(&self) -> Vec<String> {
        self.grants.lock().unwrap().refresh_tokens.keys().cloned().collect()
    }

    /// The account behind a request's bearer token, which must hold one of the scopes. They are
    /// named by their last part, such as `calendar.events`.
    pub fn authorize(&self, headers: &HeaderMap, any_of: &[&str]) -> Result<String, Rejection> {
        let grants = self.grants.lock().unwrap();
        let access = headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
            .and_then(|token| grants.access_tokens.get(token))
            .ok_or(Rejection(401, "authError"))?;
        let holds =
            |name| access.scopes.contains(&format!("https://www.googleapis.com/auth/{name}"));
        if any_of.iter().any(holds) {
            Ok(access.account.clone())
        } else {
            Err(Rejection(403, "insufficientPermissions"))
        }
    }
}

pub fn routes() -> Router<FakeGoogle> {
    Router::new()
        .route("/o/oauth2/auth", get(consent))
        .route("/token", post(token))
        .route("/revoke", post(revoke))
}

fn field<'a>(fields: &'a Fields, name: &str) -> &'a str {
    fields.get(name).map_or("", String::as_str)
}

fn oauth_error(status: StatusCode, error: &str) -> Response {
    (status, Json(json!({"error": error, "error_description": "Bad Request"}))).into_response()
}

async fn consent(State(google): State<FakeGoogle>, Query(query): Query<Fields>) -> Response {
    let get = |name| field(&query, name);
    let valid = get("client_id") == CLIENT_ID
        && get("response_type") == "code"
        && get("code_challenge_method") == "S256"
        && get("code_challenge").len() == 43
        && !get("state").is_empty()
        && !get("scope").is_empty();
    let (true, Ok(mut back)) = (valid, Url::parse(get("redirect_uri"))) else {
        return oauth_error(StatusCode::BAD_REQUEST, "invalid_request");
    };
    let mut grants = google.grants.lock().unwrap();
    let (name, value) = match grants.visitor.clone() {
        None => ("error", "access_denied".to_owned()),
        Some(mut access) => {
            access.scopes.retain(|scope| get("scope").split(' ').any(|asked| asked == scope));
            let code = Code {
                access,
                challenge: get("code_challenge").to_owned(),
                redirect_uri: get("redirect_uri").to_owned(),
                lasting: get("access_type") == "offline" && get("prompt").contains("consent"),
            };
            ("code", issue("4/", &mut grants.codes, code))
        }
    };
    back.query_pairs_mut().append_pair(name, &value).append_pair("state", get("state"));
    Redirect::to(back.as_str()).into_response()
}

async fn token(State(google): State<FakeGoogle>, Form(form): Form<Fields>) -> Response {
    let get = |name| field(&form, name);
    if (get("client_id"), get("client_secret")) != (CLIENT_ID, CLIENT_SECRET) {
        return oauth_error(StatusCode::UNAUTHORIZED, "invalid_client");
    }
    let mut grants = google.grants.lock().unwrap();
    let granted = match get("grant_type") {
        "authorization_code" => {
            let challenge = URL_SAFE_NO_PAD.encode(Sha256::digest(get("code_verifier")));
            let code = grants.codes.remove(get("code"));
            code.filter(|code| {
                code.challenge == challenge && code.redirect_uri == get("redirect_uri")
            })
            .map(|code| (code.access, code.lasting))
        }
        "refresh_token" => {
            grants.refresh_tokens.get(get("refresh_token")).map(|access| (access.clone(), false))
        }
        _ => return oauth_error(StatusCode::BAD_REQUEST, "unsupported_grant_type"),
    };
    let Some((access, lasting)) = granted else {
        return oauth_error(StatusCode::BAD_REQUEST, "invalid_grant");
    };
    let mut body = json!({
        "access_token": issue("ya29.", &mut grants.access_tokens, access.clone()),
        "token_type": "Bearer",
        "expires_in": 3599,
        "scope": access.scopes.join(" "),
    });
    if lasting {
        body["refresh_token"] = issue("1//", &mut grants.refresh_tokens, access).into();
    }
    Json(body).into_response()
}

async fn revoke(State(google): State<FakeGoogle>, Form(form): Form<Fields>) -> Response {
    let access = google.grants.lock().unwrap().refresh_tokens.get(field(&form, "token")).cloned();
    let Some(access) = access else {
        return oauth_error(StatusCode::BAD_REQUEST, "invalid_token");
    };
    google.revoke(&access.account);
    Json(json!({})).into_response()
}
