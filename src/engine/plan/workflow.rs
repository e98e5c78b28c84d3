//! A workflow is a fixed plan with a name. It needs no planning call.

use futures::future::BoxFuture;

use super::{answer::Answer, assignment::Assignment};
use crate::{
    base::{Words, is_among, words},
    engine::run::Work,
};

const PREFIX: &str = "workflow:";

pub struct Workflow {
    pub name: &'static str,
    /// Whether it may set plain reminders although a schedule started it.
    pub may_schedule: bool,
    pub run: for<'a> fn(&'a Work, &'a Assignment) -> BoxFuture<'a, anyhow::Result<Answer>>,
}

/// The request that runs the workflow with this name.
pub fn prompt(name: &str) -> String {
    format!("{PREFIX}{name}")
}

pub fn names(all: &[Workflow]) -> String {
    all.iter().map(|workflow| workflow.name).collect::<Vec<_>>().join(", ")
}

pub fn named<'a>(all: &'a [Workflow], name: &str) -> Option<&'a Workflow> {
    let name = words(name);
    all.iter().find(|workflow| workflow.name.split('-').eq(&name))
}

/// Reads `workflow:NAME`. `None` for any other prompt. The error is for the person.
pub fn of_prompt<'a>(all: &'a [Workflow], prompt: &str) -> Option<Result<&'a Workflow, Words>> {
    let (prefix, name) = prompt.trim_start().split_at_checked(PREFIX.len())?;
    let unknown = || phrase!(workflow_unknown, names = names(all));
    prefix.eq_ignore_ascii_case(PREFIX).then(|| named(all, name).ok_or_else(unknown))
}

/// Also reads a request that is no more than a name: "my morning briefing, please".
pub fn asked_for<'a>(all: &'a [Workflow], request: &str) -> Option<Result<&'a Workflow, Words>> {
    of_prompt(all, request).or_else(|| {
        let mut words = words(request);
        words.retain(|word| !is_among("please run give send show me my the a now", word));
        named(all, &words.join(" ")).map(Ok)
    })
}
