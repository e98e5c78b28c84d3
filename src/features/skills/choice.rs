//! Which skills a request may use, and which one it calls for. Only the one that is used has its
//! instructions sent to a model.

use unicode_normalization::UnicodeNormalization;

use super::{
    files::Skill,
    store::{self, OwnSkill, SkillsOf},
};
use crate::{
    base::{clip, is_unspaced_script, words},
    db::Conn,
    engine::{
        library,
        plan::{Additions, Choices, section},
        run::Work,
    },
};

/// A request of `skill:NAME` runs that skill. It is what a reminder stores.
pub const BY_NAME: &str = "skill:";
/// Any others can still be called by name or by a trigger.
const MOST_LISTED: usize = 50;
/// In characters.
const LONGEST_DESCRIPTION: usize = 300;

/// The person's own skills, then those of the operator's that they have not replaced.
pub async fn available(conn: &mut Conn, work: &Work) -> sqlx::Result<Vec<Skill>> {
    Ok(with_shared(&store::of_person(conn, work.run.person).await?, work))
}

fn with_shared(own: &[OwnSkill], work: &Work) -> Vec<Skill> {
    let mut all: Vec<_> = own.iter().map(Skill::from).collect();
    for shared in &Skill::shared(&work.services).loaded {
        if all.iter().all(|own| own.name != shared.name) {
            all.push(shared.clone());
        }
    }
    all
}

pub async fn context(work: &Work, request: &str) -> anyhow::Result<Additions> {
    let all = with_shared(&work.services.batches.submit(SkillsOf(work.run.person)).await?, work);
    let line = |it: &Skill| format!("{}: {}", it.name, clip(&it.description, LONGEST_DESCRIPTION));
    let title = "Skills (a scheduled prompt of skill:NAME runs one)";
    let called_for = called_for(&all, request);
    let missing = named_by(request).filter(|_| called_for.is_none());
    Ok(Additions {
        conversation: section(title, all.iter().take(MOST_LISTED).map(line)),
        choices: (!all.is_empty()).then(|| Choices {
            field: "skill",
            description: "A skill that fits, or empty",
            instructions: all.iter().map(|it| (it.name.clone(), instructions(it))).collect(),
        }),
        instructions: called_for.map(instructions),
        refusal: missing.map(|name| phrase!(skill_missing, name)),
        ..Additions::default()
    })
}

fn instructions(Skill { name, instructions, .. }: &Skill) -> String {
    section(
        &format!("The skill {name}, to follow unless the text puts it off till later"),
        [instructions],
    )
}

/// The NAME of a request that begins `skill:NAME`.
pub fn named_by(request: &str) -> Option<String> {
    let (opening, rest) = request.split_at_checked(BY_NAME.len())?;
    library::slug(rest.split_whitespace().next().filter(|_| opening.eq_ignore_ascii_case(BY_NAME))?)
}

/// The skill that `request` names, or else the one with the longest trigger in it.
pub fn called_for<'a>(skills: &'a [Skill], request: &str) -> Option<&'a Skill> {
    if let Some(name) = named_by(request) {
        return skills.iter().find(|skill| skill.name == name);
    }
    let request = spaced(request);
    let is_said = |phrase: &String| match spaced(phrase) {
        phrase if phrase.trim().is_empty() => false,
        phrase if phrase.contains(is_unspaced_script) => request.contains(phrase.trim()),
        phrase => request.contains(&phrase),
    };
    let matches = skills.iter().flat_map(|skill| {
        let by_name = [format!("{} skill", skill.name), format!("skill {}", skill.name)];
        let said = skill.triggers.iter().cloned().chain(by_name).filter(is_said);
        said.map(move |phrase| (phrase.len(), skill))
    });
    matches.max_by_key(|(length, _)| *length).map(|(_, skill)| skill)
}

/// Composed first, since a file may store "é" as two characters where a phone sends one.
fn spaced(text: &str) -> String {
    format!(" {} ", words(&text.nfc().collect::<String>()).join(" "))
}
