//! Which language a person is written to in, and the short replies that they may type in it.

mod admin;
mod choosing;
mod following;
mod short_replies;
mod wordings;

use self::choosing::{Language, LanguageBefore, SetLanguage};
use crate::{
    base::RunKind,
    engine::{
        Abilities, Services, Toolset, people,
        plan::{Additions, section},
        run::Work,
        tool::UndoHandler,
    },
    features::{Feature, settings::CONFIG},
    http::Site,
};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![Toolset::of(&CONFIG).with(SetLanguage)],
            commands: vec![&Language],
            undo: vec![UndoHandler::of::<LanguageBefore>()],
            context: vec![|work, _| Box::pin(async { Ok(for_models(work)) })],
            on_start: vec![|services| Box::pin(fill_in_regions(services))],
            observations: vec![following::LANGUAGE],
            in_english: Some(short_replies::in_english),
            ..Abilities::default()
        },
        site: Site {
            admin: vec![admin::all],
            console: vec![include_str!("console.js")],
            ..Site::default()
        },
    }
}

/// A model follows the text that it answers, so it is told only of a choice, or where there is no text.
fn for_models(work: &Work) -> Additions {
    let locale = work.person.locale();
    let has_no_lead = work.run.kind == RunKind::Scheduled && locale.language() != "en";
    let language = (work.person.language.is_fixed || has_no_lead).then(|| locale.language());
    Additions { basics: section("Write to them in", language), ..Additions::default() }
}

async fn fill_in_regions(services: &Services) -> anyhow::Result<()> {
    let mut conn = services.conn().await?;
    Ok(people::language::fill_in_regions(&mut conn, &services.config).await?)
}
