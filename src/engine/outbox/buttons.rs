//! The answers that a part invites. A button only texts its label, so it can do nothing that
//! typing could not.

use super::delivery::Delivery;
use crate::base::MessageKind;

const FOR_A_REMINDER: [&str; 3] = ["Done", "Snooze 10", "Snooze 60"];

pub fn offered(part: &Delivery) -> Vec<Vec<String>> {
    match part.kind {
        MessageKind::Reminder => vec![FOR_A_REMINDER.map(String::from).into()],
        _ => part.codes.iter().map(|it| vec![format!("OK {it}"), format!("NO {it}")]).collect(),
    }
}
