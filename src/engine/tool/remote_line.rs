//! A step's way to an MCP server: the session that everyone shares, or one of the person's own,
//! which ends with the step.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::{
    connectors::{
        Account, AccountError, accounts,
        mcp::{CallError, Output, Personal, RemoteTool, Server, State},
    },
    engine::run::Work,
};

const SIGNED_OUT: CallError = CallError::Account(AccountError::Reconnect);

pub(super) struct Line {
    server: Arc<Server>,
    own: Option<Personal>,
    /// Empty while the server is down.
    pub tools: Arc<[RemoteTool]>,
}

impl Line {
    /// `None` if the person has to sign in first.
    pub async fn open(work: &Work, server: &Arc<Server>) -> anyhow::Result<Option<Self>> {
        let server = server.clone();
        if let Some(sign_in) = server.sign_in.clone()
            && let Some(account) = account(work, &server).await?
        {
            let own = Personal::new(sign_in);
            let listed = Box::pin(own.tools(&work.services.keyring, &account)).await;
            match listed {
                Ok(tools) => return Ok(Some(Self { server, own: Some(own), tools: tools.into() })),
                Err(error) if error == SIGNED_OUT => turn_down(work, &account).await?,
                Err(error) => {
                    tracing::warn!(server = server.name, %error, "cannot list a person's tools");
                    return Ok(Some(Self { server, own: None, tools: Arc::default() }));
                }
            }
        }
        let status = server.settled().await;
        let is_open = status.state != State::NeedsSignIn;
        Ok(is_open.then_some(Self { server, own: None, tools: status.tools }))
    }

    /// If the server asks for a sign-in, the run's answer gets a link for it.
    pub async fn call(
        &self,
        work: &Work,
        tool: &RemoteTool,
        input: Map<String, Value>,
    ) -> anyhow::Result<Result<Output, CallError>> {
        let result = match &self.own {
            None => self.server.call(tool, input).await,
            // Read again, since its token may have been replaced, or the account disconnected.
            Some(own) => match account(work, &self.server).await? {
                None => Err(SIGNED_OUT),
                Some(account) => {
                    let keyring = &work.services.keyring;
                    let result = Box::pin(own.call(keyring, &account, tool, input)).await;
                    if result == Err(SIGNED_OUT) {
                        turn_down(work, &account).await?;
                    }
                    result
                }
            },
        };
        if result == Err(SIGNED_OUT) {
            invite(work, &self.server).await?;
        }
        Ok(result)
    }
}

/// Adds a link to the run's answer, on which the person signs in to `server`.
pub(super) async fn invite(work: &Work, server: &Server) -> anyhow::Result<()> {
    let Some(ask) = work.services.abilities().ask_to_sign_in else { return Ok(()) };
    let earlier = account(work, server).await?;
    ask(work, &server.name, earlier.as_ref()).await
}

async fn account(work: &Work, server: &Server) -> sqlx::Result<Option<Account>> {
    let Some(sign_in) = &server.sign_in else { return Ok(None) };
    let all = accounts::of_person(&mut *work.services.conn().await?, work.run.person).await?;
    Ok(all.into_iter().find(|account| sign_in.owns(account)))
}

async fn turn_down(work: &Work, account: &Account) -> sqlx::Result<()> {
    accounts::mark_turned_down(&mut *work.services.conn().await?, account).await.map(drop)
}
