//! Lets in the admin token, or a console session made with it, and nothing else.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use axum::{
    Router,
    extract::{ConnectInfo, Request, State},
    http::{
        HeaderMap, StatusCode,
        header::{AUTHORIZATION, RETRY_AFTER, WWW_AUTHENTICATE},
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{
    change::{Operator, Via},
    guesses::{self, Guesses, TokenCheck},
    problem::Problem,
    session,
};
use crate::{
    base::clip,
    http::{REQUEST_ID, Shared},
};

const LONGEST_REQUEST_ID: usize = 100;
/// In characters. A token this long needs no lockout, which would let a guesser who shares the
/// operator's address keep them out.
const UNGUESSABLE: usize = 32;

/// Clones share one count of failures.
#[derive(Clone)]
pub struct Gate {
    services: Shared,
    guesses: Arc<Guesses>,
}

enum Denial {
    Unknown,
    TooMany,
    Unchecked(Problem),
}

impl Gate {
    pub fn new(services: &Shared) -> Self {
        Self { services: services.clone(), guesses: Arc::default() }
    }

    /// Puts `routes` behind the token. Their handlers can take an [`Operator`].
    pub fn protect(&self, routes: Router<Shared>) -> Router<Shared> {
        routes.route_layer(middleware::from_fn_with_state(self.clone(), admit))
    }

    fn client(&self, peer: SocketAddr, headers: &HeaderMap) -> IpAddr {
        // A proxy may add a line of its own below the client's.
        let line = headers.get_all("x-forwarded-for").iter().next_back();
        let forwarded_for = line.map(|it| it.as_bytes()).unwrap_or_default();
        self.services.config.trusted_proxies.client(peer.ip(), forwarded_for)
    }

    async fn identify(&self, client: IpAddr, headers: &HeaderMap) -> Result<Via, Denial> {
        let Some(header) = headers.get(AUTHORIZATION) else {
            return match session::is_live(&self.services, headers).await {
                Ok(true) => Ok(Via::Console),
                Ok(false) => Err(Denial::Unknown),
                Err(error) => Err(Denial::Unchecked(error.into())),
            };
        };
        // Digests are compared, so that not even the token's length shows in the time taken.
        let given = Sha256::digest(bearer(header.as_bytes()).unwrap_or_default());
        let token = self.services.keys.admin_token.expose_secret();
        let is_right = bool::from(given.as_slice().ct_eq(Sha256::digest(token).as_slice()));
        if is_right && token.len() >= UNGUESSABLE {
            return Ok(Via::Token);
        }
        let wrong = (!is_right).then(|| given.into());
        match self.guesses.judge(client, wrong, self.services.clock.now()) {
            TokenCheck::Right => Ok(Via::Token),
            TokenCheck::TooMany => Err(Denial::TooMany),
            TokenCheck::Wrong => {
                tracing::warn!(%client, "refused a wrong admin token");
                Err(Denial::Unknown)
            }
        }
    }
}

fn bearer(header: &[u8]) -> Option<&[u8]> {
    let (scheme, token) = header.split_at_checked("bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"bearer ").then_some(token.trim_ascii())
}

async fn admit(
    State(gate): State<Gate>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Result<Response, Denial> {
    let client = gate.client(peer, request.headers());
    let via = gate.identify(client, request.headers()).await?;
    let request_id = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    let request_id = request_id.map(|id| clip(id, LONGEST_REQUEST_ID));
    let operator = Operator { services: gate.services, via, client, request_id };
    request.extensions_mut().insert(operator);
    Ok(next.run(request).await)
}

impl IntoResponse for Denial {
    fn into_response(self) -> Response {
        match self {
            Self::Unknown => {
                let detail = "Send the admin token as `Authorization: Bearer TOKEN`.";
                ([(WWW_AUTHENTICATE, "Bearer")], Problem::new(StatusCode::UNAUTHORIZED, detail))
                    .into_response()
            }
            Self::TooMany => {
                let wait = [(RETRY_AFTER, guesses::WINDOW.num_seconds().to_string())];
                let detail = "Too many wrong tokens. Try again in a minute.";
                (wait, Problem::new(StatusCode::TOO_MANY_REQUESTS, detail)).into_response()
            }
            Self::Unchecked(problem) => problem.into_response(),
        }
    }
}
