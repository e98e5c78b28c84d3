//! What a web page is about: its main text, without menus and sidebars.

use url::Url;

use super::{
    text::Page,
    tokens::{Tag, Token, tokens},
};

/// In bytes. Less than this is a teaser or a banner, and not the article.
const SHORTEST_ARTICLE: usize = 200;
/// An `<article>` on a page with no `<main>` is often one item of news, unless it is this long.
const SHORTEST_LONE_ARTICLE: usize = 2_000;
/// A footer is kept, since opening hours and phone numbers often stand only there.
const LONGEST_FOOTER: usize = 1_500;
const LONGEST_TITLE: usize = 300;
/// Each costs as much as the page's own address is long, so later ones are left as they are.
const MOST_RESOLVED_LINKS: usize = 3_000;

#[derive(Default)]
pub struct Article {
    pub title: String,
    /// Its links are whole addresses, each in brackets behind its label.
    pub text: String,
    pub has_scripts: bool,
    pub asks_for_password: bool,
}

/// Follows one element to its end. It counts only elements of the same name, so it needs no stack.
#[derive(Default)]
struct Region {
    element: String,
    depth: usize,
}

impl Region {
    /// Whether `token` belongs to the region, which begins at any tag that `begins` accepts.
    fn holds(&mut self, token: &Token, begins: fn(&Tag) -> bool) -> bool {
        let was_inside = self.depth > 0;
        match token {
            Token::Start(tag) if tag.self_closing => {}
            Token::Start(tag) if was_inside => self.depth += usize::from(tag.name == self.element),
            Token::Start(tag) if begins(tag) => (self.element, self.depth) = (tag.name.clone(), 1),
            Token::End(name) if was_inside && *name == self.element => self.depth -= 1,
            _ => {}
        }
        was_inside || self.depth > 0
    }
}

fn is_main(tag: &Tag) -> bool {
    tag.name == "main" || tag.attribute("role") == Some("main")
}

fn is_clutter(tag: &Tag) -> bool {
    match tag.name.as_str() {
        "nav" | "aside" | "dialog" | "select" | "svg" | "template" => true,
        "div" | "section" | "span" | "ul" => {
            tag.attribute("hidden").is_some()
                || matches!(tag.attribute("role"), Some("navigation" | "dialog" | "complementary"))
        }
        _ => false,
    }
}

/// The article in `html`, which came from `address`, in at most `max_bytes` and a short footer.
pub fn article(html: &str, address: &Url, max_bytes: usize) -> Article {
    let mut article = Article::default();
    let [mut main, mut body, mut footer]: [Page; 3] = Default::default();
    let [mut in_main, mut in_clutter, mut in_footer, mut in_title]: [Region; 4] =
        Default::default();
    let mut has_main = false;
    for token in with_whole_links(html, address) {
        if let Token::Start(tag) = &token {
            article.has_scripts |= tag.name == "script";
        }
        if in_clutter.holds(&token, is_clutter) {
            continue;
        }
        if let Token::Start(tag) = &token {
            let is_password = |kind: &str| kind.eq_ignore_ascii_case("password");
            article.asks_for_password |= tag.attribute("type").is_some_and(is_password);
            has_main |= is_main(tag);
        }
        let is_title = in_title.holds(&token, |tag| tag.name == "title");
        if let Token::Text(text) = &token
            && is_title
            && article.title.is_empty()
        {
            article.title = text[..text.floor_char_boundary(LONGEST_TITLE)].trim().into();
        }
        let write = |page: &mut Page, limit| {
            if page.len() < limit {
                page.take(&token);
            }
        };
        if in_footer.holds(&token, |tag| tag.name == "footer") {
            write(&mut footer, LONGEST_FOOTER);
            continue;
        }
        write(&mut body, max_bytes);
        if in_main.holds(&token, |tag| is_main(tag) || tag.name == "article") {
            write(&mut main, max_bytes);
        }
    }
    let shortest = if has_main { SHORTEST_ARTICLE } else { SHORTEST_LONE_ARTICLE };
    let chosen = if main.len() >= shortest.max(body.len() / 2) { main } else { body };
    article.text = match Some(chosen).filter(|page| page.len() >= SHORTEST_ARTICLE) {
        Some(page) => page.finish(max_bytes) + "\n\n" + &footer.finish(LONGEST_FOOTER),
        None => with_everything(html, address, max_bytes),
    };
    article.text.truncate(article.text.trim_end().len());
    article
}

/// For a page so short that its menu may be the point, or one with a menu that is never closed.
fn with_everything(html: &str, address: &Url, max_bytes: usize) -> String {
    let mut page = Page::default();
    for token in with_whole_links(html, address) {
        page.take(&token);
        if page.len() >= max_bytes {
            break;
        }
    }
    page.finish(max_bytes)
}

/// A link to a place on the same page stays as it is, and so is left out of the text.
fn with_whole_links(html: &str, page: &Url) -> impl Iterator<Item = Token> {
    let mut resolved = 0;
    tokens(html).map(move |mut token| {
        if let Token::Start(tag) = &mut token
            && tag.name == "a"
            && resolved < MOST_RESOLVED_LINKS
            && let Some(href) = tag.attribute_mut("href").filter(|href| !href.starts_with('#'))
        {
            resolved += 1;
            *href = page.join(href).map(String::from).unwrap_or_default();
        }
        token
    })
}
