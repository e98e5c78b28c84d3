//! What is shown in place of a page.

use askama::Template;

use crate::http::page::Document;

#[derive(Template, Clone, Copy)]
#[template(path = "features/pages/message.html")]
pub enum Message {
    /// The same words for a link that expired, was revoked or never was.
    #[template(block = "closed")]
    Closed,
    #[template(block = "failed")]
    Failed,
}

impl Message {
    pub fn document(self) -> askama::Result<Document> {
        let title = match self {
            Self::Closed => "This link has expired",
            Self::Failed => "Something went wrong",
        };
        Document::new(title, &self)
    }
}
