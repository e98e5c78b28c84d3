//! "weather", "weather in Paris tomorrow", and the answer to "Which town are you in?".

use serde_json::json;

use super::{
    places::{self, Fit, Found, Nearness},
    question,
    tools::{GetWeather, SetWeather},
};
use crate::{
    base::{is_among, words},
    engine::{
        command::{AnyShortcut, Meaning, Sent, Shortcut, ShortcutAction, Typed},
        run::Work,
        tool::ActionError,
    },
    when,
};

const MOST_WORDS_IN_PLACE: usize = 5;
/// What follows one of these is meant as a town.
const DECLARING_LEADS: [&str; 2] = ["i live in ", "my town is "];
/// What follows one of these may be anything: "I'm in hospital".
const LEADS: [&str; 6] = ["i'm in ", "i\u{2019}m in ", "im in ", "i am in ", "it's ", "in "];
/// Everyday answers. Somewhere there is a village of each name.
const NOT_PLACES: &str = "no nope nah yes yeah yep ok okay k hi hey hello why what thanks thank \
    thx ty stop cancel skip later never nevermind mind none nothing home here there work school \
    cool nice great good fine sure perfect awesome wow lol haha hmm oh oops sorry wait maybe done \
    bye morning night help please right alright true love sweet cheers";
/// Words of a sentence, which the name of a town hardly ever holds.
const SENTENCE_WORDS: &str = "i im ill ive me my mine you your we our he she his her it its they \
    this that is are was am be not dont cant did does have has can what whats who how why when to \
    for with at about and call text tell remind remember add send buy get set show spent pay pin \
    code password thanks please today tomorrow tonight";

#[derive(Debug)]
struct WeatherShortcut {
    place: Option<String>,
    when: String,
}

impl Shortcut for WeatherShortcut {
    fn meaning(&self) -> Meaning {
        Meaning::Likely
    }

    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        // A model may know what "weather at soccer" means.
        if let Some(place) = &self.place
            && work.services.models.is_some()
            && !may_be_place(work, place).await?
        {
            return Ok(None);
        }
        Ok(Some(ShortcutAction::Call(&GetWeather, json!({"place": self.place, "when": self.when}))))
    }
}

pub fn recognise(words: Typed, sent: Sent) -> Option<Box<dyn AnyShortcut>> {
    let words = words.skip("what's|whats|what is|how's|hows|how is").skip("the");
    let day = ["today", "tomorrow", "tonight"]
        .into_iter()
        .find_map(|day| words.after(&format!("{day}'s|{day}s|{day}")).map(|rest| (day, rest)));
    let rest = day
        .map_or(words, |(_, rest)| rest)
        .after("weather|weather forecast|forecast")?
        .skip("like");
    let time = |words: Typed| match day {
        Some((day, _)) => words.is_empty().then(|| day.to_owned()),
        None if words.is_empty() || words.is("now|right now") => Some(String::new()),
        None => {
            let phrase = words.skip("for").text();
            when::range(phrase, sent.now, sent.zone).is_ok().then(|| phrase.to_owned())
        }
    };
    let (place, when) = time(rest).map(|when| (None, when)).or_else(|| {
        let mut cuts = rest.after("in|for")?.cuts().skip(1).take(MOST_WORDS_IN_PLACE);
        cuts.find_map(|(place, end)| Some((Some(place.text().to_owned()), time(end)?)))
    })?;
    Some(Box::new(WeatherShortcut { place, when }))
}

/// Takes the text as the place that the last reply asked for, if it names one. The text may be
/// about anything, so the weather service sees it only if it is plainly a place.
pub async fn take_answer(work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
    let request = work.run.request.trim();
    let declared = after_any(&DECLARING_LEADS, request);
    let text = declared.or_else(|| after_any(&LEADS, request)).unwrap_or(request);
    let text = text.trim_end_matches(['.', '!']);
    let is_location = places::coordinates(text).is_some() && request.lines().count() == 1;
    if work.run.untrusted || !(is_location || looks_like_place(text)) {
        return Ok(None);
    }
    let is_plainly_place = is_location || declared.is_some() || places::is_well_known(text);
    // Ordinary texts end here, before they cost a query.
    if !is_plainly_place && work.services.models.is_some() && !places::ends_with_region(text) {
        return Ok(None);
    }
    let Some(question) = question::waiting(work).await? else { return Ok(None) };
    // "Illinois" answers "Which Springfield?". Only what stands before the comma is sent.
    let name = question.name.filter(|_| !places::has_digit(text));
    let repeats_name = name.as_ref().is_some_and(|name| words(text).starts_with(&words(name)));
    let narrowed = name.map(|name| format!("{name}, {text}"));
    let whole = (is_plainly_place || repeats_name).then(|| text.to_owned());
    for place in narrowed.into_iter().chain(whole) {
        if is_place(work, &place).await? {
            return Ok(Some(match question.is_for_town {
                true => {
                    ShortcutAction::Call(&SetWeather, json!({"town": place, "when": question.when}))
                }
                false => ShortcutAction::Call(
                    &GetWeather,
                    json!({"place": place, "when": question.when}),
                ),
            }));
        }
    }
    Ok(None)
}

fn after_any<'a>(leads: &[&str], text: &'a str) -> Option<&'a str> {
    leads.iter().find_map(|lead| {
        let (start, rest) = text.split_at_checked(lead.len())?;
        start.eq_ignore_ascii_case(lead).then_some(rest)
    })
}

/// Whether a text has the shape of a place's name.
fn looks_like_place(text: &str) -> bool {
    let is_plain = |c: char| !c.is_ascii() || c.is_alphanumeric() || " ,.'-".contains(c);
    let name = places::without_postcode(text);
    let all = words(name);
    if words(text).len() > MOST_WORDS_IN_PLACE
        || !text.chars().all(is_plain)
        || all.iter().all(|word| is_among(NOT_PLACES, word))
    {
        return false;
    }
    if places::has_digit(name) {
        return places::is_postcode(name);
    }
    // The last word may be a region, as in "Portland ME".
    let has_region = all.last().is_some_and(|word| places::is_short_form(word));
    let is_sentence = all[..all.len() - usize::from(has_region)]
        .iter()
        .any(|word| is_among(SENTENCE_WORDS, word));
    !is_sentence && (name == text || has_region || name.contains(','))
}

/// During an outage a model reads the text, if there is one, since it may be no answer at all.
async fn is_place(work: &Work, text: &str) -> anyhow::Result<bool> {
    let nearness = Nearness::Likely(work.person.zone);
    match places::find_fitting(&work.services, text, nearness, Fit::WholeName).await {
        Ok(found) => Ok(!matches!(found, Found::None)),
        Err(ActionError::Failed(error)) => Err(error),
        Err(_) => Ok(work.services.models.is_none()),
    }
}

/// True during an outage too, so that the tool tells the person of it.
async fn may_be_place(work: &Work, text: &str) -> anyhow::Result<bool> {
    if words(text).iter().all(|word| is_among(NOT_PLACES, word)) {
        return Ok(false);
    }
    match places::find(&work.services, text, Nearness::Likely(work.person.zone)).await {
        Ok(Found::None) => Ok(false),
        Err(ActionError::Failed(error)) => Err(error),
        Ok(_) | Err(_) => Ok(true),
    }
}
