//! `/edit` and `/pages` text the links to pages, and revoke them.

use super::{
    actions, links,
    store::{self, ANSWER, Listed, is_live},
};
use crate::{
    base::Text,
    engine::{
        command::{About, Command, first_word},
        reply::Reply,
        run::Work,
        tool::{ActionError, ActionResult, Scope, quote},
    },
    http::page::AnyLivePage,
};

const SHOWN: usize = 5;
/// Of the long answers, when none is searched for. More would crowd out the rest.
const ANSWERS_SHOWN: usize = 3;

pub struct Edit;

impl Command for Edit {
    fn about(&self) -> About {
        About {
            name: "edit",
            aliases: &[],
            arguments: "[lists|memory|agenda]".into(),
            summary: phrase!(about_edit),
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, name: &str) -> ActionResult<Reply> {
        let first = work.services.site().live_pages.first().copied();
        let page = if name.is_empty() { first } else { live_page(work, name) };
        let page = page.ok_or_else(|| ActionError::refused(phrase!(pages_no_editor)))?;
        Ok(links::to_live_page(scope, page, &work.run.address).await?.into())
    }
}

pub struct Pages;

impl Command for Pages {
    fn about(&self) -> About {
        About {
            name: "pages",
            aliases: &["page"],
            arguments: phrase!(pages_arguments),
            summary: phrase!(about_pages),
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, words: &str) -> ActionResult<Reply> {
        let (first, rest) = first_word(words);
        if first.eq_ignore_ascii_case("revoke") {
            return revoke(work, scope, rest).await.map(Reply::from);
        }
        let mut lines = Vec::new();
        let site = work.services.site();
        let live = if words.is_empty() {
            site.live_pages.clone()
        } else {
            Vec::from_iter(live_page(work, words))
        };
        for page in live {
            lines.push(links::to_live_page(scope, page, &work.run.address).await?);
        }
        let found = store::titled(scope.conn, scope.person.id, words).await?;
        let (answers, made): (Vec<_>, Vec<_>) =
            found.iter().filter(|page| !is_live(&page.kind)).partition(|page| page.kind == ANSWER);
        let most_answers = if words.is_empty() { ANSWERS_SHOWN } else { SHOWN };
        for page in made.iter().take(SHOWN).chain(answers.iter().take(most_answers)) {
            lines.push(stored_link(work, scope, page).await?);
        }
        if made.len() > SHOWN || answers.len() > most_answers {
            lines.push(Text::trusted(phrase!(pages_more)));
        }
        if lines.is_empty() { Err(no_match()) } else { Ok(Text::join(lines, "\n").into()) }
    }
}

/// By one of its names, or by the title that the person was shown.
fn live_page(work: &Work, name: &str) -> Option<&'static dyn AnyLivePage> {
    let (site, locale, lower) = (work.services.site(), work.person.locale(), name.to_lowercase());
    site.live_page(name).or_else(|| {
        let mut all = site.live_pages.iter().copied();
        all.find(|page| page.title().in_locale(&locale).to_lowercase() == lower)
    })
}

async fn revoke(work: &Work, scope: &mut Scope<'_>, words: &str) -> ActionResult<Text> {
    let words = if words.eq_ignore_ascii_case("all") { "" } else { words };
    let mut found = store::titled(scope.conn, scope.person.id, words).await?;
    // A live page is stored under its English title.
    if let Some(kind) = live_page(work, words).map(|page| page.names()[0]) {
        let all = store::titled(scope.conn, scope.person.id, "").await?;
        found.extend(all.into_iter().filter(|page| page.kind == kind));
    }
    if found.is_empty() && !words.is_empty() {
        return Err(no_match());
    }
    let ids: Vec<_> = found.iter().map(|page| page.id).collect();
    let receipt = actions::revoke(scope, &ids).await?;
    Ok(Text::join([receipt, Text::trusted(phrase!(pages_ask_for_new))], " "))
}

async fn stored_link(work: &Work, scope: &mut Scope<'_>, page: &Listed) -> ActionResult<Text> {
    let link = work.services.link(&links::issue(scope, page.id, &page.kind).await?);
    Ok(Text::marked(format!("{}: {link}", quote(&page.title)), page.untrusted))
}

fn no_match() -> ActionError {
    ActionError::refused(phrase!(pages_no_match))
}
