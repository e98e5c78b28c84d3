//! All that features add to the engine. The engine finds it here, and so names no feature.

use std::{collections::HashSet, sync::Arc};

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use futures::future::BoxFuture;

use super::{
    agent::Agent,
    command::{AnyCommand, AnyShortcut, Recognise, Sent, ShortcutAction, Typed, typing, words},
    conversation::TimedMessage,
    people::{Locked, Table},
    plan::{Additions, Observation, Workflow, learning::Learn, workflow},
    reply::LongAnswers,
    run::Work,
    services::Services,
    tool::{AnyTool, ReadWithheld, Scope, UndoHandler},
};
use crate::{
    base::{self, Person, PersonId, Text, is_among},
    connectors::Account,
    db::queue::Lease,
};

/// Runs for as long as the service does, in every copy. One that panics is started again.
pub type Duty = fn(Arc<Services>) -> BoxFuture<'static, ()>;
/// Runs once an hour.
pub type Chore = fn(&Services) -> BoxFuture<'_, sqlx::Result<()>>;
/// Does the job that `jobs::queue_upkeep` queues for a person, and ends it.
pub type Upkeep = fn(&Services, PersonId, Lease) -> BoxFuture<'_, anyhow::Result<()>>;
/// Runs before any text is taken. It may add to `Services::kept`.
pub type OnStart = fn(&mut Services) -> BoxFuture<'_, anyhow::Result<()>>;
/// Runs when a person loses (true) or regains (false) permission to text.
pub type OnHold = fn(&mut Locked, PersonId, bool) -> BoxFuture<'_, sqlx::Result<()>>;
/// Runs just before a person is erased or joined to another, to settle what they share with others.
pub type BeforeErasure = fn(&mut Locked, PersonId) -> BoxFuture<'_, sqlx::Result<()>>;
/// Adds to what models are told, given the request.
pub type AddContext = for<'a> fn(&'a Work, &'a str) -> BoxFuture<'a, anyhow::Result<Additions>>;
/// Adds to the little that an isolated step is told.
pub type AddIsolatedContext = fn(&Work) -> BoxFuture<'_, sqlx::Result<String>>;
/// Takes a text as the answer to a question that a tool has asked, if it is one. It sees nearly
/// every text, so it must judge the words before it queries anything.
pub type TakeAnswer = fn(&Work) -> BoxFuture<'_, anyhow::Result<Option<ShortcutAction>>>;
/// Takes a text as the answer to a question that a command has asked.
pub type Dialogue = for<'a> fn(&'a mut Scope<'_>, &'a str) -> BoxFuture<'a, anyhow::Result<Text>>;
/// The English wording of a short reply that the person wrote in another language. It must be fast,
/// as it runs on every text.
pub type InEnglish = fn(&Person, &str) -> Option<String>;
/// Adds a link to the run's answer, for the MCP server of this name. It is given the person's
/// account there, if they have one that no longer works.
pub type AskToSignIn =
    for<'a> fn(&'a Work, &'a str, Option<&'a Account>) -> BoxFuture<'a, anyhow::Result<()>>;

