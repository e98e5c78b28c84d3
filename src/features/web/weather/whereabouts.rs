//! Where a person is when they name no place: on their trip, or else in their town.

use super::{
    places::{self, Fit, Found, Nearness, SHARED_LOCATION},
    store,
};
use crate::{
    base::Person,
    connectors::web::Place,
    engine::{run::Work, tool::ActionResult},
    features::settings::trip_places,
};

/// `None` if they have yet to say. `person` is fresher than the run's own.
pub async fn place(work: &Work, person: &Person) -> ActionResult<Option<Place>> {
    let services = &work.services;
    if person.trip.is_none() {
        return Ok(store::get(&mut *services.conn().await?, person.id).await?.town);
    }
    let named = trip_places::current(&mut *services.conn().await?, person).await?;
    let city = person.zone.name().rsplit_once('/').map(|(_, city)| city.replace('_', " "));
    let (nearness, fit) = (Nearness::Within(person.zone), Fit::OnClockOf(person.zone));
    for name in named.into_iter().chain(city) {
        match places::find_fitting(services, &name, nearness, fit).await? {
            Found::One(place) => return Ok(Some(place)),
            Found::Several(mut places) => return Ok(Some(places.remove(0))),
            Found::None => {}
        }
    }
    Ok(None)
}

pub async fn knows_whereabouts(work: &Work) -> sqlx::Result<bool> {
    let settings = store::get(&mut *work.services.conn().await?, work.run.person).await?;
    Ok(work.person.trip.is_some() || settings.town.is_some())
}

/// The town that they are in, as far as it is known without a look-up. On a trip, only its name is.
pub async fn known_town(work: &Work) -> sqlx::Result<Option<Place>> {
    let conn = &mut *work.services.conn().await?;
    if work.person.trip.is_some() {
        let name = trip_places::current(conn, &work.person).await?;
        return Ok(name.map(|name| Place { name, ..Place::default() }));
    }
    let town = store::get(conn, work.run.person).await?.town;
    Ok(town.filter(|town| town.name != SHARED_LOCATION))
}

/// What a step on the web is told of the person.
pub async fn context(work: &Work) -> sqlx::Result<String> {
    let settings = store::get(&mut *work.services.conn().await?, work.run.person).await?;
    let units = if settings.uses_fahrenheit(&work.person) { "Fahrenheit" } else { "Celsius" };
    let town =
        known_town(work).await?.map(|town| format!("They are in {}. ", places::label(&town)));
    Ok(format!("{}They use {units}.\n", town.unwrap_or_default()))
}
