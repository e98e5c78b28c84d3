//! Reads the text at an address: a page's article, plain text or a PDF. Size, time and memory are
//! bounded whatever the server sends.

use std::path::Path;

use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};
use url::Url;

use crate::{
    base::{
        FetchError, Fetched, ToWords, WebClient, Words, html, one_line, without_invisible,
        without_nul,
    },
    connectors::charset::{self, OPENING_BYTES, opening},
    connectors::documents::{self, PdfError},
};

const MAX_PAGE_BYTES: usize = 5 << 20;
const MAX_TEXT_BYTES: usize = 200_000;
/// In bytes. A page with less text is little more than its login form.
const LOGIN_PAGE: usize = 600;
/// In bytes. A page with less text may be a shell that its scripts would fill.
const SHELL_PAGE: usize = 200;

/// Parsing takes several times a page's size in memory, so few pages are parsed at once.
static PARSERS: Semaphore = Semaphore::const_new(2);

#[derive(Default)]
pub struct WebPage {
    pub title: String,
    pub text: String,
    /// Whether there is more than `text`, which could not be read.
    pub is_partial: bool,
}

/// Every message is safe to show, and holds nothing that the server wrote.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_words())]
pub enum PageError {
    #[error(transparent)]
    Fetch(FetchError),
    #[error(transparent)]
    Pdf(#[from] PdfError),
    Gone,
    Forbidden,
    NeedsLogin,
    NeedsScripts,
    TooLarge,
    NotText,
    Empty,
}

impl ToWords for PageError {
    fn to_words(&self) -> Words {
        match self {
            Self::Fetch(why) => why.to_words(),
            Self::Pdf(why) => why.to_words(),
            Self::Gone => phrase!(link_target_gone),
            Self::Forbidden => phrase!(link_target_forbidden),
            Self::NeedsLogin => phrase!(link_target_needs_login),
            Self::NeedsScripts => phrase!(link_target_needs_scripts),
            Self::TooLarge => phrase!(link_target_too_large),
            Self::NotText => phrase!(link_target_not_text),
            Self::Empty => phrase!(link_target_empty),
        }
    }
}

impl From<FetchError> for PageError {
    fn from(error: FetchError) -> Self {
        match error {
            FetchError::Status(404 | 410) => Self::Gone,
            FetchError::Status(401 | 402) => Self::NeedsLogin,
            FetchError::Status(403) => Self::Forbidden,
            FetchError::TooLarge => Self::TooLarge,
            other => Self::Fetch(other),
        }
    }
}

/// `executable` is the `textaide` binary, which reads PDFs.
pub async fn read_page(
    client: &WebClient,
    executable: &Path,
    url: Url,
) -> Result<WebPage, PageError> {
    let reading = async {
        let fetched = client.get(url, MAX_PAGE_BYTES).await?;
        if documents::is_pdf(&fetched.body) && !is_html(&fetched) {
            let pdf = documents::pdf_text(executable, &fetched.body).await?;
            return Ok(WebPage {
                text: pdf.text,
                is_partial: pdf.is_partial,
                title: String::new(),
            });
        }
        let turn = PARSERS.acquire().await;
        let parsing = spawn_blocking(move || {
            let _turn = turn;
            parse(fetched)
        });
        parsing.await.or(Err(FetchError::Damaged))?
    };
    let read = timeout(WebClient::TIME_LIMIT, reading).await;
    let page: WebPage = read.or(Err(FetchError::TimedOut))??;
    let clean = |text: &str| without_invisible(&without_nul(text));
    Ok(WebPage { title: one_line(&clean(&page.title)), text: clean(&page.text), ..page })
}

fn is_html(Fetched { content_type, body, .. }: &Fetched) -> bool {
    let (kind, opening) = (content_type.to_ascii_lowercase(), opening(body));
    let looks_so = opening.contains("<html") || opening.contains("<!doctype html");
    !opening.starts_with("%pdf-")
        && (kind.contains("html") || (looks_so && !kind.contains("plain")))
}

fn parse(fetched: Fetched) -> Result<WebPage, PageError> {
    let is_html = is_html(&fetched);
    let Fetched { url, content_type, body } = fetched;
    let source = decode(&content_type.to_ascii_lowercase(), body).ok_or(PageError::NotText)?;
    let html::Article { title, text, has_scripts, asks_for_password } = match is_html {
        true => html::article(&source, &url, MAX_TEXT_BYTES),
        false => {
            let text = source[..source.floor_char_boundary(MAX_TEXT_BYTES)].into();
            html::Article { text, ..Default::default() }
        }
    };
    let is_blank = text.trim().is_empty();
    let may_be_shell = has_scripts && text.len() < SHELL_PAGE;
    let says = |word| text.to_lowercase().contains(word);
    if asks_for_password && html::without_addresses(&text, 0).len() < LOGIN_PAGE {
        Err(PageError::NeedsLogin)
    } else if may_be_shell && (is_blank || says("javascript") || says("loading")) {
        Err(PageError::NeedsScripts)
    } else if is_blank {
        Err(PageError::Empty)
    } else {
        // A cut may fall a few bytes short of the limit, before a character or a space.
        Ok(WebPage { title, is_partial: may_be_shell || text.len() + 4 >= MAX_TEXT_BYTES, text })
    }
}

/// `None` for a file that is not text, whatever the server calls it.
fn decode(content_type: &str, body: Vec<u8>) -> Option<String> {
    let (text, ..) = charset::declared(content_type, &body).decode(&body);
    let is_media =
        ["image/", "audio/", "video/", "font/"].iter().any(|it| content_type.starts_with(it));
    let is_binary = |c: &char| c.is_control() && !c.is_whitespace();
    let controls = text.chars().take(OPENING_BYTES).filter(is_binary).count();
    (!is_media && controls * 50 <= text.len().min(OPENING_BYTES)).then(|| text.into_owned())
}
