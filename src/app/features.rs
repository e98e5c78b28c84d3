//! The one list of features. Their order is that of `/help all`, of the specialists that a model is
//! shown, and in which shortcuts are tried.

use crate::{
    engine,
    features::{self, Feature},
    http::{Site, admin::api},
};

const FEATURES: &[fn() -> Feature] = &[
    features::help::feature,
    features::reminders::feature,
    features::lists::feature,
    features::memory::feature,
    features::calendar::feature,
    features::pages::feature,
    features::accounts::feature,
    features::mail::feature,
    features::alerts::feature,
    // Before settings, which would take "weather in Paris, France" for the name of a zone.
    features::web::feature,
    features::settings::feature,
    features::language::feature,
    features::address_book::feature,
    features::contacts::feature,
    features::threads::feature,
    features::skills::feature,
    features::photos::feature,
    features::briefings::feature,
    features::privacy::feature,
    features::access::feature,
    features::overview::feature,
];

/// The engine's own abilities, together with those of every feature.
pub fn all_features() -> Feature {
    let site = Site { admin: vec![api::all], ..Site::default() };
    let mut all = Feature { abilities: engine::built_in(), site };
    for Feature { abilities, site } in FEATURES.iter().map(|feature| feature()) {
        all.abilities.add(abilities);
        all.site.add(site);
    }
    all
}