#[derive(Default)]
pub struct Abilities {
    pub tools: Vec<Toolset>,
    /// The name and the file of each agent that a person may select.
    pub primaries: Vec<(&'static str, &'static str)>,
    pub commands: Vec<&'static dyn AnyCommand>,
    pub shortcuts: Vec<Recognise>,
    pub undo: Vec<UndoHandler>,
    pub workflows: Vec<Workflow>,
    pub context: Vec<AddContext>,
    pub isolated_context: Vec<AddIsolatedContext>,
    pub answers: Vec<TakeAnswer>,
    /// By the kind that a stub names.
    pub withheld: Vec<(&'static str, ReadWithheld)>,
    pub observations: Vec<Observation>,
    pub timed_messages: Vec<TimedMessage>,
    /// Every table that holds people's data, for their export.
    pub tables: Vec<Table>,
    pub duties: Vec<(&'static str, Duty)>,
    pub chores: Vec<(&'static str, Chore)>,
    pub on_start: Vec<OnStart>,
    pub on_hold: Vec<OnHold>,
    pub before_erasure: Vec<BeforeErasure>,
    pub upkeep: Option<Upkeep>,
    pub dialogue: Option<Dialogue>,
    pub in_english: Option<InEnglish>,
    pub long_answers: Option<LongAnswers>,
    pub learn: Option<Learn>,
    pub ask_to_sign_in: Option<AskToSignIn>,
}

/// Tools, and the specialist that is given them. Several features may give tools to one specialist.
pub struct Toolset {
    specialist: Option<&'static Agent<'static>>,
    tools: Vec<Arc<dyn AnyTool>>,
}

impl Toolset {
    pub fn of(specialist: &'static Agent<'static>) -> Self {
        Self { specialist: Some(specialist), tools: Vec::new() }
    }

    /// For tools that only shortcuts and commands call.
    pub fn unlisted() -> Self {
        Self { specialist: None, tools: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, tool: impl AnyTool + 'static) -> Self {
        self.tools.push(Arc::new(tool));
        self
    }
}

impl Services {
    pub fn abilities(&self) -> &Abilities {
        self.get()
    }
}

impl Abilities {
    pub fn add(&mut self, more: Self) {
        self.tools.extend(more.tools);
        self.primaries.extend(more.primaries);
        self.commands.extend(more.commands);
        self.shortcuts.extend(more.shortcuts);
        self.undo.extend(more.undo);
        self.workflows.extend(more.workflows);
        self.context.extend(more.context);
        self.isolated_context.extend(more.isolated_context);
        self.answers.extend(more.answers);
        self.withheld.extend(more.withheld);
        self.observations.extend(more.observations);
        self.timed_messages.extend(more.timed_messages);
        self.tables.extend(more.tables);
        self.duties.extend(more.duties);
        self.chores.extend(more.chores);
        self.on_start.extend(more.on_start);
        self.on_hold.extend(more.on_hold);
        self.before_erasure.extend(more.before_erasure);
        self.upkeep = self.upkeep.or(more.upkeep);
        self.dialogue = self.dialogue.or(more.dialogue);
        self.in_english = self.in_english.or(more.in_english);
        self.long_answers = self.long_answers.or(more.long_answers);
        self.learn = self.learn.or(more.learn);
        self.ask_to_sign_in = self.ask_to_sign_in.or(more.ask_to_sign_in);
    }

    /// The built-in specialists, each once.
    pub fn specialists(&self) -> Vec<&'static Agent<'static>> {
        let mut names = HashSet::new();
        self.tools
            .iter()
            .filter_map(|set| set.specialist)
            .filter(|it| names.insert(it.name))
            .collect()
    }

    pub fn all_tools(&self) -> impl Iterator<Item = &Arc<dyn AnyTool>> {
        self.tools.iter().flat_map(|set| &set.tools)
    }

    pub fn tools_of(&self, specialist: &Agent<'_>) -> Vec<Arc<dyn AnyTool>> {
        let is_its = |set: &&Toolset| set.specialist.is_some_and(|it| it.name == specialist.name);
        self.tools.iter().filter(is_its).flat_map(|set| set.tools.clone()).collect()
    }

    /// By the name that an agent's file or a stored approval gives.
    pub fn tool(&self, name: &str) -> Option<Arc<dyn AnyTool>> {
        self.all_tools().find(|tool| tool.name() == name).cloned()
    }

    /// The command with the longest name that `typed` starts with, and what follows that name.
    pub fn command<'a>(&self, typed: &'a str) -> Option<(&'static dyn AnyCommand, &'a str)> {
        let matches = self.commands.iter().flat_map(|&command| {
            let names = command.about().spellings();
            names.filter_map(move |name| Some((command, typing::after(typed, name)?)))
        });
        matches.min_by_key(|(_, arguments)| arguments.len())
    }

    /// The command that a whole text asks for in words, such as "what can you do".
    pub fn command_in_words(&self, person: &Person, text: &str) -> Option<&'static dyn AnyCommand> {
        let english = self.in_english.and_then(|translate| translate(person, text));
        let mut words = base::words(english.as_deref().unwrap_or(text));
        words.retain(|word| !is_among("hi hey please pls so", word));
        let sentence = words.join(" ");
        self.commands.iter().copied().find(|command| command.is_meant_by(&sentence))
    }

    /// The shortcut that a person's `text` is, in whichever language they wrote it.
    pub fn shortcut_from(
        &self,
        person: &Person,
        text: &str,
        now: DateTime<Utc>,
    ) -> Option<Box<dyn AnyShortcut>> {
        let english = self.in_english.and_then(|translate| translate(person, text));
        self.shortcut(english.as_deref().unwrap_or(text), now, person.zone)
    }

    /// The shortcut that an English `text` is, if any. When in doubt, `None`.
    pub fn shortcut(
        &self,
        text: &str,
        now: DateTime<Utc>,
        zone: Tz,
    ) -> Option<Box<dyn AnyShortcut>> {
        /// Longer texts usually ask for more than one thing.
        const LONGEST: usize = 400;
        if text.len() > LONGEST || text.trim().contains(char::is_control) {
            return None;
        }
        let split = words::split(text);
        let words = Typed::new(text, &split).without_courtesies();
        self.shortcuts.iter().find_map(|recognise| recognise(words, Sent { now, zone }))
    }

    pub fn workflow_asked_for(&self, request: &str) -> Option<Result<&Workflow, base::Words>> {
        workflow::asked_for(&self.workflows, request)
    }
}
