//! One account's tokens. Its calls share one access token and one refresh, and once a grant is
//! found dead the service is not asked again.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use secrecy::SecretString;
use tokio::sync::{Mutex as AsyncMutex, Semaphore, SemaphorePermit};
use uuid::Uuid;

use super::{
    client::Client,
    flow::{Scopes, Tokens},
};
use crate::connectors::{
    accounts::Account, error::AccountError, secret::Secret, transport::RetryAfter,
};

const EXPIRY_MARGIN: Duration = Duration::from_secs(60);
/// About as long as access tokens last.
const SESSION_LIFETIME: Duration = Duration::from_secs(3600);

pub struct Session {
    pub client: Client,
    grant: AsyncMutex<Grant>,
    turns: Semaphore,
}

struct Grant {
    refresh_token: Secret,
    access: Access,
}

enum Access {
    None,
    Held { token: Arc<SecretString>, since: Instant, lifetime: Duration, scopes: Scopes },
    Revoked,
}

impl Session {
    pub fn new(client: &Client, refresh_token: Secret) -> Self {
        Self {
            client: client.clone(),
            grant: AsyncMutex::new(Grant { refresh_token, access: Access::None }),
            turns: Semaphore::new(client.service.calls_at_once),
        }
    }

    /// The newest that the service has given.
    pub async fn refresh_token(&self) -> SecretString {
        self.grant.lock().await.refresh_token.value.clone()
    }

    /// Fails with `NotGranted` if the person has not granted `scope`.
    pub async fn require(&self, scope: &str) -> Result<(), AccountError> {
        self.token(None).await?;
        match &self.grant.lock().await.access {
            Access::Held { scopes, .. } if !scopes.include(scope) => Err(AccountError::NotGranted),
            _ => Ok(()),
        }
    }

    /// A live access token other than the one that the service has just `rejected`.
    pub(super) async fn token(
        &self,
        rejected: Option<&Arc<SecretString>>,
    ) -> Result<Arc<SecretString>, AccountError> {
        let mut grant = self.grant.lock().await;
        match &grant.access {
            Access::Revoked => return Err(AccountError::Reconnect),
            Access::Held { token, since, lifetime, .. }
                if since.elapsed() + EXPIRY_MARGIN < *lifetime
                    && !rejected.is_some_and(|rejected| Arc::ptr_eq(rejected, token)) =>
            {
                return Ok(token.clone());
            }
            Access::Held { .. } | Access::None => {}
        }
        let refreshed = self.client.flow.refresh(&grant.refresh_token.value).await;
        if matches!(refreshed, Err(AccountError::Reconnect)) {
            grant.access = Access::Revoked;
        }
        let Tokens { access, lifetime, refresh, scopes } = refreshed?;
        let (token, since) = (Arc::new(access), Instant::now());
        if let Some(next) = refresh {
            grant.refresh_token.replace(next).await;
        }
        grant.access = Access::Held { token: token.clone(), since, lifetime, scopes };
        Ok(token)
    }

    /// Waits until one more request may be sent. It may be under way until the permit is dropped.
    pub(super) async fn turn(
        &self,
        asked: &RetryAfter,
    ) -> Result<SemaphorePermit<'_>, AccountError> {
        let permit = self.turns.acquire().await.map_err(|_| AccountError::Unavailable)?;
        let left = asked.left().filter(|_| self.client.service.pauses_account).unwrap_or_default();
        if !self.client.service.can_wait(left) {
            return Err(AccountError::Unavailable);
        }
        if !left.is_zero() {
            tokio::time::sleep(left).await;
        }
        Ok(permit)
    }
}

/// What is kept between an account's calls. It is found by sign-in, so a reconnected account never
/// gets its old session, and one whose token was replaced keeps it.
pub struct Sessions<T>(Mutex<HashMap<Uuid, (T, Instant)>>);

impl<T: Clone> Sessions<T> {
    pub fn empty() -> Self {
        Self(Mutex::default())
    }

    pub fn of(&self, account: &Account, open: impl FnOnce() -> T) -> T {
        let mut sessions = self.0.lock();
        sessions.retain(|_, (_, since)| since.elapsed() < SESSION_LIFETIME);
        sessions.entry(account.sign_in).or_insert_with(|| (open(), Instant::now())).0.clone()
    }
}
