//! "I am in London till Tuesday", "home" and the like.

use chrono_tz::Tz;
use serde_json::json;

use super::tools::SetZone;
use crate::{
    engine::{
        command::{AnyShortcut, Meaning, Sent, Shortcut, ShortcutAction, Typed},
        conversation::{Question, focus},
        run::Work,
    },
    when::{self, places},
};

#[derive(Debug)]
pub enum PlaceShortcut {
    Zone(Tz),
    Travel {
        zone: Tz,
        until: String,
        town: String,
    },
    /// The end of a trip.
    Home,
    /// A bare place, which sets the zone only as the answer to a guess.
    Place(Tz),
}

impl Shortcut for PlaceShortcut {
    fn meaning(&self) -> Meaning {
        match self {
            Self::Zone(_) | Self::Travel { .. } => Meaning::Certain,
            Self::Home => Meaning::Likely,
            Self::Place(_) => Meaning::BareAnswer,
        }
    }

    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        let arguments = match self {
            Self::Place(_) if !was_asked_for_city(work).await? => None,
            Self::Zone(zone) | Self::Place(zone) => Some(json!({"timezone": zone})),
            Self::Travel { zone, until, town } => {
                Some(json!({"timezone": zone, "until": until, "town": town}))
            }
            Self::Home => work.person.trip.map(|trip| json!({"timezone": trip.home})),
        };
        Ok(arguments.map(|arguments| ShortcutAction::Call(&SetZone, arguments)))
    }
}

async fn was_asked_for_city(work: &Work) -> sqlx::Result<bool> {
    let said = focus::last_said(&mut *work.services.conn().await?, work.run.thread).await?;
    Ok(said.is_some_and(|said| said.question == Some(Question::Zone)))
}

pub fn recognise(words: Typed, sent: Sent) -> Option<Box<dyn AnyShortcut>> {
    Some(Box::new(place(words, sent)?))
}

fn place(words: Typed, sent: Sent) -> Option<PlaceShortcut> {
    if words.is_question() {
        return None;
    }
    if words.skip("i'm|im|i am").is("home|back home") {
        return Some(PlaceShortcut::Home);
    }
    if let Some(rest) = words.skip("set|change").skip("my").after("timezone|time zone") {
        return places::find_zone(rest.skip("is|to").text()).map(PlaceShortcut::Zone);
    }
    let rest = words.skip("i'm in|im in|i am in|landed in|just landed in|i landed in|arrived in");
    let stay = rest.cuts().find_map(|(place, end)| {
        let length = end.starts_with("for").then_some(end);
        Some((place, end.after("till|until|til|through|thru|back|back on").or(length)?))
    });
    let Some((place, end)) = stay else {
        // Someone who has just landed is not correcting a guess about where they live.
        let place = words.skip("i'm in|im in|i am in");
        return places::find_zone(place.text()).map(PlaceShortcut::Place);
    };
    let zone = places::find_zone(place.text()).filter(|_| rest.len() < words.len())?;
    let until = when::end_of_stay(end.text(), sent.now, zone).ok()?;
    // "I'm in PT till 5" is an appointment.
    let is_a_stay = until > sent.now && !when::names_time(end.text(), zone);
    is_a_stay.then(|| PlaceShortcut::Travel {
        zone,
        until: end.text().to_owned(),
        town: place.text().to_owned(),
    })
}
