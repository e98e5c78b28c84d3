//! What a tool is. It first says what a call would do, and does it only once that is allowed.

use parking_lot::Mutex;
use std::{any::TypeId, collections::BTreeMap, sync::Arc};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    action::{ActionError, ActionResult},
    call::Call,
    outcome::Outcome,
};
use crate::{
    base::{Effect, Text},
    llm::{ToolSpec, schema_of},
};

// No `async_trait` here. Its bounds on lifetimes make the compiler prove each future `Send` afresh,
// several times over, which doubles the time of a build.
pub trait Tool: Send + Sync + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    /// Whether a call takes so long to write that a refused one gets only one more try.
    const COSTLY: bool = false;
    /// Whether no call of it changes anything. Every other tool must write its own `propose`.
    const ONLY_READS: bool = false;
    /// Its doc comments are what the model reads.
    type Args: DeserializeOwned + JsonSchema + Send + Sync;

    /// Checks the arguments and declares the effect, changing nothing.
    fn propose(
        &self,
        _: &Call<'_>,
        _: &Self::Args,
    ) -> impl Future<Output = ActionResult<Proposal>> + Send {
        const { assert!(Self::ONLY_READS, "a tool that changes things must declare its effect") };
        std::future::ready(Ok(Proposal::read()))
    }

    /// An [`ActionError::Refused`] goes back to the model, and any write is rolled back.
    fn perform(
        &self,
        call: &mut Call<'_>,
        args: Self::Args,
    ) -> impl Future<Output = ActionResult<Outcome>> + Send;
}

pub struct Proposal {
    pub effect: Effect,
    /// Exactly what would happen, as an order: "Delete the reminder for…". Shown when asking.
    pub summary: Text,
}

impl Proposal {
    pub fn new(effect: Effect, summary: Text) -> Self {
        Self { effect, summary }
    }

    pub fn read() -> Self {
        Self::new(Effect::Read, Text::default())
    }
}

/// A [`Tool`] with its argument type erased, or one that is known only at run time.
#[async_trait]
pub trait AnyTool: Send + Sync {
    fn name(&self) -> &str;
    fn spec(&self) -> Arc<ToolSpec>;
    fn is_costly(&self) -> bool {
        false
    }
    fn only_reads(&self) -> bool;
    async fn propose(&self, call: &Call<'_>, args: &Value) -> ActionResult<Proposal>;
    async fn perform(&self, call: &mut Call<'_>, args: &Value) -> ActionResult<Outcome>;
}

#[async_trait]
impl<T: Tool> AnyTool for T {
    fn name(&self) -> &str {
        T::NAME
    }

    fn is_costly(&self) -> bool {
        T::COSTLY
    }

    fn only_reads(&self) -> bool {
        T::ONLY_READS
    }

    fn spec(&self) -> Arc<ToolSpec> {
        // Generated once, and shared by every run that waits on a model.
        static SPECS: Mutex<BTreeMap<TypeId, Arc<ToolSpec>>> = Mutex::new(BTreeMap::new());
        let generate = || {
            let (name, description) = (T::NAME.into(), T::DESCRIPTION.into());
            Arc::new(ToolSpec { name, description, schema: schema_of::<T::Args>() })
        };
        let mut specs = SPECS.lock();
        specs.entry(TypeId::of::<T>()).or_insert_with(generate).clone()
    }

    async fn propose(&self, call: &Call<'_>, args: &Value) -> ActionResult<Proposal> {
        Tool::propose(self, call, &parse(args)?).await
    }

    async fn perform(&self, call: &mut Call<'_>, args: &Value) -> ActionResult<Outcome> {
        Tool::perform(self, call, parse(args)?).await
    }
}

fn parse<A: DeserializeOwned>(args: &Value) -> ActionResult<A> {
    A::deserialize(args).map_err(|error| ActionError::refused(format!("Wrong arguments: {error}.")))
}

/// An optional argument, which small models fill with an empty string.
pub fn given(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().filter(|text| !text.trim().is_empty())
}

#[derive(Deserialize, JsonSchema)]
pub struct NoArguments {}
