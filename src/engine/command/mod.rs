//! Slash commands and shortcuts: what is answered by code, with no model.

mod in_words;
pub(crate) mod shortcuts;
mod tags;
pub(crate) mod time_words;
mod typing;
pub(crate) mod words;

use async_trait::async_trait;

use crate::{
    base::clip,
    engine::{
        reply::{PartKind, Reply},
        run::Work,
        tool::{ActionError, ActionResult, Scope},
    },
    features::{
        accounts, alerts, contacts, help, memory, pages, privacy, settings, skills, threads,
    },
};

pub(crate) use in_words::meant_by;
pub(crate) use shortcuts::PATH;
pub(crate) use tags::{excerpt, names, numbered, tags};
pub(crate) use time_words::{is_hour, mentions_time, opens_time, starts_time_word};
pub(crate) use typing::{after, counted, first_word, nearest_of, not_loaded, typed_address};
pub(crate) use words::Words;

/// Every command, in the order that `/help all` lists them.
pub static COMMANDS: &[&dyn AnyCommand] = &[
    &help::Help,
    &help::Start,
    &memory::Memory,
    &pages::Edit,
    &pages::Pages,
    &accounts::Connect,
    &accounts::Disconnect,
    &alerts::Watches,
    &settings::Quiet,
    &threads::Safe,
    &settings::Link,
    &settings::Unlink,
    &contacts::ManageContacts,
    &threads::Cancel,
    &threads::Clear,
    &threads::New,
    &threads::Close,
    &threads::Status,
    &threads::Id,
    &threads::Select,
    &threads::List,
    &threads::Subagents,
    &skills::Skills,
    &skills::Begin,
    &threads::Mcp,
    &settings::Usage,
    &privacy::AskToExport,
    &privacy::AskToErase,
];

pub struct About {
    /// Lower-case words, such as "new agent". `/new_agent` is then understood too.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// What may follow the name, such as "on|off". With none, anything that follows is a mistake.
    pub arguments: &'static str,
    pub summary: &'static str,
}

pub trait Command: Sync {
    fn about(&self) -> About;

    /// Runs in the transaction that also stores the answer, so it happens exactly once.
    /// A refusal is answered with its reason and the command's usage.
    fn run(
        &self,
        work: &Work,
        scope: &mut Scope<'_>,
        arguments: &str,
    ) -> impl Future<Output = ActionResult<Reply>> + Send;
}

/// A [`Command`] with its future boxed, so that all can stand in one list.
#[async_trait]
pub trait AnyCommand: Sync {
    fn about(&self) -> About;
    async fn run(&self, work: &Work, scope: &mut Scope<'_>, arguments: &str)
    -> ActionResult<Reply>;
}

#[async_trait]
impl<T: Command> AnyCommand for T {
    fn about(&self) -> About {
        Command::about(self)
    }

    async fn run(
        &self,
        work: &Work,
        scope: &mut Scope<'_>,
        arguments: &str,
    ) -> ActionResult<Reply> {
        Command::run(self, work, scope, arguments).await
    }
}

impl About {
    pub fn usage(&self) -> String {
        let call = format!("/{} {}", self.name, self.arguments);
        format!("{} - {}", call.trim_end(), self.summary)
    }

    fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

pub fn is_command(text: &str) -> bool {
    text.trim_start().strip_prefix('/').is_some_and(|rest| {
        let name = rest.split_whitespace().next().unwrap_or_default();
        !name.contains('/') && !name.starts_with(|c: char| !c.is_alphabetic())
    })
}

/// Answers a command, a text with a wrong tag, or an answer to a command's question.
pub async fn run(work: &Work, scope: &mut Scope<'_>) -> anyhow::Result<Reply> {
    if let Some(what_exists) = tags::misaddressed(work, scope).await? {
        return Ok(PartKind::Notice.of(what_exists));
    }
    let request = match work.run.request.as_str() {
        command if is_command(command) => command,
        words => match meant_by(words) {
            Some(command) => command,
            None => return skills::answer(scope, words).await.map(Reply::from),
        },
    };
    let typed = request.trim().trim_start_matches('/').trim_start();
    let Some((command, arguments)) = find(typed) else {
        let name = clip(typed.split_whitespace().next().unwrap_or_default(), 30);
        let nearest = nearest(typed).usage();
        return Ok(PartKind::Notice.saying(format!(
            "There is no /{name}. The nearest is:\n{nearest}\nSend /help all for them all."
        )));
    };
    let about = command.about();
    let answer = if about.arguments.is_empty() && !arguments.is_empty() {
        Err(ActionError::refused(format!("The nearest command is:\n{}", nearest(typed).usage())))
    } else {
        command.run(work, scope, arguments).await
    };
    match answer {
        Ok(answer) => Ok(answer),
        Err(ActionError::Refused(reason)) if reason.contains(&about.usage()) => {
            Ok(PartKind::Notice.saying(reason))
        }
        Err(ActionError::Refused(reason) | ActionError::TooCostly(reason)) => {
            Ok(PartKind::Notice.saying(format!("{reason}\nUsage: {}", about.usage())))
        }
        Err(ActionError::Failed(error)) => Err(error),
    }
}

/// The command with the longest name that `typed` starts with, and what follows that name.
pub fn find(typed: &str) -> Option<(&'static dyn AnyCommand, &str)> {
    let matches = COMMANDS.iter().flat_map(|&command| {
        command.about().spellings().filter_map(move |name| Some((command, after(typed, name)?)))
    });
    matches.min_by_key(|(_, arguments)| arguments.len())
}

pub fn nearest(typed: &str) -> About {
    let typed = clip(typed, 30).to_lowercase().replace('_', " ");
    let likeness = |about: &About| {
        about.spellings().map(|name| strsim::jaro_winkler(name, &typed)).fold(0.0, f64::max)
    };
    let all = COMMANDS.iter().map(|command| command.about());
    all.fold(
        Command::about(&help::Help),
        |best, it| if likeness(&it) > likeness(&best) { it } else { best },
    )
}
