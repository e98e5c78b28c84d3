//! What every model is told of the person and the conversation. Its size is bounded however long
//! their history is, and it shows untrusted text only as a stub.

use serde::{Deserialize, Serialize};

use super::{
    situation::{self, Asker},
    summary,
};
use crate::{
    base::clip,
    engine::{
        conversation::{self, Background, Reading, Span, history},
        run::Work,
    },
    features::{
        memory::{self, Fact, Matching, Newest},
        reminders,
        skills::{self, Skill},
    },
};

const MATCHING_FACTS: i64 = 5;
const FACTS: usize = 10;
const LISTED_REMINDERS: usize = 20;
/// These two in characters.
const HISTORY: usize = 5000;
const LONGEST_LINE: usize = 300;
const WAITING: &str =
    "Waiting for approval, and not done until they text OK with its code (a plain yes will not do)";

#[derive(Serialize, Deserialize)]
pub struct Briefing {
    /// The time, and who the person is.
    basics: String,
    conversation: String,
    /// The ids of what the last reply showed, which only a specialist can use.
    #[serde(default)]
    last_shown: String,
    /// The instructions of the skill in use.
    skill: Option<String>,
    pub request: String,
    /// The skills that the classifier may pick from.
    #[serde(skip)]
    pub skills: Vec<Skill>,
    /// The specialist whose question the request seems to answer.
    #[serde(skip)]
    pub asker: Option<Asker>,
    /// Whether the history has grown long enough to be summarised.
    #[serde(skip)]
    pub summary_due: bool,
}

impl Briefing {
    pub async fn gather(work: &Work, request: String) -> anyhow::Result<Self> {
        let (person, thread) = (&work.person, &work.thread);
        let reading = Reading {
            messages: Span::of(thread, summary::DUE_AT),
            facts: Newest { person: person.id, thread: thread.id, limit: FACTS as i64 },
        };
        let Background { past, facts, receipt } = work.services.batches.submit(reading).await?;

        let now = format!(
            "Now: {} ({}{}).\n",
            work.services.clock.now().with_timezone(&person.zone).format("%A %-d %B %Y, %H:%M"),
            person.zone,
            if person.zone_stated { "" } else { ", guessed" },
        );
        let basics = [
            now,
            section("Their name", conversation::name_line(person)),
            section("Some stored facts", known_facts(work, facts, &request).await?),
        ];
        let skills = match thread.has_skills {
            true => skills::available(&mut *work.services.conn().await?, work).await?,
            false => skills::with_shared(work, Vec::new()),
        };
        let lines = past.iter().map(|message| conversation::message_line(message, person.zone));
        let recent = last_that_fit(lines);
        let receipt = receipt.filter(|it| !it.untrusted);
        let quoted = match work.run.quotes {
            Some(message) => {
                history::find(&mut *work.services.conn().await?, thread.id, message).await?
            }
            None => None,
        };
        let quoted = quoted.map(|message| conversation::message_line(&message, person.zone));
        let conversation = [
            section("Skills (a scheduled prompt of skill:NAME runs one)", skills::listing(&skills)),
            section("Earlier conversation", &thread.summary),
            section("Recent messages", recent),
            section("Reminders last shown", last_list(work).await?),
            section("Last change", receipt.map(|it| clip(&it.body, LONGEST_LINE))),
            section(WAITING, situation::waiting_approvals(work, &past).await?),
            section("The new text replies to", quoted),
            section("About the new text", situation::timing(work).await?),
        ];
        Ok(Self {
            basics: basics.concat(),
            conversation: conversation.concat(),
            last_shown: section("Last shown", situation::last_shown(&past)),
            asker: situation::asker(&past, &request),
            skill: skills::called_for(&skills, &request).map(instructions),
            summary_due: past.len() >= summary::DUE_AT,
            skills,
            request,
        })
    }

    /// The context, then the request.
    pub fn prompt(&self) -> String {
        self.prompt_with("")
    }

    /// The same for a specialist.
    pub fn prompt_with_ids(&self) -> String {
        self.prompt_with(&self.last_shown)
    }

    fn prompt_with(&self, ids: &str) -> String {
        let Self { basics, conversation, skill, request, .. } = self;
        let skill = skill.as_deref().unwrap_or_default();
        format!("{basics}{conversation}{ids}{skill}\nNew text:\n{request}")
    }

    /// All that a delegate is told beside its task.
    pub fn basics(&self) -> &str {
        &self.basics
    }

    pub fn uses_skill(&self) -> bool {
        self.skill.is_some()
    }

    /// Adds the instructions of the skill with this name, if there is one.
    pub fn use_skill(&mut self, name: &str) {
        self.skill = self.skills.iter().find(|skill| skill.name == name).map(instructions);
    }

    /// The name of a skill that the request is to run, if there is no such skill.
    pub fn missing_skill(&self) -> Option<String> {
        skills::named_by(&self.request).filter(|_| !self.uses_skill())
    }
}

/// Empty if there are no lines.
fn section(title: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lines: String = lines.into_iter().map(|line| format!("{}\n", line.as_ref())).collect();
    if lines.is_empty() { lines } else { format!("\n{title}:\n{lines}") }
}

fn instructions(skill: &Skill) -> String {
    let title =
        format!("The skill {}, to follow unless the text puts it off till later", skill.name);
    section(&title, [&skill.instructions])
}

/// The facts that share a word with the request, and then the newest.
async fn known_facts(
    work: &Work,
    mut known: Vec<Fact>,
    request: &str,
) -> sqlx::Result<Vec<String>> {
    let (person, thread) = (work.run.person, work.run.thread);
    if known.len() == FACTS {
        let conn = &mut *work.services.conn().await?;
        let matching =
            memory::search(conn, person, thread, request, Matching::AnyWord, MATCHING_FACTS)
                .await?;
        known.retain(|fact| matching.iter().all(|other| other.id != fact.id));
        known.splice(..0, matching);
    }
    Ok(known.iter().take(FACTS).map(memory::fact_line).collect())
}

async fn last_list(work: &Work) -> sqlx::Result<Vec<String>> {
    if work.thread.last_list.is_empty() {
        return Ok(Vec::new());
    }
    let current = reminders::current(&mut *work.services.conn().await?, work.run.person).await?;
    let shown = (1..).zip(&work.thread.last_list).take(LISTED_REMINDERS);
    let line = |(number, id): (u32, _)| {
        let reminder = current.iter().find(|reminder| reminder.id == id)?;
        let line = reminders::for_model(reminder, work.person.zone);
        Some(format!("Shown as {number}: {}", clip(&line, LONGEST_LINE)))
    };
    Ok(shown.filter_map(|(number, id)| line((number, *id))).collect())
}

fn last_that_fit(lines: impl DoubleEndedIterator<Item = String>) -> Vec<String> {
    let mut length = 0;
    let fits = |line: &String| {
        length += line.chars().count();
        length <= HISTORY
    };
    let mut kept: Vec<_> = lines.rev().take_while(fits).collect();
    kept.reverse();
    kept
}
