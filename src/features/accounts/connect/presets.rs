//! Providers that take an app password. A preset only fills the form in, so its servers are
//! checked like any that a person types.

use serde::Deserialize;

use crate::connectors::imap::Security;

pub struct Preset {
    pub key: &'static str,
    pub name: &'static str,
    pub tagline: &'static str,
    pub example: &'static str,
    /// The page on which an app password is made, and what to do there.
    pub guide: Option<(&'static str, &'static str)>,
    pub imap: &'static str,
    pub smtp: (&'static str, u16, Security),
    /// `None` if an app password cannot open its calendars.
    pub caldav: Option<&'static str>,
}

pub static PRESETS: [&Preset; 4] = [&ICLOUD, &FASTMAIL, &GMAIL, &OTHER];

static ICLOUD: Preset = Preset {
    key: "icloud",
    name: "iCloud",
    tagline: "Mail and calendar",
    example: "you@icloud.com",
    guide: Some((
        "account.apple.com",
        "Under Sign-In and Security, choose App-Specific Passwords and make one.",
    )),
    imap: "imap.mail.me.com",
    smtp: ("smtp.mail.me.com", 587, Security::StartTls),
    caldav: Some("https://caldav.icloud.com"),
};

static FASTMAIL: Preset = Preset {
    key: "fastmail",
    name: "Fastmail",
    tagline: "Mail and calendar",
    example: "you@fastmail.com",
    guide: Some((
        "app.fastmail.com/settings/security",
        "Make a new app password with access to mail and calendars.",
    )),
    imap: "imap.fastmail.com",
    smtp: ("smtp.fastmail.com", 465, Security::Tls),
    caldav: Some("https://caldav.fastmail.com"),
};

static GMAIL: Preset = Preset {
    key: "gmail",
    name: "Gmail",
    tagline: "Mail only",
    example: "you@gmail.com",
    guide: Some((
        "myaccount.google.com/apppasswords",
        "Make an app password. Google offers this once 2-Step Verification is on.",
    )),
    imap: "imap.gmail.com",
    smtp: ("smtp.gmail.com", 465, Security::Tls),
    caldav: None,
};

pub static OTHER: Preset = Preset {
    key: "other",
    name: "Another provider",
    tagline: "IMAP, SMTP and CalDAV",
    example: "you@example.com",
    guide: None,
    imap: "",
    smtp: ("", 465, Security::Tls),
    caldav: Some(""),
};

impl Preset {
    pub fn named(key: &str) -> Option<&'static Self> {
        PRESETS.into_iter().find(|preset| preset.key == key)
    }
}

/// The provider that was picked. As a query, it keeps the page's own links relative.
#[derive(Deserialize)]
pub(super) struct Pick {
    #[serde(default)]
    pub with: String,
}
