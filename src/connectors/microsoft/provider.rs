//! Microsoft accounts, as the keyring sees them.

use async_trait::async_trait;
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::{
    calendar::OutlookCalendar,
    graph::{Microsoft, Named},
    mail::OutlookMail,
};
use crate::{
    base::{Words, config::OAuthSettings},
    connectors::{
        accounts::{Account, Purpose},
        calendar::Calendar,
        error::AccountError,
        mail::{EmailAddress, Mailbox},
        oauth::Sessions,
        provider::{AccountProvider, Consent, ConsentFlow, Credentials},
        secret::Secret,
    },
};

const KIND: &str = "microsoft";
const NEEDS: [(Purpose, &str); 3] = [
    (Purpose::ReadMail, "Mail.ReadWrite"),
    (Purpose::SendMail, "Mail.Send"),
    (Purpose::Calendar, "Calendars.ReadWrite"),
];

pub struct MicrosoftAccounts {
    microsoft: Microsoft,
    sessions: Sessions<OutlookMail>,
}

impl MicrosoftAccounts {
    pub fn new(settings: &OAuthSettings) -> anyhow::Result<Self> {
        Ok(Self { microsoft: Microsoft::new(settings)?, sessions: Sessions::empty() })
    }

    /// The calendar uses the mailbox's session, since Graph limits them as one.
    fn open(&self, account: &Account, secret: Secret) -> OutlookMail {
        self.sessions.of(account, || OutlookMail::new(self.microsoft.graph(secret)))
    }
}

impl AccountProvider for MicrosoftAccounts {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn mailbox(&self, account: &Account, secret: Secret) -> Result<Box<dyn Mailbox>, AccountError> {
        Ok(Box::new(self.open(account, secret)))
    }

    fn calendar(
        &self,
        account: &Account,
        secret: Secret,
    ) -> Result<Box<dyn Calendar>, AccountError> {
        Ok(Box::new(OutlookCalendar::new(self.open(account, secret).graph, &account.address)))
    }

    fn consent_flows(&self) -> Vec<(&str, &dyn ConsentFlow)> {
        vec![(KIND, self as &dyn ConsentFlow)]
    }

    /// Microsoft has no way for an app to give one grant back.
    fn parting_advice(&self) -> Words {
        phrase!(outlook_remove_permissions)
    }
}

#[async_trait]
impl ConsentFlow for MicrosoftAccounts {
    fn name(&self) -> &str {
        "Microsoft"
    }

    fn services(&self) -> Words {
        phrase!(outlook_services)
    }

    async fn consent(&self, callback: &Url) -> Result<Consent, AccountError> {
        let scopes = [&["offline_access", "User.Read"][..], &NEEDS.map(|(_, it)| it)].concat();
        // Otherwise Microsoft takes whichever account the browser is signed in to.
        Ok(self.microsoft.client.consent(callback, &scopes, &[("prompt", "select_account")]))
    }

    async fn complete(
        &self,
        code: &str,
        verifier: &SecretString,
        callback: &Url,
    ) -> Result<Credentials, AccountError> {
        let (token, scopes) = self.microsoft.client.exchange(code, verifier, callback).await?;
        let granted = NEEDS.into_iter().filter(|(_, needed)| scopes.include(needed));
        let serves: Vec<_> = granted.map(|(purpose, _)| purpose).collect();
        // An account may have no mailbox at all, which only a look at it shows.
        let proof: &[&str] = match serves.as_slice() {
            [Purpose::ReadMail, ..] => &["mailFolders", "inbox"],
            [.., Purpose::Calendar] => &["calendar"],
            _ => return Err(AccountError::refused(phrase!(outlook_nothing_allowed))),
        };
        let graph = self.microsoft.graph(token.into());
        graph.get(proof).query("$select", "id").send::<Named>().await?;
        let me: Value = graph.get(&[]).query("$select", "mail,userPrincipalName").send().await?;
        let address = |name: &str| me[name].as_str()?.parse::<EmailAddress>().ok();
        let address = address("mail").or_else(|| address("userPrincipalName"));
        let address = address.ok_or_else(|| AccountError::refused(phrase!(outlook_no_address)))?;
        Ok(Credentials {
            kind: KIND,
            address: address.to_string(),
            secret: graph.session.refresh_token().await,
            servers: Value::Null,
            serves,
        })
    }
}
