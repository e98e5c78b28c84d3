//! The one list of features. Their order is that of `/help all`, of the specialists that a model is
//! shown, and in which shortcuts are tried.

use crate::{
    engine,
    features::{
        Feature, access, accounts, address_book, alerts, briefings, calendar, contacts, help,
        language, lists, mail, memory, overview, pages, photos, privacy, reminders, settings,
        skills, threads, web,
    },
    http::{Site, admin::api},
};

const FEATURES: &[fn() -> Feature] = &[
    help::feature,
    reminders::feature,
    lists::feature,
    memory::feature,
    calendar::feature,
    pages::feature,
    accounts::feature,
    mail::feature,
    alerts::feature,
    // Before settings, which would take "weather in Paris, France" for the name of a zone.
    web::feature,
    settings::feature,
    language::feature,
    address_book::feature,
    contacts::feature,
    threads::feature,
    skills::feature,
    photos::feature,
    briefings::feature,
    privacy::feature,
    access::feature,
    overview::feature,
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
