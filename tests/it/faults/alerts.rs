//! Extra people who only listen, while events and watched mail keep coming.

use chrono::{SecondsFormat, TimeDelta, Utc};
use serde_json::json;

use super::{
    chaos::Copies,
    pace::Pace,
    traffic::{address, tell},
};
use crate::{
    features::mail::provider::mail,
    support::{World, google::FakeGoogle},
};

/// Their numbers follow those of the people who text.
const FIRST: usize = 5000;
/// Of mails, and of events. Past 50 a day, mail is summed up.
const MOST_NEWS: usize = 40;

pub struct Watcher {
    pub person: usize,
    news: usize,
}

/// One for every twenty `people`, and two at least. Each has an alert and a watch.
pub async fn watchers(
    world: &World,
    copies: &Copies,
    google: &FakeGoogle,
    people: usize,
    news: usize,
) -> Vec<Watcher> {
    let numbers = FIRST..FIRST + people.div_ceil(20).max(2);
    let watchers: Vec<_> =
        numbers.map(|person| Watcher { person, news: news.min(MOST_NEWS) }).collect();
    for watcher in &watchers {
        let address = address(watcher.person);
        tell(world, copies, watcher.person, "/quiet off".into()).await;
        world.connect_google(&address, google, &watcher.account()).await;
        let watches = format!(
            r#"insert into watches
                   (person_id, thread_id, address, query, untrusted, since, next_at, rule, kind)
               select person_id, threads.id, address, query, false, now() - interval '1 minute',
                      now(), rule::jsonb, rule::jsonb ->> 'kind'
               from addresses join threads using (person_id),
                    (values ('from:school', '{{"kind": "mail"}}'),
                            ('', '{{"kind": "event", "minutes_before": 1}}')) it (query, rule)
               where address = '{address}' returning id"#
        );
        world.count(&watches).await;
    }
    world.settle().await;
    watchers
}

impl Watcher {
    fn account(&self) -> String {
        format!("watcher{}@example.com", self.person)
    }

    /// Even ones are mails, and odd ones are events.
    pub fn labels(&self) -> Vec<String> {
        (0..2 * self.news).map(|number| format!("p{}n{number}", self.person)).collect()
    }

    /// Spreads their mails and events over the traffic.
    pub async fn get_news(&self, world: &World, google: &FakeGoogle, pace: &Pace) {
        let account = self.account();
        for (turn, labels) in self.labels().chunks(2).enumerate() {
            pace.reached(turn, self.news).await;
            let raw = mail("lee@school.example", &labels[0], "Bring boots.");
            google.file_mail(&account, raw.as_bytes(), Utc::now(), &["INBOX", "UNREAD"]);
            // Its alert is due in five seconds.
            let [start, end] = [65, 600].map(|seconds| {
                let time = Utc::now() + TimeDelta::seconds(seconds);
                json!({"dateTime": time.to_rfc3339_opts(SecondsFormat::Secs, true), "timeZone": "UTC"})
            });
            let event = json!({"id": labels[1], "summary": labels[1], "start": start, "end": end});
            google.calendars.lock().unwrap().primary(&account).put(event);
            self.hurry(world).await;
        }
    }

    /// Brings their next poll forward by the minutes that it would wait. A poll that is under way
    /// gets a rival, as it does when its lease lapses.
    pub async fn hurry(&self, world: &World) {
        let due = "with unpaused as (delete from account_pauses)
                   update watches set next_at = now() where address = $1";
        // Postgres may be down, and then the next call makes up for it.
        sqlx::query(due).bind(address(self.person)).execute(world.pool()).await.ok();
    }
}
