//! WebDAV requests. The password goes only to the site that the person named, and never over a
//! weaker connection than they named.

use reqwest::{
    Method, StatusCode,
    header::{CONTENT_TYPE, ETAG, HeaderName, LOCATION},
};
use roxmltree::Node;
use secrecy::{ExposeSecret, SecretString};
use url::{Host, Url};

use crate::accounts::{AccountError, hosts::HostGuard, transport::Intent};

const MAX_REDIRECTS: usize = 5;

pub struct Dav {
    pub guard: HostGuard,
    /// The address that the person gave.
    pub start: Url,
    pub username: String,
    pub password: SecretString,
}

pub struct Reply {
    /// Where it came from, after redirects.
    pub url: Url,
    pub etag: Option<String>,
    pub body: String,
}

impl Dav {
    pub async fn send(
        &self,
        method: Method,
        url: &Url,
        headers: &[(HeaderName, &str)],
        body: &str,
    ) -> Result<Reply, AccountError> {
        let changes = method == Method::PUT || method == Method::DELETE;
        let intent = if changes { Intent::Change } else { Intent::Read };
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            if !same_site(&self.start, &url) {
                return Err(AccountError::refused("the calendar server points to another site"));
            }
            let mut request = self.guard.request(method.clone(), url.clone())?;
            for (name, value) in headers {
                request = request.header(name, *value);
            }
            let response = request
                .basic_auth(&self.username, Some(self.password.expose_secret()))
                .body(body.to_owned())
                .send()
                .await
                .map_err(|error| intent.failed(&error))?;

            let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
            let (status, etag) = (response.status(), header(ETAG));
            if status.is_success() {
                let body = String::from_utf8_lossy(&intent.body(response).await?).into_owned();
                return Ok(Reply { url, etag, body });
            }
            match header(LOCATION).and_then(|next| url.join(&next).ok()) {
                Some(next) if status.is_redirection() => url = next,
                // WebDAV's 409 is not a taken id but a missing calendar or a clashing UID.
                _ if status == StatusCode::CONFLICT => return Err(AccountError::Conflict),
                _ => return Err(intent.rejected(status)),
            }
        }
        Err(AccountError::refused("the calendar server redirects in a circle"))
    }

    /// A `PROPFIND` or `REPORT`, with `read` turning each resource of the answer into a value.
    pub async fn query<T>(
        &self,
        (method, depth): (&str, &str),
        url: &Url,
        xml: &str,
        read: fn(Resource<'_, '_>) -> Option<T>,
    ) -> Result<Vec<T>, AccountError> {
        let method = method.parse().map_err(|_| not_caldav())?;
        let headers = [
            (CONTENT_TYPE, "application/xml; charset=utf-8"),
            (HeaderName::from_static("depth"), depth),
        ];
        let reply = self.send(method, url, &headers, xml).await?;
        // Servers pass on control characters from events, although XML cannot hold them.
        let text = reply.body.replace(|c: char| c < ' ' && !matches!(c, '\t' | '\n' | '\r'), "");
        let document = roxmltree::Document::parse(&text).map_err(|_| not_caldav())?;
        let root = document.root_element();
        if !is(&root, "multistatus") {
            return Err(not_caldav());
        }
        let resources = root.children().filter(|node| is(node, "response"));
        Ok(resources.filter_map(|node| read(Resource { node, base: &reply.url })).collect())
    }
}

pub fn not_caldav() -> AccountError {
    AccountError::refused("no CalDAV server answers at that address")
}

/// One `response` element. Servers vary their prefixes, so elements are known by local name.
pub struct Resource<'a, 'xml> {
    node: Node<'a, 'xml>,
    base: &'a Url,
}

impl<'a, 'xml> Resource<'a, 'xml> {
    pub fn url(&self) -> Option<Url> {
        self.base.join(self.node.children().find(|node| is(node, "href"))?.text()?.trim()).ok()
    }

    /// A property that has content. One that the server lacks comes back as an empty element.
    pub fn property(&self, name: &str) -> Option<Node<'a, 'xml>> {
        self.node.descendants().find(|node| is(node, name) && node.has_children())
    }

    pub fn text(&self, property: &str) -> Option<String> {
        Some(self.property(property)?.children().filter_map(|node| node.text()).collect())
    }

    pub fn links(&self, property: &str) -> Vec<Url> {
        let inside = self.property(property).into_iter().flat_map(|node| node.descendants());
        let links = inside.filter(|node| is(node, "href"));
        links.filter_map(|link| self.base.join(link.text()?.trim()).ok()).collect()
    }

    /// Whether the property holds one of these elements. `None` if the server lacks the property.
    pub fn holds(&self, property: &str, names: &[&str]) -> Option<bool> {
        let mut inside = self.property(property)?.descendants();
        Some(inside.any(|node| names.iter().any(|name| is(&node, name))))
    }
}

fn is(node: &Node<'_, '_>, name: &str) -> bool {
    node.is_element() && node.tag_name().name() == name
}

/// The same host, or a sibling of it: iCloud moves from `caldav.` to `p12-caldav.icloud.com`.
fn same_site(start: &Url, url: &Url) -> bool {
    let related = match (start.host(), url.host()) {
        (Some(Host::Domain(start)), Some(Host::Domain(host))) => {
            let parent = start.split_once('.').map(|(_, parent)| parent);
            let site = parent.filter(|parent| parent.contains('.')).unwrap_or(start);
            host == site || host.ends_with(&format!(".{site}"))
        }
        (start, host) => start == host,
    };
    related && (url.scheme() == "https" || url.scheme() == start.scheme())
}
