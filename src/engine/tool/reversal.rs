//! How a change is undone. Each kind of change has a [`Reversal`], stored as JSON under its tag, so
//! neither the tag nor the shape may change after a release.

use async_trait::async_trait;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    action::ActionResult,
    changes::{self, Change, NewChange},
    scope::Scope,
};
use crate::{
    base::{Text, Words},
    engine::run::Work,
};

/// What undo needs to know of one change.
pub trait Reversal: Send + Sync + 'static {
    fn tag() -> &'static str;

    fn reverse(self, scope: &mut Scope<'_>) -> impl Future<Output = ActionResult<Undone>> + Send;

    /// Undoes the part outside the database, before the undo's transaction opens. Returns the
    /// reason if that can never work, and refuses if it may work later.
    fn reverse_outside(
        &self,
        _work: &Work,
    ) -> impl Future<Output = ActionResult<Option<Words>>> + Send {
        async { Ok(None) }
    }

    /// Whether other people would hear of it.
    fn reaches_others(&self) -> bool {
        false
    }

    /// Whether undoing `next` afterwards would overwrite all that this one restores.
    fn is_overtaken_by(&self, _next: &Change) -> bool {
        false
    }

    /// Whether its receipt is kept out of later prompts.
    fn is_private(&self) -> bool {
        false
    }

    /// Whether it was made in passing, so that "it" in the next text means another change.
    fn is_aside(&self) -> bool {
        false
    }

    /// Runs before `work` quotes its receipt.
    fn before_quoting(&self, _work: &Work) -> impl Future<Output = sqlx::Result<()>> + Send {
        async { Ok(()) }
    }
}

/// A [`Reversal`] of whatever type.
#[async_trait]
pub trait AnyReversal: Send + Sync {
    async fn reverse(self: Box<Self>, scope: &mut Scope<'_>) -> ActionResult<Undone>;
    async fn reverse_outside(&self, work: &Work) -> ActionResult<Option<Words>>;
    fn reaches_others(&self) -> bool;
    fn is_overtaken_by(&self, next: &Change) -> bool;
    fn is_aside(&self) -> bool;
    async fn before_quoting(&self, work: &Work) -> sqlx::Result<()>;
}

#[async_trait]
impl<T: Reversal> AnyReversal for T {
    async fn reverse(self: Box<Self>, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        Reversal::reverse(*self, scope).await
    }

    async fn reverse_outside(&self, work: &Work) -> ActionResult<Option<Words>> {
        Reversal::reverse_outside(self, work).await
    }

    fn reaches_others(&self) -> bool {
        Reversal::reaches_others(self)
    }

    fn is_overtaken_by(&self, next: &Change) -> bool {
        Reversal::is_overtaken_by(self, next)
    }

    fn is_aside(&self) -> bool {
        Reversal::is_aside(self)
    }

    async fn before_quoting(&self, work: &Work) -> sqlx::Result<()> {
        Reversal::before_quoting(self, work).await
    }
}

/// What the person is told of an undo.
pub enum Undone {
    /// That it is undone, with the change's own receipt.
    AsBefore,
    /// The same, and then this.
    Adding(Text),
    /// That it is undone, and that this is true now.
    Now(Text),
    /// That nothing was undone, and why.
    Overtaken(Text),
    TooLate,
}

/// Reads the stored reversals of one kind.
pub struct UndoHandler(fn(&Change) -> Option<Box<dyn AnyReversal>>);

impl UndoHandler {
    pub fn of<R: Reversal + DeserializeOwned>() -> Self {
        Self(|change| Some(Box::new(change.reversal::<R>()?)))
    }

    pub fn read(&self, change: &Change) -> Option<Box<dyn AnyReversal>> {
        self.0(change)
    }
}

impl Change {
    /// Its reversal, if that is of this kind.
    pub fn reversal<R: Reversal + DeserializeOwned>(&self) -> Option<R> {
        R::deserialize(self.reversal.get(R::tag())?).ok()
    }
}

impl Scope<'_> {
    /// Records a change that has just been made, and returns its receipt.
    pub async fn record<R: Reversal + Serialize>(
        &mut self,
        receipt: Text,
        reversal: R,
    ) -> sqlx::Result<Text> {
        self.insert(receipt, json!({R::tag(): reversal}), reversal.is_private()).await
    }

    /// Records a change that cannot be undone, so that "undo" does not reach past it.
    pub async fn record_final(&mut self, receipt: Text) -> sqlx::Result<Text> {
        self.insert(receipt, changes::IMPOSSIBLE.into(), false).await
    }

    async fn insert(
        &mut self,
        receipt: Text,
        reversal: Value,
        is_private: bool,
    ) -> sqlx::Result<Text> {
        let receipt = Text::marked(receipt.body, receipt.untrusted || self.untrusted);
        let Self { thread, run, now, .. } = *self;
        let person = self.person.id;
        let change =
            NewChange { person, thread, run, receipt: &receipt, reversal, is_private, now };
        changes::insert(self.conn, &change).await?;
        Ok(receipt)
    }
}
