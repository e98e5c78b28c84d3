//! Fetches attachments from Twilio's hosts and no others. Only its API is shown the credentials.

use std::time::Duration;

use backon::Retryable;
use reqwest::{Client, Response, header::LOCATION, redirect::Policy};
use url::{Host, Url};

use super::client::Twilio;
use crate::channels::media::{Download, Media, MediaError};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 3;
/// The webhook can come a moment before the attachment is there.
const PAUSES_MS: [u64; 3] = [300, 1000, 3000];

impl Twilio {
    pub(super) async fn fetch(&self, media: &Media) -> Result<Download, MediaError> {
        media.check_type()?;
        let url = Url::parse(&media.location).map_err(|_| MediaError::ForeignHost)?;
        if !self.is_api(&url) {
            return Err(MediaError::ForeignHost);
        }
        let download = || async { media.read(self.follow(url.clone()).await?).await };
        let pauses = PAUSES_MS.map(Duration::from_millis).into_iter();
        download.retry(pauses).when(|error| matches!(error, MediaError::Unavailable)).await
    }

    async fn follow(&self, mut url: Url) -> Result<Response, MediaError> {
        let http =
            self.media_http.get_or_init(|| Client::builder().redirect(Policy::none()).build());
        let http = http.as_ref().map_err(|_| MediaError::Unavailable)?;
        for hop in 0..=MAX_REDIRECTS {
            let request = http.get(url.clone()).timeout(TIMEOUT);
            let request = if hop == 0 { self.authorized(request) } else { request };
            let response = request.send().await.map_err(|_| MediaError::Unavailable)?;
            if !response.status().is_redirection() {
                return Ok(response);
            }
            let location = response.headers().get(LOCATION).and_then(|value| value.to_str().ok());
            url = location.and_then(|next| url.join(next).ok()).ok_or(MediaError::Unavailable)?;
            if !self.is_api(&url) && !self.is_storage(&url) {
                return Err(MediaError::ForeignHost);
            }
        }
        Err(MediaError::Unavailable)
    }

    fn is_api(&self, url: &Url) -> bool {
        match &self.settings.base_url {
            Some(base) => url.origin() == base.origin(),
            None => https_host(url).is_some_and(|host| host.ends_with(".twilio.com")),
        }
    }

    fn is_storage(&self, url: &Url) -> bool {
        // A stand-in for Twilio on this machine has its storage here too.
        if self.settings.base_url.as_ref().is_some_and(is_loopback) {
            return is_loopback(url);
        }
        https_host(url).is_some_and(|host| {
            let s3 = host.starts_with("s3") && host.ends_with(".amazonaws.com");
            host.ends_with(".twiliocdn.com") || (s3 && url.path().contains(".twiliocdn.com/"))
        })
    }
}

fn https_host(url: &Url) -> Option<&str> {
    url.domain().filter(|_| url.scheme() == "https" && url.port().is_none())
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    }
}
