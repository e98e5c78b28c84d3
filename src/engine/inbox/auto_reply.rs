//! Ends a loop with an auto-responder. It writes only after we do, so we say once that we are
//! stopping, and ignore its reply.

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    rate,
    senders::{SenderState, Streak},
};
use crate::base::config::Config;

/// A text that comes again later than this is a new request.
const REPEAT_WITHIN: TimeDelta = TimeDelta::minutes(15);
/// A text that comes this soon after a message of ours is a quick turn.
const QUICK: TimeDelta = TimeDelta::seconds(30);
/// Providers date a text to the second.
const ROUNDING: TimeDelta = TimeDelta::seconds(1);
/// The limit on quick turns is this or twice the rate limit, whichever is more.
const LEAST_QUICK_TURNS: i32 = 40;
const PAUSE: TimeDelta = TimeDelta::minutes(1);
/// With this many texts waiting, the sender is not taking turns with us.
const FLOOD: i32 = 5;

const REPEATED: &str = "That text keeps coming, like an auto-reply, so I did not act on it and \
                        will ignore it for 15 minutes. Send anything else to go on.";
const ENDLESS: &str = "These texts look like auto-replies, so I did not act on the last one, and \
                       will take only commands and reminders for a little while.";

/// A text that is no command or approval code.
pub struct Candidate<'a> {
    /// `None` if it has attachments, and so is not known to be like any other.
    pub request: Option<&'a str>,
    pub is_shortcut: bool,
    pub has_model: bool,
    pub said_at: DateTime<Utc>,
    pub turn: rate::Turn,
}

pub enum Response {
    Answer,
    Stop(&'static str),
    Ignore,
}

/// Also returns the sender's streak with this text counted.
pub fn judge(config: &Config, state: &SenderState, text: &Candidate) -> (Response, Streak) {
    let (before, last) = (state.streak, state.last_text.as_ref());
    let most_repeats = config.repeat_limit.get().try_into().unwrap_or(i32::MAX);
    let most_turns = LEAST_QUICK_TURNS.max(rate::limit(config, &state.allowance).saturating_mul(2));
    let is_within = |at: Option<DateTime<Utc>>, span| {
        at.is_some_and(|at| (-ROUNDING..=span).contains(&(text.said_at - at)))
    };
    let is_same = last.is_some_and(|last| Some(last.body.as_str()) == text.request);
    if text.is_shortcut && !is_same {
        return (Response::Answer, Streak::default());
    }
    let pause = if text.has_model { PAUSE } else { REPEAT_WITHIN };
    if (is_same && before.repeats > most_repeats && is_within(before.stopped_at, REPEAT_WITHIN))
        || (before.quick_turns > most_turns && is_within(before.stopped_at, pause))
    {
        return (Response::Ignore, before);
    }

    let before = if before.stopped_at.is_some() { Streak::default() } else { before };
    let step = i32::from(last.is_some_and(|last| last.was_followed));
    // A text that led to work, such as "check my mail", may be meant each time.
    let repeats = last.is_some_and(|last| {
        is_same && !last.led_to_work && is_within(Some(last.sent_at), REPEAT_WITHIN)
    });
    // Without a model, no budget ends a slow loop, and a long chat is unlikely to be human.
    let quick = if text.has_model { QUICK } else { REPEAT_WITHIN };
    let is_quick = is_within(state.last_said_at, quick)
        && text.turn.behind < FLOOD
        && !last.is_some_and(|last| last.led_to_work);
    let streak = Streak {
        repeats: if repeats { before.repeats.saturating_add(step) } else { 1 },
        quick_turns: if is_quick { before.quick_turns.saturating_add(step) } else { 0 },
        stopped_at: None,
    };
    let stop =
        |notice| (Response::Stop(notice), Streak { stopped_at: Some(text.said_at), ..streak });
    if streak.quick_turns > most_turns {
        stop(ENDLESS)
    } else if streak.repeats > most_repeats {
        stop(REPEATED)
    } else {
        (Response::Answer, streak)
    }
}
