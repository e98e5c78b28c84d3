//! The links in what a run has read. No model wrote them, so they carry none of the person's data
//! and may stay clickable in an untrusted reply. They are journalled, for a run that resumes.

use std::collections::HashSet;

use uuid::Uuid;

use super::{Progress, Work, journal};
use crate::{
    channels::{self, AllowedLinks, LinkDigest, links_in},
    domain::Text,
};

const PATH: &str = "links/";
/// Of one mail, event or tool output, and of all that one call reads.
const MOST_IN_A_TEXT: usize = 500;
const MOST_IN_A_CALL: usize = 5_000;

impl Work {
    /// Notes the links in mails or events. Hold no transaction meanwhile.
    pub(super) async fn note_links(&self, texts: Vec<&str>) -> anyhow::Result<()> {
        let links = texts.into_iter().flat_map(|text| links_in(text).take(MOST_IN_A_TEXT));
        let digests = links.take(MOST_IN_A_CALL).map(LinkDigest::of).collect();
        self.note_digests(digests).await
    }

    /// The same for an MCP tool's output, less the links that it only echoes from the model.
    pub(super) async fn note_new_links(&self, output: &str, input: &str) -> anyhow::Result<()> {
        let is_new = |link: &&str| {
            let address = link.split_once("://").map_or(*link, |(_, rest)| rest);
            !input.contains(address)
                && !self.journal.entries().iter().any(|entry| entry.value.contains(address))
        };
        let links = links_in(output).take(MOST_IN_A_TEXT).filter(is_new);
        let digests = links.map(LinkDigest::of).collect();
        self.note_digests(digests).await
    }

    async fn note_digests(&self, mut digests: HashSet<LinkDigest>) -> anyhow::Result<()> {
        for known in self.links_read() {
            digests.remove(&known);
        }
        if !digests.is_empty() {
            self.note(Progress::entry(&format!("{PATH}{}", Uuid::new_v4()), &digests)?).await;
        }
        Ok(())
    }

    pub(super) fn links_read(&self) -> Vec<LinkDigest> {
        let entries = self.journal.entries();
        let lists = entries.iter().filter(|entry| entry.path.starts_with(PATH));
        lists.flat_map(|entry| journal::read::<Vec<_>>(entry).unwrap_or_default()).collect()
    }

    /// `text` ready to send. If it is untrusted, only Textaide's own links and those that this run
    /// has read stay clickable.
    pub fn harmless(&self, text: Text) -> Text {
        if !text.untrusted {
            return text;
        }
        let allowed = AllowedLinks::under(&self.services.link("")).and(self.links_read());
        Text { body: channels::defang(&text.body, &allowed), ..text }
    }
}
