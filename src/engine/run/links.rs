//! The links and mail addresses in what a run has read. No model wrote them, so they carry none of
//! the person's data and may stay clickable in an untrusted reply. They are journalled, for a run
//! that resumes.

use std::collections::HashSet;

use uuid::Uuid;

use super::{journal, path::JournalPath, progress::Progress, work::Work};
use crate::{
    base::{RunKind, Text},
    channels::{self, AllowedLinks, LinkDigest, addresses_in, links_in},
    connectors::accounts,
    engine::reply::{PartKind, Reply},
};

const PATH: JournalPath = JournalPath::named("links");
/// The limits for one mail, event or tool output, and for one whole call.
const MOST_IN_A_TEXT: usize = 500;
const MOST_IN_A_CALL: usize = 5_000;

impl Work {
    /// Notes the links in mails or events. Hold no transaction meanwhile.
    pub async fn note_links(&self, texts: Vec<&str>) -> anyhow::Result<()> {
        let digests = texts.into_iter().flat_map(|text| digests_in(text, |_| true));
        let digests = digests.take(MOST_IN_A_CALL).collect();
        self.note_digests(digests).await
    }

    /// The same for an MCP tool's output, less the links that it only echoes from the model.
    pub async fn note_new_links(&self, output: &str, input: &str) -> anyhow::Result<()> {
        let is_new = |link: &&str| {
            let address = link.split_once("://").map_or(*link, |(_, rest)| rest);
            !input.contains(address)
                && !self.journal.entries().iter().any(|entry| entry.value.contains(address))
        };
        let digests = digests_in(output, is_new).collect();
        self.note_digests(digests).await
    }

    /// Notes the mail addresses that `reply` may show although no source had them: those of the
    /// person's accounts, and those that they are asked to approve or have approved.
    pub async fn note_known_addresses(&self, reply: &Reply) -> anyhow::Result<()> {
        let is_marked = reply.parts().any(|part| part.text.untrusted);
        if !is_marked || !reply.parts().any(|part| part.text.body.contains('@')) {
            return Ok(());
        }
        let accounts =
            accounts::of_person(&mut *self.services.conn().await?, self.run.person).await?;
        let approved = reply.only(|kind| match kind {
            PartKind::Approval(_) => true,
            PartKind::Receipt | PartKind::Notice => self.run.kind == RunKind::Approval,
            _ => false,
        });
        let digests = (accounts.iter().map(|account| &account.address))
            .chain(approved.parts().map(|part| &part.text.body))
            .flat_map(|text| addresses_in(text).map(LinkDigest::of_address))
            .collect();
        self.note_digests(digests).await
    }

    async fn note_digests(&self, mut digests: HashSet<LinkDigest>) -> anyhow::Result<()> {
        for known in self.links_read() {
            digests.remove(&known);
        }
        if !digests.is_empty() {
            self.note(Progress::entry(&PATH.child(Uuid::new_v4()), &digests)?).await;
        }
        Ok(())
    }

    /// `own` with all that this run has read, and with the addresses in the person's text.
    pub fn allowing(&self, own: AllowedLinks) -> AllowedLinks {
        // A model that had read outside text may have written a task's words.
        let is_models = self.run.kind == RunKind::Scheduled && self.run.untrusted;
        let said = addresses_in(if is_models { "" } else { &self.run.request });
        own.and(self.links_read()).and(said.map(LinkDigest::of_address)).checking_addresses()
    }

    fn links_read(&self) -> Vec<LinkDigest> {
        let entries = self.journal.entries();
        let lists = entries.iter().filter(|entry| entry.path.is_within(&PATH));
        lists.flat_map(|entry| journal::read::<Vec<_>>(entry).unwrap_or_default()).collect()
    }

    /// `text` ready to send. If it is untrusted, only Textaide's own links and those that this run
    /// has read stay clickable.
    pub fn harmless(&self, text: Text) -> Text {
        if !text.untrusted {
            return text;
        }
        let allowed = self.allowing(AllowedLinks::under(&self.services.link("")));
        Text { body: channels::defang(&text.body, &allowed), ..text }
    }
}

fn digests_in(
    text: &str,
    is_wanted: impl Fn(&&str) -> bool + Copy,
) -> impl Iterator<Item = LinkDigest> {
    let links = links_in(text).take(MOST_IN_A_TEXT).filter(is_wanted);
    let addresses = addresses_in(text).take(MOST_IN_A_TEXT).filter(is_wanted);
    links.map(LinkDigest::of).chain(addresses.map(LinkDigest::of_address))
}
