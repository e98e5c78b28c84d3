//! Twilio's errors, each with what to do next and an explanation for the operator. After an
//! error that is not listed, the person's other channel is tried.

use std::time::Duration;

use reqwest::StatusCode;

use crate::channels::error::{Failure, SendError};

const RETRY: Failure = Failure::Retry { after: None };
const RATE_LIMITED: (Failure, &str) = (RETRY, "Twilio is limiting the rate of requests.");
const BAD_CREDENTIALS: (Failure, &str) = (
    Failure::GiveUp,
    "Twilio refused the credentials. Check TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN.",
);

/// The code for a status callback that Twilio cannot use.
pub const BAD_CALLBACK: i32 = 21609;
/// The code for a text to someone who has sent STOP.
pub const OPTED_OUT: i32 = 21610;
/// The code for a WhatsApp text that was sent too long after the person's last.
pub const OUTSIDE_WINDOW: i32 = 63016;

fn known(code: i32) -> Option<(Failure, &'static str)> {
    use Failure::{GiveUp, OptedOut, OtherChannel, TooLong};
    Some(match code {
        11200 => (GiveUp, "Twilio could not reach the webhook. Check PUBLIC_URL."),
        14107 => (RETRY, "More than 30 replies went to one number in 30 seconds."),
        20003 => BAD_CREDENTIALS,
        20429 => RATE_LIMITED,
        21211 => (GiveUp, "The recipient's number is not valid."),
        21408 => (
            OtherChannel,
            "Texts to this country are switched off. Allow it in Twilio's geo permissions.",
        ),
        21608 | 572006 => {
            (OtherChannel, "A trial account cannot send this text. Upgrade the Twilio account.")
        }
        OPTED_OUT => (OptedOut, "The person has opted out. They can text START to resume."),
        21606 => {
            (OtherChannel, "The account cannot text from this number. Check TWILIO_PHONE_NUMBER.")
        }
        21614 => (OtherChannel, "The recipient's number is not a mobile number."),
        21617 => (TooLong, "The text is longer than Twilio allows."),
        21654 => (
            OtherChannel,
            "Twilio asks for a template, as it does on a trial account. Upgrade the account.",
        ),
        21656 => (
            OtherChannel,
            "The template did not accept the text. TWILIO_WHATSAPP_TEMPLATE_SID must name an \
             approved template with the one variable {{1}}.",
        ),
        21701 | 21703 | 21704 => (
            OtherChannel,
            "The Messaging Service is unknown or has no sender for this person. Check \
             TWILIO_MESSAGING_SERVICE_SID and its sender pool.",
        ),
        30003 => (RETRY, "The phone is switched off or out of reach."),
        30004 => (GiveUp, "The recipient or their carrier blocks texts from this number."),
        30005 => (OtherChannel, "The carrier does not know this number."),
        30006 => (OtherChannel, "The number is a landline, or its carrier takes no texts."),
        30007 => (OtherChannel, "The carrier filtered the text as spam."),
        30008 => (RETRY, "The carrier failed to deliver the text and gave no reason."),
        30019 => (TooLong, "The text has more segments than the carrier takes."),
        30032 => (OtherChannel, "This toll-free number has to be verified with Twilio first."),
        30034 => (
            OtherChannel,
            "US carriers refuse this number until it is registered for A2P 10DLC with Twilio.",
        ),
        63003 | 63024 => (OtherChannel, "WhatsApp cannot reach this number."),
        63015 => (
            OtherChannel,
            "The person has to join the WhatsApp sandbox, and join again every three days.",
        ),
        OUTSIDE_WINDOW => (
            Failure::WindowClosed,
            "WhatsApp allows free text for only 24 hours after the person's last message. Later \
             texts need TWILIO_WHATSAPP_TEMPLATE_SID or an SMS number.",
        ),
        63018 => (RETRY, "WhatsApp is limiting the rate of texts."),
        63038 => (GiveUp, "The Twilio account has reached its daily limit of texts."),
        63041 => (OtherChannel, "Meta has paused the WhatsApp template."),
        63049 => (
            OtherChannel,
            "Meta withheld the template as marketing. TWILIO_WHATSAPP_TEMPLATE_SID must name one \
             that is approved as Utility.",
        ),
        _ => return None,
    })
}

/// A request that Twilio refused. Codes get reassigned, so an unknown one goes by the status.
pub(super) fn refused(status: StatusCode, code: Option<i32>, after: Option<Duration>) -> SendError {
    let (kind, explanation) = code.and_then(known).unwrap_or(match status.as_u16() {
        401 => BAD_CREDENTIALS,
        429 => RATE_LIMITED,
        503 => (RETRY, "Twilio is unavailable for the moment."),
        // The text may have been stored before the failure.
        408 | 500.. => (Failure::Unclear, "Twilio failed while it handled the request."),
        _ => (Failure::OtherChannel, "Twilio refused the request."),
    });
    let kind = if kind == RETRY { Failure::Retry { after } } else { kind };
    let number = code.map_or(format!("HTTP {}", status.as_u16()), |code| format!("error {code}"));
    SendError { code, ..SendError::new(kind, format!("{explanation} (Twilio {number})")) }
}

/// A text that Twilio could not deliver, or is known to be unable to.
pub fn undelivered(code: Option<i32>) -> SendError {
    let unknown =
        (Failure::OtherChannel, "The text was not delivered. Twilio's message log says why.");
    let (kind, explanation) = code.and_then(known).unwrap_or(unknown);
    let number = code.map(|code| format!(" (Twilio error {code})")).unwrap_or_default();
    SendError { code, ..SendError::new(kind, format!("{explanation}{number}")) }
}
