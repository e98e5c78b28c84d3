//! Answering invitations. `backends` runs the first three tests on each back end.

use std::sync::atomic::Ordering;

use axum::http::Method;
use chrono::Utc;
use serde_json::{Value, json};
use textaide::connectors::{
    AccountError,
    calendar::{Event, Extent, Rsvp},
};

use super::{
    desk::{ADDRESS, Desk, LIST, assert_has, event_ids},
    fixtures::{Diary, document, new_event, timed},
};
use crate::support::{
    ANN, World,
    accounts::PRIVATE_HOSTS,
    google::{FakeGoogle, Fault},
    microsoft::FakeMicrosoft,
    model::{Role, Say},
    radicale::{
        Radicale,
        hosted::{Host, PREFERRED},
    },
    scripts::{approval_code, hands_to},
    until,
};

pub const ANSWER: &str = "answer_invitation";
const ACCEPTED: &str =
    "Accepted the invitation for Wed 10 Mar, 3:00 PM to 4:00 PM (just this one): Review";

/// A calendar service on which Jo can invite Ann.
pub trait Inviting {
    /// To "Review" with Al, on three Wednesdays from 10 March, at 15:00 in New York.
    async fn invite_weekly(&self);
}

fn weekly() -> Value {
    let jo = json!({"email": "jo@example.org", "self": false});
    let time = |at: &str| json!({"dateTime": at, "timeZone": "America/New_York"});
    json!({
        "id": "review", "summary": "Review", "organizer": jo, "creator": jo,
        "start": time("2027-03-10T15:00:00-05:00"), "end": time("2027-03-10T16:00:00-05:00"),
        "recurrence": ["RRULE:FREQ=WEEKLY;COUNT=3"],
        "attendees": [
            {"email": "al@example.org", "responseStatus": "tentative"},
            {"email": ADDRESS, "self": true, "responseStatus": "needsAction"},
        ],
    })
}

fn weekly_for(guest: &str) -> String {
    document(&[&format!(
        "UID:review\nDTSTAMP:20270301T000000Z\nSEQUENCE:4\nSUMMARY:Review\n\
         DTSTART;TZID=America/New_York:20270310T150000\nDTEND;TZID=America/New_York:20270310T160000\n\
         RRULE:FREQ=WEEKLY;COUNT=3\nORGANIZER:mailto:jo@example.org\n\
         ATTENDEE;PARTSTAT=TENTATIVE:mailto:al@example.org\n\
         ATTENDEE;PARTSTAT=NEEDS-ACTION;RSVP=TRUE:mailto:{guest}"
    )])
}

impl Inviting for FakeGoogle {
    async fn invite_weekly(&self) {
        self.calendars.lock().unwrap().primary(ADDRESS).put(weekly());
    }
}

impl Inviting for Radicale {
    async fn invite_weekly(&self) {
        self.put("review", &weekly_for(ADDRESS)).await;
    }
}

pub async fn an_answer_covers_the_series_or_one_occurrence(diary: Diary) {
    let (first, second) = (diary.on("2027-03-10").await, diary.on("2027-03-17").await);
    let invitation = diary.0.invitation(&first, Extent::Series).await.unwrap();
    assert_eq!((invitation.organizer.as_str(), invitation.answer), ("jo@example.org", None));

    diary.0.answer(&first, Extent::Series, Rsvp::Tentative, Utc::now()).await.unwrap();
    diary.0.answer(&second, Extent::Occurrence, Rsvp::Accept, Utc::now()).await.unwrap();
    for (event, answer) in [(&first, Rsvp::Tentative), (&second, Rsvp::Accept)] {
        let invitation = diary.0.invitation(event, Extent::Occurrence).await.unwrap();
        assert_eq!(invitation.answer, Some(answer));
    }
    let answered = diary.on("2027-03-17").await;
    assert_eq!(Event { chosen: second.chosen, ..answered }, second);
}

