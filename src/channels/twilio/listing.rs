//! Twilio's message log, which settles what webhooks and replies left in doubt: whether a text
//! went out, and which texts came in.

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use serde::Deserialize;

use super::{
    client::{SANDBOX_NUMBER, Twilio},
    form::{self, keyword},
    status,
};
use crate::{
    base::{Address, Channel},
    channels::{
        error::{Failure, SendError},
        inbound::Inbound,
        log::{Logged, MessageLog, Report},
        media::Media,
    },
};

/// Allows for Twilio's clock being behind ours.
const CLOCK_SKEW: TimeDelta = TimeDelta::seconds(30);
const MAX_PAGES: usize = 200;

#[derive(Deserialize)]
struct Page {
    messages: Vec<Record>,
    next_page_uri: Option<String>,
}

#[derive(Deserialize)]
struct Record {
    sid: String,
    direction: Option<String>,
    from: Option<String>,
    body: Option<String>,
    status: Option<String>,
    error_code: Option<i32>,
    num_media: Option<String>,
    date_created: Option<String>,
    date_sent: Option<String>,
}

impl Record {
    fn created(&self) -> Option<DateTime<Utc>> {
        let date = self.date_created.as_ref().or(self.date_sent.as_ref())?;
        DateTime::parse_from_rfc2822(date).ok().map(|date| date.to_utc())
    }

    fn is_inbound(&self) -> bool {
        self.direction.as_deref() == Some("inbound")
    }
}

#[async_trait]
impl MessageLog for Twilio {
    fn catches_up(&self) -> bool {
        self.settings.catch_up
    }

    fn own_addresses(&self) -> Vec<Address> {
        [Channel::Sms, Channel::WhatsApp]
            .into_iter()
            .filter_map(|it| self.own_address(it))
            .collect()
    }

    async fn sent_to(&self, to: &Address, since: DateTime<Utc>) -> Result<Vec<Logged>, SendError> {
        // No date filter: it goes by the date sent, which a text that is still queued lacks.
        let query = [("To", to.to_string()), ("PageSize", "50".into())];
        let records = self.list(&query, since - CLOCK_SKEW).await?;
        let logged = |record: Record| Logged {
            from: record.from.as_deref().and_then(form::address),
            created_at: record.created(),
            report: Report {
                provider_id: record.sid,
                progress: status::progress(&record.status.unwrap_or_default(), record.error_code),
            },
            body: record.body.unwrap_or_default(),
        };
        Ok(records.into_iter().filter(|record| !record.is_inbound()).map(logged).collect())
    }

    async fn received(
        &self,
        to: &Address,
        since: DateTime<Utc>,
    ) -> Result<Vec<(Inbound, bool)>, SendError> {
        // The filter counts in whole days, and may leave out the day that it names.
        let day_before = (since - TimeDelta::days(1)).date_naive().to_string();
        let query = [("To", to.to_string()), ("DateSent>", day_before), ("PageSize", "500".into())];
        let text = |record: Record| {
            let from = form::address(record.from.as_deref()?)?;
            let body = record.body.as_deref().unwrap_or_default();
            // The sandbox logs the text that joins it, which was never meant for us.
            if to.id() == SANDBOX_NUMBER && body.to_lowercase().starts_with("join ") {
                return None;
            }
            let inbound = Inbound {
                to: Some(to.clone()),
                sent_at: record.created(),
                keyword: keyword(&from, body),
                ..Inbound::text(&record.sid, from, body)
            };
            Some((inbound, record.num_media.is_some_and(|count| count != "0")))
        };
        let records = self.list(&query, since).await?;
        Ok(records.into_iter().filter(Record::is_inbound).filter_map(text).collect())
    }

    async fn media_of(&self, message_sid: &str) -> Result<Vec<Media>, SendError> {
        #[derive(Deserialize)]
        struct List {
            media_list: Vec<Item>,
        }
        #[derive(Deserialize)]
        struct Item {
            sid: String,
            content_type: String,
        }

        let url = self.account_url(&format!("/Messages/{message_sid}/Media"));
        let list: List = self.call(self.http.get(format!("{url}.json"))).await?;
        let media =
            |Item { sid, content_type }| Media { location: format!("{url}/{sid}"), content_type };
        Ok(list.media_list.into_iter().map(media).collect())
    }
}

impl Twilio {
    /// Every matching record from the second of `since` on, oldest first.
    async fn list(
        &self,
        query: &[(&str, String)],
        since: DateTime<Utc>,
    ) -> Result<Vec<Record>, SendError> {
        let is_recent = |record: &Record| {
            record.created().is_some_and(|created| created.timestamp() >= since.timestamp())
        };
        let mut records = Vec::new();
        let mut request = self.http.get(self.account_url("/Messages.json")).query(query);
        for _ in 0..MAX_PAGES {
            let page: Page = self.call(request).await?;
            records.extend(page.messages);
            // Twilio does not promise newest first, so stop early only where that is seen to hold.
            let (first, last) = (records.first(), records.last());
            let newest_first = first.map(Record::created) >= last.map(Record::created);
            let gone_past = first.map(Record::created) > last.map(Record::created)
                && last.is_some_and(|last| !is_recent(last));
            match page.next_page_uri.filter(|path| path.starts_with('/') && !gone_past) {
                Some(path) => request = self.http.get(self.url("api", &path)),
                None => {
                    records.retain(is_recent);
                    // Dates count whole seconds, so within one only the log's order tells.
                    if newest_first {
                        records.reverse();
                    }
                    records.sort_by_key(Record::created);
                    return Ok(records);
                }
            }
        }
        Err(SendError::new(Failure::Unclear, "Twilio's message log is too long to read."))
    }
}
