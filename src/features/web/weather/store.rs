//! A person's town and units, and how a change to them is undone.

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{
    base::{Person, PersonId, is_among, phrases::PSEUDO_REGION},
    connectors::web::Place,
    db::Conn,
    engine::tool::{ActionResult, Reversal, Scope, Undone},
};

const FAHRENHEIT_COUNTRIES: &str = "US PR GU VI AS MP BS BZ KY LR PW FM MH";
/// The same places, as parts of their zones' names.
const FAHRENHEIT_ZONES: &str = "New_York Chicago Denver Los_Angeles Phoenix Anchorage Honolulu \
    Detroit Boise Juneau Sitka Nome Yakutat Metlakatla Adak Menominee Indiana Indianapolis Kentucky \
    Louisville North_Dakota US Puerto_Rico Guam Saipan Pago_Pago St_Thomas Nassau Belize Cayman \
    Monrovia Palau Pohnpei Chuuk Kosrae Majuro Kwajalein";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Settings {
    pub town: Option<Place>,
    /// Only what the person chose.
    pub fahrenheit: Option<bool>,
}

impl Settings {
    /// Their choice, or else the custom at home. A trip does not change it.
    pub fn uses_fahrenheit(&self, person: &Person) -> bool {
        let locale = person.locale();
        // A region in digits, such as 001, is no country.
        let is_country = |it: &&str| it.starts_with(char::is_alphabetic) && *it != PSEUDO_REGION;
        let of_town = self.town.as_ref().map(|it| it.country_code.as_str()).filter(is_country);
        let country = of_town.or(locale.region().filter(is_country));
        let home = person.trip.map_or(person.zone, |trip| trip.home);
        self.fahrenheit.unwrap_or_else(|| match country {
            Some(country) => is_among(FAHRENHEIT_COUNTRIES, country),
            None => home.name().split('/').any(|part| is_among(FAHRENHEIT_ZONES, part)),
        })
    }
}

pub async fn get(conn: &mut Conn, person: PersonId) -> sqlx::Result<Settings> {
    sqlx::query!(
        r#"select town as "town: Json<Place>", fahrenheit from weather_settings where person_id = $1"#,
        person.0,
    )
    .map(|row| Settings { town: row.town.map(|town| town.0), fahrenheit: row.fahrenheit })
    .fetch_optional(conn)
    .await
    .map(Option::unwrap_or_default)
}

pub async fn set(conn: &mut Conn, person: PersonId, settings: &Settings) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into weather_settings values ($1, $2, $3)
         on conflict (person_id) do update set town = excluded.town, fahrenheit = excluded.fahrenheit",
        person.0,
        settings.town.as_ref().map(Json) as _,
        settings.fahrenheit,
    )
    .execute(conn)
    .await
    .map(drop)
}

#[derive(Serialize, Deserialize)]
pub struct SettingsBefore(pub Settings);

impl Reversal for SettingsBefore {
    fn tag() -> &'static str {
        "weather_settings"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        set(scope.conn, scope.person.id, &self.0).await?;
        Ok(Undone::AsBefore)
    }
}
