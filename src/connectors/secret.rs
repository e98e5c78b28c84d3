//! An account's opened secret, and the way to store the next one that its provider hands out.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use futures::future::BoxFuture;
use secrecy::SecretString;
use sqlx::PgPool;

use super::{
    accounts::{self, Account},
    error::AccountError,
    vault::Vault,
};

const LOOK_EVERY: Duration = Duration::from_millis(100);

type Renewed = Result<SecretString, AccountError>;

#[derive(Clone)]
pub struct Secret {
    pub value: SecretString,
    /// `None` during a sign-in, when there is no account yet.
    home: Option<Home>,
}

#[derive(Clone)]
struct Home {
    account: Account,
    vault: Vault,
    pool: PgPool,
}

impl Secret {
    /// `None` if the vault's key is not the one that sealed it.
    pub(super) fn open(account: &Account, vault: &Vault, pool: &PgPool) -> Option<Self> {
        let value = vault.open(account.person, &account.secret)?;
        let home = Home { account: account.clone(), vault: vault.clone(), pool: pool.clone() };
        Some(Self { value, home: Some(home) })
    }

    /// Takes `next` into use and stores it, unless the person has disconnected or reconnected.
    ///
    /// A failure to store it is only logged. The stored token stays valid when it is replaced, so
    /// the account goes on working, as it does after a crash, and the next refresh stores another.
    pub(super) async fn replace(&mut self, next: SecretString) {
        self.value = next;
        let Some(Home { account, vault, pool }) = &self.home else { return };
        let sealed = vault.seal(account.person, &self.value);
        let store =
            async { accounts::replace_secret(&mut *pool.acquire().await?, account, &sealed).await };
        if let Err(error) = store.await {
            tracing::warn!(account = %account.id, "cannot store a new token: {error}");
        }
    }

    /// For a secret that can be exchanged only once. Of all who hold this one, in any copy, one
    /// runs its `exchange` and stores the result, and the others get what it stored.
    pub(super) async fn renew(&self, exchange: BoxFuture<'static, Renewed>) -> Renewed {
        let home = self.home.clone().ok_or(AccountError::Reconnect)?;
        // In a task of its own, or a run that is cancelled would lose the only valid secret.
        let renewal = tokio::spawn(home.renew(exchange)).await;
        renewal.map_err(|_| AccountError::Unavailable)?.unwrap_or_else(|error| {
            tracing::warn!("cannot renew a token: {error}");
            Err(AccountError::Unavailable)
        })
    }
}

impl Home {
    async fn renew(self, exchange: BoxFuture<'static, Renewed>) -> sqlx::Result<Renewed> {
        let Self { account, vault, pool } = &self;
        loop {
            let mut conn = pool.acquire().await?;
            if accounts::begin_renewal(&mut conn, account).await? {
                break;
            }
            let all = accounts::of_person(&mut conn, account.person).await?;
            drop(conn);
            let Some(stored) = all.into_iter().find(|it| it.sign_in == account.sign_in) else {
                return Ok(Err(AccountError::Unavailable));
            };
            if stored.secret != account.secret {
                let next = vault.open(account.person, &stored.secret);
                return Ok(next.ok_or(AccountError::Unavailable));
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
        let renewed = exchange.await;
        let sealed = renewed.as_ref().ok().map(|next| vault.seal(account.person, next));
        (|| self.end_renewal(sealed.as_deref())).retry(ExponentialBuilder::new()).await?;
        Ok(renewed)
    }

    async fn end_renewal(&self, sealed: Option<&[u8]>) -> sqlx::Result<()> {
        accounts::end_renewal(&mut *self.pool.acquire().await?, &self.account, sealed).await
    }
}

impl<T: Into<SecretString>> From<T> for Secret {
    fn from(value: T) -> Self {
        Self { value: value.into(), home: None }
    }
}
