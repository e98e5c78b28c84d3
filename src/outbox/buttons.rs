//! The answers that a part invites. A button only texts its label, so it can do nothing that
//! typing could not.

use crate::{domain::MessageKind, store::delivery::Delivery};

const FOR_A_REMINDER: [&str; 3] = ["Done", "Snooze 10", "Snooze 60"];

pub fn offered(part: &Delivery) -> Vec<Vec<String>> {
    match part.kind {
        MessageKind::Reminder => vec![FOR_A_REMINDER.map(String::from).into()],
        _ => part.body.lines().filter_map(approval).collect(),
    }
}

/// The two answers in "Reply OK 4821 or NO 4821".
fn approval(line: &str) -> Option<Vec<String>> {
    let (code, again) = line.strip_prefix("Reply OK ")?.split_once(" or NO ")?;
    let is_code = code.len() == 4 && code.bytes().all(|byte| byte.is_ascii_digit());
    (is_code && again.starts_with(code)).then(|| vec![format!("OK {code}"), format!("NO {code}")])
}