pub async fn a_declined_occurrence_leaves_the_list(diary: Diary) {
    let second = diary.on("2027-03-17").await;
    diary.0.answer(&second, Extent::Occurrence, Rsvp::Decline, Utc::now()).await.unwrap();
    assert_eq!(diary.march().await, ["03-10 15:00-16:00 Review", "03-24 15:00-16:00 Review"]);
    let now = diary.0.invitation(&second, Extent::Occurrence).await.map(|it| it.answer);
    assert!(matches!(now, Ok(Some(Rsvp::Decline)) | Err(AccountError::Gone)), "{now:?}");
}

pub async fn only_a_standing_invitation_can_be_answered(diary: Diary) {
    diary.create(&new_event("Lunch", timed("2027-03-11 12:00", 60))).await;
    let (own, invited) = (diary.on("2027-03-11").await, diary.on("2027-03-10").await);
    diary.delete("2027-03-10", Extent::Series).await;
    let not_invited = AccountError::refused("that event is not an invitation to this account");
    for (event, error) in [(own, not_invited), (invited, AccountError::Gone)] {
        assert_eq!(
            diary.0.answer(&event, Extent::Series, Rsvp::Accept, Utc::now()).await,
            Err(error)
        );
    }
}

#[tokio::test]
async fn google_tells_the_organiser_once_that_is_approved() {
    let desk = Desk::google().await;
    desk.server.invite_weekly().await;
    let question = desk.call_on("10 March", ANSWER, json!({"answer": "accept"})).await;
    assert_has(&question, "Accept the invitation for Wed 10 Mar, 3:00 PM to 4:00 PM");
    assert_has(&question, "Organiser, who is told: jo@example.org");
    assert!(desk.server.requests(Method::PATCH, "/events").is_empty());

    desk.server.fail_next(Method::PATCH, "/events", Fault::FailAfter);
    assert_eq!(
        desk.approve(&question).await,
        format!("{ACCEPTED}\nOrganiser, who is told: jo@example.org")
    );
    desk.call_on("10 March", ANSWER, json!({"answer": "accepted"})).await;
    assert_eq!(desk.last_result(), "That answer has been given already.");
    let [patch] = desk.server.requests(Method::PATCH, "/events").try_into().unwrap();
    assert_eq!(patch.uri.query(), Some("sendUpdates=all"));
    let mut guests = weekly()["attendees"].take();
    guests[1]["responseStatus"] = json!("accepted");
    assert_eq!(patch.body.parse::<Value>().unwrap(), json!({"attendees": guests}));
}

#[tokio::test]
async fn nobody_answers_for_the_owner_of_a_shared_calendar() {
    let desk = Desk::google().await;
    desk.server
        .calendars
        .lock()
        .unwrap()
        .add(ADDRESS, "bo@example.org", "Bo", "owner")
        .put(weekly());
    desk.call_on("10 March", ANSWER, json!({"answer": "decline"})).await;
    assert_has(&desk.last_result(), "not an invitation to this account");
}

#[tokio::test]
async fn caldav_changes_only_the_persons_line_and_says_whether_the_organiser_is_told() {
    let plain = "Your calendar server doesn't send answers, so tell jo@example.org yourself.";
    for (desk, guest, who) in [
        (Desk::caldav().await, ADDRESS, plain),
        (
            Desk::on(Radicale::hosted(Host::ICloud, None)).await,
            PREFERRED,
            "Organiser, who is told: jo@example.org",
        ),
    ] {
        desk.server.put("review", &weekly_for(guest)).await;
        let question =
            desk.call_on("10 March", ANSWER, json!({"answer": "decline", "series": true})).await;
        assert_has(&question, who);
        let answer = desk.approve(&question).await;
        assert!(answer.starts_with("Declined the invitation") && answer.ends_with(who), "{answer}");
        let stored = desk.server.documents().concat();
        assert_has(&stored, &format!("ATTENDEE;PARTSTAT=DECLINED:mailto:{guest}"));
        assert_has(&stored, "ATTENDEE;PARTSTAT=TENTATIVE:mailto:al@example.org");
        assert_has(&stored, "SEQUENCE:4");
    }
}

