//! One person's session with a server that they signed in to. Only its holder can reach it, and it
//! closes when dropped.

use std::{sync::Arc, time::Duration};

use reqwest::header::{AUTHORIZATION, HeaderValue};
use rmcp::{Peer, RoleClient, model::JsonObject};
use tokio::{
    sync::{Mutex, OwnedSemaphorePermit},
    time::timeout,
};

use super::{
    connection::{self, Session},
    error::{CallError, Fault},
    grant::Held,
    settings::Transport,
    sign_in::SignIn,
    tool::{Output, RemoteTool},
};
use crate::connectors::{accounts::Account, error::AccountError, keyring::Keyring};

/// For a free place and the handshake together. A person is waiting.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Personal {
    sign_in: Arc<SignIn>,
    open: Mutex<Option<Open>>,
}

struct Open {
    token: String,
    session: Session,
    _place: OwnedSemaphorePermit,
}

impl Personal {
    pub fn new(sign_in: Arc<SignIn>) -> Self {
        Self { sign_in, open: Mutex::new(None) }
    }

    pub async fn tools(
        &self,
        keyring: &Keyring,
        account: &Account,
    ) -> Result<Vec<RemoteTool>, CallError> {
        let listed = self.send(keyring, account, connection::list).await?;
        Ok(RemoteTool::from_listing(&self.sign_in.name, listed, &self.sign_in.exempt))
    }

    /// Sends the call again only if the server turned the token down, and so did not take it.
    pub async fn call(
        &self,
        keyring: &Keyring,
        account: &Account,
        tool: &RemoteTool,
        input: JsonObject,
    ) -> Result<Output, CallError> {
        let params = tool.request(input);
        self.send(keyring, account, move |peer| connection::call(peer, params.clone())).await
    }

    async fn send<T, F: Future<Output = Result<T, Fault>>>(
        &self,
        keyring: &Keyring,
        account: &Account,
        request: impl Fn(Peer<RoleClient>) -> F,
    ) -> Result<T, CallError> {
        let secret = keyring.secret(account)?;
        let grant = self.sign_in.read::<Held>(&secret.value)?;
        if !grant.held.is_due() {
            match self.attempt(&grant.held.access, &request).await {
                // An access token can die early while its grant lives on.
                Err(CallError::Account(AccountError::Reconnect)) => {}
                done => return done,
            }
        }
        let renewed = secret.renew(Box::pin(self.sign_in.clone().refresh(grant))).await?;
        let grant = self.sign_in.read::<Held>(&renewed)?;
        self.attempt(&grant.held.access, &request).await
    }

    async fn attempt<T, F: Future<Output = Result<T, Fault>>>(
        &self,
        token: &str,
        request: &impl Fn(Peer<RoleClient>) -> F,
    ) -> Result<T, CallError> {
        let mut kept = self.open.lock().await;
        let open = match kept.take().filter(|open| open.token == token) {
            Some(open) => open,
            None => (timeout(PATIENCE, Box::pin(self.connect(token))).await)
                .unwrap_or(Err(Fault::TimedOut))
                .map_err(|fault| refusal(&fault).unwrap_or(CallError::NotConnected))?,
        };
        let peer = open.session.peer().clone();
        match request(peer).await {
            Ok(answer) => {
                *kept = Some(open);
                Ok(answer)
            }
            Err(fault) => Err(refusal(&fault).unwrap_or(CallError::OutcomeUnknown(fault))),
        }
    }

    async fn connect(&self, token: &str) -> Result<Open, Fault> {
        let SignIn { name, url, headers, sandbox, sessions, .. } = &*self.sign_in;
        let place = sessions.clone().acquire_owned().await.map_err(|_| Fault::Closed)?;
        let mut bearer =
            HeaderValue::try_from(format!("Bearer {token}")).map_err(|_| Fault::Unintelligible)?;
        bearer.set_sensitive(true);
        let mut headers = headers.clone();
        headers.insert(AUTHORIZATION, bearer);
        let transport = Transport::Http { url: url.clone(), headers };
        let session = connection::open(name, &transport, sandbox, Arc::default()).await?;
        Ok(Open { token: token.to_owned(), session, _place: place })
    }
}

fn refusal(fault: &Fault) -> Option<CallError> {
    match fault {
        Fault::Unauthorized(_) => Some(AccountError::Reconnect.into()),
        Fault::Forbidden => Some(AccountError::refused(phrase!(service_forbidden)).into()),
        _ => None,
    }
}
