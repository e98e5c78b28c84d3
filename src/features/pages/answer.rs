//! An answer that is too long for a text, as a page to read. It runs no script and loads nothing,
//! and an untrusted one has no links.

use askama::Template;
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use unicode_segmentation::UnicodeSegmentation;

use super::store::{Content, Page};
use crate::{
    base::{Text, clip, without_invisible},
    channels,
    http::page::Document,
};

/// These two in characters.
const LONGEST_OPENING: usize = 240;
const LONGEST_TITLE: usize = 70;
const SAFE_LINKS: [&str; 3] = ["https://", "http://", "mailto:"];

#[derive(Template)]
#[template(path = "features/pages/answer.html")]
struct View<'a> {
    page: &'a Page,
    html: String,
}

/// The page for `answer`, named after the `request` that it answers.
pub fn content(request: &str, answer: Text) -> Content {
    let asked = request.lines().map(str::trim).find(|line| !line.is_empty());
    let title = whole_words(asked.unwrap_or("Your answer"), LONGEST_TITLE);
    Content { title, body: answer.body, untrusted: answer.untrusted, ..Content::default() }
}

/// The first sentences, which are texted with the link.
pub fn opening(answer: &str) -> String {
    let mut length = 0;
    // Finding where a sentence ends can mean looking far ahead.
    let start = clip(answer, 4 * LONGEST_OPENING);
    let fitting = start.split_sentence_bounds().take_while(|sentence| {
        length += sentence.chars().count();
        length <= LONGEST_OPENING
    });
    let sentences: String = fitting.collect();
    // A heading or the number of a list item means nothing without what follows it.
    let dangles = |line: &&str| line.starts_with('#') || !line.contains(char::is_alphabetic);
    let mut lines: Vec<_> = sentences.lines().collect();
    while lines.pop_if(|line| dangles(line)).is_some() {}
    match lines.join("\n").trim() {
        "" => whole_words(answer, LONGEST_OPENING),
        opening => opening.to_owned(),
    }
}

/// Cuts at a space where there is one, so that no link is left in half.
fn whole_words(text: &str, limit: usize) -> String {
    let clipped = clip(text, limit);
    match clipped.rsplit_once(char::is_whitespace) {
        Some((words, _)) if clipped != text => format!("{words}..."),
        _ => clipped,
    }
}

pub fn show(page: &Page) -> askama::Result<Document> {
    let markdown = without_invisible(&channels::with_quotes_escaped(&page.body));
    Document::new(&page.title, &View { page, html: html(&markdown, page.untrusted) })
}

fn html(markdown: &str, untrusted: bool) -> String {
    let is_safe = |url: &str| !untrusted && SAFE_LINKS.iter().any(|start| url.starts_with(start));
    let mut events = Vec::new();
    // For each open link or image, the address to spell out if it is not to be followed.
    let mut addresses = Vec::new();
    let options = channels::markdown_options(markdown);
    for (event, at) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            // As in a text, `2*3*4` is a sum.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if markdown[..at.start].ends_with(char::is_alphanumeric) =>
            {
                events.push(Event::Text("*".into()));
            }
            Event::Start(Tag::Link { ref dest_url, .. }) if is_safe(dest_url) => {
                addresses.push(None);
                events.push(event);
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                addresses.push(Some(dest_url));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => match addresses.pop().flatten() {
                Some(url) if events.last() == Some(&Event::Text(url.clone())) => {}
                Some(url) => events.push(Event::Text(format!(" ({url})").into())),
                None => events.push(event),
            },
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            Event::Start(Tag::HtmlBlock) => events.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => events.push(Event::End(TagEnd::Paragraph)),
            // The page has its own main heading.
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => {
                events.push(Event::Html("<h2>".into()));
            }
            Event::End(TagEnd::Heading(HeadingLevel::H1)) => {
                events.push(Event::Html("</h2>".into()))
            }
            Event::Start(Tag::Table(_)) => {
                events.extend([Event::Html(r#"<div class="scroll">"#.into()), event]);
            }
            Event::End(TagEnd::Table) => events.extend([event, Event::Html("</div>".into())]),
            // Answers are written as texts, where a new line is meant as one.
            Event::SoftBreak => events.push(Event::HardBreak),
            _ => events.push(event),
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}