#[tokio::test]
async fn a_declined_invitation_can_still_be_accepted() {
    async fn check(desk: Desk<impl Inviting>) {
        desk.server.invite_weekly().await;
        let question = desk.call_on("10 March", ANSWER, json!({"answer": "decline"})).await;
        let requests = desk.world.model.requests_by(Role::Specialist);
        let id = requests
            .iter()
            .rev()
            .find(|it| it.tool_results().len() == 1)
            .map(event_ids)
            .unwrap()
            .remove(0);
        assert_has(&desk.approve(&question).await, "Declined the invitation");
        let question = desk.call(ANSWER, json!({"event_id": id, "answer": "accept"})).await;
        let prompt = desk.world.model.requests_by(Role::Specialist).last().unwrap().text();
        assert_has(&prompt, &format!("event_id {id}"));
        assert_has(&desk.approve(&question).await, ACCEPTED);
        assert_eq!(desk.diary.march().await.len(), 3);
    }
    check(Desk::google().await).await;
    check(Desk::caldav().await).await;
}

#[tokio::test]
async fn google_gets_no_second_answer_after_a_crash() {
    for (fault, is_stored) in [(Fault::HangAfter, true), (Fault::Hang, false)] {
        let (google, mut world) = (FakeGoogle::start().await, World::unstarted(&[]).await);
        world.settings.extend(google.env().map(|(name, value)| (name.to_owned(), value)));
        world.connect_google(ANN, &google, ADDRESS).await;
        google.invite_weekly().await;
        google.fail_next(Method::PATCH, "/events", fault);
        crash_answering(world, is_stored, || google.requests(Method::PATCH, "/events").len()).await;
    }
}

#[tokio::test]
async fn outlook_gets_no_second_answer_after_a_crash() {
    for (fault, is_stored) in [(Fault::HangAfter, true), (Fault::Hang, false)] {
        let (microsoft, mut world) = (FakeMicrosoft::start().await, World::unstarted(&[]).await);
        world.settings.extend(microsoft.env().map(|(name, value)| (name.to_owned(), value)));
        world.connect_microsoft(ANN, &microsoft, ADDRESS).await;
        microsoft.invite_weekly().await;
        microsoft.fail_next(Method::POST, "/accept", fault);
        crash_answering(world, is_stored, || microsoft.requests(Method::POST, "/accept").len())
            .await;
    }
}

#[tokio::test]
async fn caldav_gets_no_second_answer_after_a_crash() {
    for is_stored in [true, false] {
        let (mut server, world) =
            (Radicale::start().await, World::unstarted(&[PRIVATE_HOSTS]).await);
        server.invite_weekly().await;
        let writes = server.stall_writes(is_stored).await;
        world.connect_caldav(ANN, &server).await;
        crash_answering(world, is_stored, || writes.load(Ordering::SeqCst)).await;
    }
}

/// Kills the service once `answers` counts one, and lets another take over.
async fn crash_answering(world: World, is_stored: bool, answers: impl Fn() -> usize) {
    world.model.script(hands_to("calendar-agent", |seen| match seen.tool_results().len() {
        0 => Say::call(LIST, json!({"when": "10 March 2027", "show": false})),
        1 => Say::call(ANSWER, json!({"event_id": event_ids(seen)[0], "answer": "accept"})),
        _ => Say::text("Done."),
    }));
    let process = world.spawn().await;
    let ann = world.ann().via(&process);
    let question = ann.ask("accept the review").await;
    let approval = world.twilio.receive(&ann.address, &format!("OK {}", approval_code(&question)));
    let killing = async {
        until("the answer is on its way", async || answers() == 1).await;
        process.kill();
    };
    let (_, ()) = tokio::join!(ann.try_deliver(&approval), killing);

    let _successor = world.spawn().await;
    world.settle().await;
    let doubt = "I can't tell whether your answer went through";
    let told = world.ann().heard_with(if is_stored { "Accepted the invitation" } else { doubt });
    assert_eq!((told.len(), answers()), (1, 1), "{:?}", world.ann().heard());
}
