//! Records mail that has been handed to a service. None of it can be taken back.

use crate::{
    base::Text,
    connectors::mail::{EmailAddress, Filed, Letter},
    engine::tool::{ActionResult, Reversal, Scope, quote},
};

/// `certain` is false when the service never said whether it took the mail. `untrusted` is true
/// for a reply, whose subject and recipients an outsider wrote.
pub async fn record(
    scope: &mut Scope<'_>,
    letter: &Letter,
    filed: Filed,
    certain: bool,
    untrusted: bool,
) -> ActionResult<Text> {
    let (to, subject) = (listed(letter.to()), quote(letter.subject()));
    let receipt = match (filed, certain) {
        (Filed::Sent, true) => format!("Mail sent to {to}: {subject}"),
        (Filed::Draft, true) => format!("Draft saved, not sent, to {to}: {subject}"),
        (Filed::Sent, false) => format!(
            "I can't tell whether this mail went to {to}: {subject}\n\
             I won't send it again by myself. Check with them before you resend it."
        ),
        (Filed::Draft, false) => {
            format!("I can't tell whether this draft to {to} was saved: {subject}")
        }
    };
    Ok(scope.record(Text::marked(receipt, untrusted), Reversal::Impossible).await?)
}

pub fn listed(addresses: &[EmailAddress]) -> String {
    quote(&addresses.iter().map(EmailAddress::as_str).collect::<Vec<_>>().join(", "))
}
