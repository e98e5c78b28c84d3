//! Which model answers: one for each tier, and a fallback for when that one fails.

use std::time::{Duration, Instant};

use futures::future::{Either, select};
use parking_lot::Mutex;
use tokio::time::timeout;

use super::{
    conversation::{Reply, Request, Tier},
    endpoint::Endpoint,
    error::ModelError,
    failure::ModelFailure,
    lifecycle::{self, Lifecycle},
    model::Model,
    vendor::Vendor,
};
use crate::base::config::{ModelName, ModelSettings, Provider};

/// How long the fallback is asked first after an outage, so that not every call waits one out.
const REST: Duration = Duration::from_secs(60);
/// A longer `retry-after` than this is better spent asking the fallback.
const PATIENCE_WITH_FALLBACK: Duration = Duration::from_secs(3);

pub struct Models {
    fast: Preferred,
    main: Preferred,
    fallback: Option<Model>,
}

struct Preferred {
    model: Model,
    failed_at: Mutex<Option<Instant>>,
}

impl Models {
    /// `None` when no model is configured.
    pub fn new(settings: &ModelSettings, client: reqwest::Client) -> Option<Self> {
        let model = |name: ModelName| {
            let ModelName { provider, name } = name;
            let (format, account) = (settings.format(provider), settings.endpoint(provider)?);
            Some(Model::new(name, Endpoint::new(provider, format, account, client.clone())))
        };
        let preferred = |name| {
            let mut model = model(name)?;
            if settings.fallback.is_some() {
                model.endpoint.patience = PATIENCE_WITH_FALLBACK;
            }
            Some(Preferred { model, failed_at: Mutex::new(None) })
        };
        let main = main_name(settings)?;
        Some(Self {
            fast: preferred(fast_name(settings, &main))?,
            main: preferred(main)?,
            fallback: settings.fallback.clone().and_then(model),
        })
    }

    /// Fits the time-outs to a run's deadline. A model that hangs leaves half to the fallback.
    #[must_use]
    pub fn within(mut self, deadline: Duration) -> Self {
        let share = if self.fallback.is_some() { deadline / 2 } else { deadline };
        for model in
            [&mut self.fast.model, &mut self.main.model].into_iter().chain(&mut self.fallback)
        {
            model.endpoint.timeout = share;
        }
        self
    }

    pub fn name(&self, tier: Tier) -> &str {
        &self.preferred(tier).model.name
    }

    /// When both models fail, the error is the preferred one's.
    pub async fn complete(&self, tier: Tier, request: &Request) -> Result<Reply, ModelFailure> {
        let preferred = self.preferred(tier);
        let Some(fallback) = &self.fallback else {
            return preferred.model.complete(tier, request).await;
        };
        let ask_preferred = || preferred.complete(tier, request);
        let ask_fallback = || async {
            let outcome = fallback.complete(tier, request).await;
            outcome.inspect_err(|error| {
                tracing::warn!(model = fallback.name, %error, "the fallback model failed");
            })
        };
        if preferred.is_resting() {
            let outcome = either(ask_fallback(), request.hedge_after, |_| ask_preferred()).await;
            return outcome.map_err(|(_, error)| error);
        }
        let instead = |error: ModelFailure| {
            tracing::warn!(model = preferred.model.name, %error, "asking the fallback model");
            if error.cause.is_transient() {
                self.rest(&preferred.model.name);
            }
            ask_fallback()
        };
        either(ask_preferred(), request.hedge_after, instead).await.map_err(|(error, _)| error)
    }

    /// Both tiers may be served by this model.
    fn rest(&self, name: &str) {
        for tier in [&self.fast, &self.main].into_iter().filter(|it| it.model.name == name) {
            *tier.failed_at.lock() = Some(Instant::now());
        }
    }

    /// Each configured model's name, once, with what its provider says of it. Costs no tokens.
    pub async fn lifecycles(&self) -> Vec<(String, Result<Lifecycle, ModelFailure>)> {
        let mut found: Vec<(String, _)> = Vec::new();
        for model in self.all() {
            if found.iter().all(|(name, _)| *name != model.name) {
                found.push((
                    model.name.clone(),
                    lifecycle::look_up(&model.endpoint, &model.name).await,
                ));
            }
        }
        found
    }

