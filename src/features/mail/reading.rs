//! Searches and reads mail, leaving it unread. A model gets it as JSON, in which no mail can pass
//! its own words off as another mail or as ours.

use chrono::{DateTime, FixedOffset};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::finding::{Mail, fetch, search};
use crate::{
    base::{Text, Trust, Words},
    channels::literal_words,
    connectors::mail::{Correspondent, Query},
    engine::{
        reply::PartKind,
        tool::{ActionError, ActionResult, Call, Mention, Outcome, Tool, given},
    },
    when,
};

const USUAL_RESULTS: usize = 15;
const MOST_RESULTS: usize = 50;
/// These three in characters. A search shares `SEARCH_TEXT` out between its results.
const SEARCH_TEXT: usize = 20_000;
const LONGEST_OPENING: usize = 2_000;
pub(super) const PAGE: usize = 20_000;
const MOST_NAMES: usize = 20;

/// What both tools answer with.
#[derive(Serialize, Deserialize)]
pub(super) struct Listing {
    pub emails: Vec<ShownMail>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ShownMail {
    pub email_id: String,
    from: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    to: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cc: Vec<String>,
    subject: String,
    /// On the person's clock.
    pub sent: DateTime<FixedOffset>,
    weekday: String,
    unread: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<String>,
    text: String,
    /// Where the rest of the text starts, if there is more.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

impl ShownMail {
    fn new(Mail { id, email }: Mail, zone: Tz, offset: usize, length: usize) -> Self {
        let names = |all: &[Correspondent]| {
            all.iter().take(MOST_NAMES).map(Correspondent::to_string).collect()
        };
        let sent = email.sent.with_timezone(&zone);
        let mut rest = email.text.chars().skip(offset);
        Self {
            email_id: id.to_string(),
            from: email.from.to_string(),
            to: names(&email.to),
            cc: names(&email.cc),
            sent: sent.fixed_offset(),
            weekday: sent.format("%A").to_string(),
            unread: email.stored.unread,
            text: rest.by_ref().take(length).collect(),
            next_offset: rest.next().map(|_| offset + length),
            subject: email.subject,
            attachments: email.attachments.into_iter().take(MOST_NAMES).collect(),
        }
    }
}

impl Mail {
    /// Keeps its id for the next text.
    pub fn mention(&self, zone: Tz) -> Mention {
        let Self { id, email } = self;
        let sent = email.sent.with_timezone(&zone).fixed_offset();
        mention(&id.to_string(), sent, &email.from.to_string(), &email.subject)
    }
}

fn mention(id: &str, sent: DateTime<FixedOffset>, from: &str, subject: &str) -> Mention {
    Mention {
        handle: format!("email_id {id}, sent {}", sent.format("%a %-d %b %R")),
        title: Text::marked(json!([from, subject]).to_string(), true),
    }
}

impl From<Listing> for Outcome {
    fn from(listing: Listing) -> Self {
        let mentioned = |it: &ShownMail| mention(&it.email_id, it.sent, &it.from, &it.subject);
        let mentions = listing.emails.iter().map(mentioned).collect();
        let mark = Trust::stored(!listing.emails.is_empty());
        Self { mentions, ..Self::read(json!(listing).to_string(), mark) }
    }
}

pub struct Search;

#[derive(Deserialize, JsonSchema)]
pub struct SearchArgs {
    /// Words, "a phrase", from:, to:, subject:, is:unread, has:attachment, in:sent, OR, -word.
    /// Empty for all received mail.
    query: Option<String>,
    /// When it arrived, in the person's words, in English: "today", "since Monday", "last week".
    when: Option<String>,
    /// At most 50.
    max_results: Option<usize>,
}

impl SearchArgs {
    fn query(&self, now: DateTime<Tz>) -> ActionResult<Query> {
        let words = self.query.as_deref().unwrap_or_default().trim();
        // Small models put the day in the query, where it would be searched for as a word.
        let (words, when) = match given(&self.when) {
            None if ["today", "yesterday"].contains(&words) => ("", Some(words)),
            when => (words, when),
        };
        let query =
            Query::parse(words, now).map_err(|bad| ActionError::refused(bad.to_string()))?;
        let Some(when) = when else { return Ok(query) };
        let range = when::past_range(when, now.to_utc(), now.timezone())?;
        Ok(query.after(range.start).before(range.end))
    }
}

impl Tool for Search {
    const NAME: &str = "get_emails";
    const DESCRIPTION: &str = "Search the person's mail, newest first, with the start of each.";
    const ONLY_READS: bool = true;
    type Args = SearchArgs;

    async fn perform(&self, call: &mut Call<'_>, args: SearchArgs) -> ActionResult<Outcome> {
        let zone = call.person().await?.zone;
        let query = args.query(call.said_at.with_timezone(&zone))?;
        let limit = args.max_results.filter(|&it| it > 0).unwrap_or(USUAL_RESULTS);
        let found = search(call.work, &query, limit.min(MOST_RESULTS)).await?;

        let length = (SEARCH_TEXT / found.mails.len().max(1)).min(LONGEST_OPENING);
        let emails = found.mails.into_iter().map(|mail| ShownMail::new(mail, zone, 0, length));
        let failures: Vec<_> =
            found.failures.iter().map(|failure| phrase!(mail_not_searched, failure)).collect();
        let shown = PartKind::Notice.saying(literal_words(Words::join(&failures, "\n")));
        let mut notes: Vec<_> = failures.into_iter().map(String::from).collect();
        notes.extend(found.more.then(|| "Older matches are left out.".to_owned()));
        Ok(Outcome { shown, ..Listing { emails: emails.collect(), notes }.into() })
    }
}

pub struct Read;

#[derive(Deserialize, JsonSchema)]
pub struct ReadArgs {
    email_id: String,
    /// To read on in a long mail: its next_offset.
    offset: Option<usize>,
}

impl Tool for Read {
    const NAME: &str = "read_email";
    const DESCRIPTION: &str = "Read one mail in full.";
    const ONLY_READS: bool = true;
    type Args = ReadArgs;

    async fn perform(&self, call: &mut Call<'_>, args: ReadArgs) -> ActionResult<Outcome> {
        let zone = call.person().await?.zone;
        let mail = fetch(call.work, &args.email_id).await?;
        let entry = ShownMail::new(mail, zone, args.offset.unwrap_or(0), PAGE);
        Ok(Listing { emails: vec![entry], notes: Vec::new() }.into())
    }
}
