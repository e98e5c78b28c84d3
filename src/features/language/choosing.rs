//! `/language` and `set_user_language`, by which a person fixes their language or frees it again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::wordings::{self, Wording, keys};
use crate::{
    base::{Address, Effect, LanguageSetting, Locale, Person, Text, Words, phrases::languages},
    engine::{
        command::{About, Command},
        people,
        reply::Reply,
        run::Work,
        tool::{
            ActionError, ActionResult, Call, Fate, Outcome, Proposal, Reversal, Scope, Tool, Undone,
        },
    },
};

pub struct Language;

impl Command for Language {
    fn about(&self) -> About {
        About {
            name: "language",
            aliases: &[],
            arguments: phrase!(language_arguments),
            summary: phrase!(language_summary),
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, typed: &str) -> ActionResult<Reply> {
        match typed {
            "" => Ok(Text::trusted(Words::join([describe(scope.person), on_offer()], " ")).into()),
            _ => choose(scope, &work.run.address, read(typed)?).await.map(Reply::from),
        }
    }
}

pub struct SetLanguage;

#[derive(Deserialize, JsonSchema)]
pub struct LanguageArgs {
    /// A tag such as es or en-GB, or "auto" to follow what they write.
    language: String,
}

impl Tool for SetLanguage {
    const NAME: &str = "set_user_language";
    const DESCRIPTION: &str = "Fix the language that the person is written to in.";
    type Args = LanguageArgs;

    async fn propose(&self, _: &Call<'_>, args: &LanguageArgs) -> ActionResult<Proposal> {
        let summary = match read(&args.language)? {
            Some(locale) => phrase!(language_ask_fix, language = name_with_tag(&locale)),
            None => phrase!(language_ask_auto),
        };
        Ok(Proposal::new(Effect::Steer, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: LanguageArgs) -> ActionResult<Outcome> {
        let choice = read(&args.language)?;
        let work = call.work;
        let receipt = choose(&mut call.scope().await?, &work.run.address, choice).await?;
        Ok(Outcome::receipt(receipt).about("language", Fate::Changed))
    }
}

/// Reads a tag or a language's name, or "auto" as `None`.
pub fn read(typed: &str) -> ActionResult<Option<Locale>> {
    let wanted = keys(typed);
    let is_typed = |it: &Wording| matches!(it.list, "language" | "auto") && keys(it.text) == wanted;
    let tag = match wordings::all().find(is_typed) {
        Some(word) if word.list == "auto" => return Ok(None),
        Some(name) => name.language,
        None => typed,
    };
    let unknown =
        || ActionError::refused(Words::join([phrase!(language_unknown), on_offer()], " "));
    LanguageSetting::spoken(tag).map(Some).ok_or_else(unknown)
}

/// `address` is where they last wrote from.
pub async fn choose(
    scope: &mut Scope<'_>,
    address: &Address,
    choice: Option<Locale>,
) -> ActionResult<Text> {
    let before = scope.person.language.clone();
    let setting = &mut scope.person.language;
    setting.is_fixed = choice.is_some();
    let code = choice.as_ref().map(Locale::language);
    people::language::move_to(setting, code, &scope.services.config, address);
    if let Some(region) = choice.as_ref().and_then(Locale::region) {
        setting.region = Some(region.to_owned());
    }
    people::language::set(scope.conn, scope.person).await?;
    let receipt = Text::trusted(describe(scope.person));
    Ok(scope.record(receipt, LanguageBefore(before)).await?)
}

fn describe(person: &Person) -> Words {
    let language = name_with_tag(&person.locale());
    match person.language.is_fixed {
        true => phrase!(language_fixed, language),
        false => phrase!(language_follows, language),
    }
}

fn on_offer() -> Words {
    phrase!(language_on_offer, languages = Words::list(languages().map(own_name)))
}

fn name_with_tag(locale: &Locale) -> String {
    format!("{} ({locale})", own_name(locale.language()))
}

/// What a language calls itself, which its speakers can read whatever the rest is in.
pub fn own_name(language: &str) -> String {
    let name = wordings::all().find(|it| it.language == language && it.list == "language");
    name.map_or(language, |it| it.text).to_owned()
}

#[derive(Serialize, Deserialize)]
pub struct LanguageBefore(LanguageSetting);

impl Reversal for LanguageBefore {
    fn tag() -> &'static str {
        "language"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        scope.person.language = self.0;
        people::language::set(scope.conn, scope.person).await?;
        Ok(Undone::Now(Text::trusted(describe(scope.person))))
    }
}