    /// Asks the model with this name and no other, so that no fallback hides its failure.
    pub async fn ask_only(
        &self,
        name: &str,
        request: &Request,
    ) -> Option<Result<Reply, ModelFailure>> {
        let model = self.all().find(|model| model.name == name)?;
        Some(model.complete(Tier::Fast, request).await)
    }

    fn all(&self) -> impl Iterator<Item = &Model> {
        [&self.main.model, &self.fast.model].into_iter().chain(&self.fallback)
    }

    fn preferred(&self, tier: Tier) -> &Preferred {
        match tier {
            Tier::Fast => &self.fast,
            Tier::Main => &self.main,
        }
    }
}

impl Preferred {
    async fn complete(&self, tier: Tier, request: &Request) -> Result<Reply, ModelFailure> {
        let outcome = self.model.complete(tier, request).await;
        let is_down = outcome.as_ref().is_err_and(|failure| failure.cause.is_transient());
        *self.failed_at.lock() = is_down.then(Instant::now);
        outcome
    }

    fn is_resting(&self) -> bool {
        let failed_at = *self.failed_at.lock();
        failed_at.is_some_and(|at| at.elapsed() < REST)
    }
}

/// The first reply from `first` or from `second`, which is asked once `first` has failed or has
/// taken longer than `patience`. If neither answers, both errors in that order.
async fn either<Second: Future<Output = Result<Reply, ModelFailure>>>(
    first: impl Future<Output = Result<Reply, ModelFailure>>,
    patience: Option<Duration>,
    second: impl FnOnce(ModelFailure) -> Second,
) -> Result<Reply, (ModelFailure, ModelFailure)> {
    let mut first = Box::pin(first);
    match timeout(patience.unwrap_or(Duration::MAX), &mut first).await {
        Ok(Ok(reply)) => Ok(reply),
        Ok(Err(error)) => Box::pin(second(error.clone())).await.map_err(|also| (error, also)),
        Err(_) => match select(first, Box::pin(second(ModelError::TimedOut.into()))).await {
            Either::Left((Ok(reply), _)) | Either::Right((Ok(reply), _)) => Ok(reply),
            Either::Left((Err(error), second)) => second.await.map_err(|also| (error, also)),
            Either::Right((Err(also), first)) => first.await.map_err(|error| (error, also)),
        },
    }
}

/// The fast model, the main one and the fallback, as far as there are any.
pub(super) fn names(settings: &ModelSettings) -> Vec<ModelName> {
    let main = main_name(settings);
    let fast = main.as_ref().map(|main| fast_name(settings, main));
    [fast, main, settings.fallback.clone()].into_iter().flatten().collect()
}

fn main_name(settings: &ModelSettings) -> Option<ModelName> {
    let default = |needs_key: bool| {
        let provider = Provider::ALL.into_iter().find(|provider| {
            settings.endpoint(*provider).is_some_and(|found| found.api_key.is_some() || !needs_key)
        })?;
        Some(ModelName { provider, name: Vendor::of(provider).main_model.to_owned() })
    };
    let any_named = || settings.fast.clone().or_else(|| settings.fallback.clone());
    settings.main.clone().or_else(|| default(true)).or_else(any_named).or_else(|| default(false))
}

/// The vendor's small model, unless the main one is served elsewhere, where that may not exist.
fn fast_name(settings: &ModelSettings, main: &ModelName) -> ModelName {
    let vendor = Vendor::of(main.provider);
    let at_vendor = settings.is_at_vendor(main.provider);
    match &settings.fast {
        Some(fast) => fast.clone(),
        None if at_vendor || (settings.main.is_none() && main.name == vendor.main_model) => {
            ModelName { provider: main.provider, name: vendor.fast_model.to_owned() }
        }
        None => main.clone(),
    }
}
