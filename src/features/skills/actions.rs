//! Saves and deletes a person's own skills. A replaced or deleted one is kept, for undo.

use serde::{Deserialize, Serialize};

use super::store::{self, OwnSkill, SkillId};
use crate::{
    base::{Text, one_line},
    engine::{
        library,
        tool::{ActionError, ActionResult, Reversal, Scope, Undone, bounded},
    },
};

/// Each one's description is in every prompt of its owner's.
const MOST_SKILLS: usize = 20;
const MOST_TRIGGERS: usize = 10;
/// These three in characters.
const LONGEST_DESCRIPTION: usize = 300;
const LONGEST_TRIGGER: usize = 80;
const LONGEST_INSTRUCTIONS: usize = 8000;

/// The name that a skill would be saved under, if there is room for it.
pub async fn name(scope: &mut Scope<'_>, typed: &str) -> ActionResult<String> {
    let name = library::slug(typed).ok_or_else(|| ActionError::refused(phrase!(skill_bad_name)))?;
    let own = store::of_person(scope.conn, scope.person.id).await?;
    if own.iter().filter(|skill| skill.name != name).count() >= MOST_SKILLS {
        return Err(ActionError::refused(phrase!(skill_too_many, limit = MOST_SKILLS)));
    }
    Ok(name)
}

pub fn description(typed: &str) -> ActionResult<String> {
    bounded(phrase!(skill_field_description), &one_line(typed), LONGEST_DESCRIPTION)
}

/// Phrases with commas or line breaks between them.
pub fn triggers(typed: &str) -> ActionResult<Vec<String>> {
    let phrases = typed.split([',', '\n', '\u{3001}', '\u{ff0c}', '\u{60c}']);
    let phrases = phrases.filter(|phrase| phrase.contains(char::is_alphanumeric));
    let triggers: Vec<_> = phrases
        .map(|phrase| bounded(phrase!(skill_field_trigger), phrase, LONGEST_TRIGGER))
        .collect::<ActionResult<_>>()?;
    match triggers.len() {
        0..=MOST_TRIGGERS => Ok(triggers),
        _ => Err(ActionError::refused(phrase!(skill_too_many_triggers, limit = MOST_TRIGGERS))),
    }
}

pub struct NewSkill<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub triggers: &'a [String],
    pub instructions: &'a str,
}

/// Saves a skill, as the next version of any that has its name.
pub async fn save(scope: &mut Scope<'_>, new: NewSkill<'_>) -> ActionResult<Text> {
    let name = name(scope, new.name).await?;
    let own = store::of_person(scope.conn, scope.person.id).await?;
    let replaced = own.iter().find(|skill| skill.name == name);
    let skill = OwnSkill {
        id: SkillId(0),
        description: description(new.description)?,
        triggers: new.triggers.to_vec(),
        instructions: bounded(
            phrase!(skill_field_instructions),
            new.instructions,
            LONGEST_INSTRUCTIONS,
        )?,
        version: replaced.map_or(1, |old| old.version + 1),
        name,
    };
    let deleted = replaced.map(|old| old.id);
    if let Some(id) = deleted {
        store::delete(scope.conn, id).await?;
    }
    let added = Some(store::insert(scope.conn, scope.person.id, &skill, scope.now).await?);
    let receipt = phrase!(skill_saved, name = skill.name, version = skill.version);
    Ok(scope.record(Text::trusted(receipt), SkillsChanged { added, deleted }).await?)
}

pub async fn delete(scope: &mut Scope<'_>, id: SkillId) -> ActionResult<Text> {
    let own = store::of_person(scope.conn, scope.person.id).await?;
    let skill = own.iter().find(|skill| skill.id == id);
    let skill = skill.ok_or_else(|| ActionError::refused(phrase!(skill_unknown)))?;
    store::delete(scope.conn, id).await?;
    let receipt = Text::trusted(phrase!(skill_deleted, name = skill.name));
    Ok(scope.record(receipt, SkillsChanged { added: None, deleted: Some(id) }).await?)
}

#[derive(Serialize, Deserialize)]
pub struct SkillsChanged {
    added: Option<SkillId>,
    deleted: Option<SkillId>,
}

impl Reversal for SkillsChanged {
    fn tag() -> &'static str {
        "skills"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        if let Some(id) = self.added {
            store::delete(scope.conn, id).await?;
        }
        match self.deleted {
            Some(id) if !store::restore(scope.conn, id).await? => {
                Err(ActionError::refused(phrase!(skill_newer)))
            }
            _ => Ok(Undone::AsBefore),
        }
    }
}
