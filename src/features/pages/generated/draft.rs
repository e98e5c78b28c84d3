//! A page as a model wrote it. Only a whole one of a sane size becomes content.

use anyhow::Context;

use super::{cut_off, inert};
use crate::{
    engine::tool::{ActionError, ActionResult, bounded},
    features::pages::store::Content,
};

const LONGEST_TITLE: usize = 120;
/// In bytes of HTML, CSS and JavaScript together.
const LARGEST_PAGE: usize = 100_000;

pub struct Draft<'a> {
    pub title: &'a str,
    pub html: &'a str,
    pub css: &'a str,
    pub js: &'a str,
}

impl Draft<'_> {
    /// What may be published. An `untrusted` draft keeps only its words and their outline.
    pub fn check(&self, untrusted: bool) -> ActionResult<Content> {
        let title = bounded("title", self.title, LONGEST_TITLE)?.replace(char::is_control, " ");
        if let Some(flaw) = self.flaw() {
            return Err(ActionError::refused(format!("Not published: {flaw}")));
        }
        if !untrusted {
            let [body, css, js] = [self.html, self.css, self.js].map(str::to_owned);
            return Ok(Content { title, body, css, js, untrusted });
        }
        let body = inert::rebuild(self.html).context("cannot rebuild a page")?.ok_or_else(|| {
            ActionError::refused(
                "Not published: this page draws on outside text, so no script of yours will run. \
                 Write its content out in html.",
            )
        })?;
        Ok(Content { title, body, untrusted, ..Content::default() })
    }

    fn flaw(&self) -> Option<String> {
        if self.html.len() + self.css.len() + self.js.len() > LARGEST_PAGE {
            return Some(format!("it is over {LARGEST_PAGE} bytes. Make a smaller page."));
        }
        if self.html.trim().is_empty() && self.js.trim().is_empty() {
            return Some("it is empty.".into());
        }
        let parts = [
            ("html", cut_off::html(self.html)),
            ("css", cut_off::css(self.css)),
            ("js", cut_off::js(self.js)),
        ];
        let (part, _) = parts.into_iter().find(|(_, is_cut_off)| *is_cut_off)?;
        Some(format!("the {part} is cut off or leaves something open. Send the whole page again."))
    }
}
