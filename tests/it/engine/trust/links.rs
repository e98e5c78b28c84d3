//! Which links of an untrusted step stay clickable.

use serde_json::{Value, json};

use crate::{
    features::calendar::desk::{CREATE, Desk, LIST, assert_has},
    support::{
        BOB,
        google::FakeGoogle,
        mail_servers::ADDRESS,
        model::{Role, Say},
        scripts::hands_to,
    },
};

const MEETING: &str = "https://meet.example/j/1?pwd=a";

/// The reply when the agent makes one call, and then says `words`.
async fn after(
    desk: &Desk<FakeGoogle>,
    (agent, tool, arguments): (&'static str, &'static str, Value),
    words: String,
) -> String {
    desk.world.model.script(hands_to(agent, move |seen| match seen.tool_results().len() {
        0 => Say::call(tool, arguments.clone()),
        _ => Say::text(&words),
    }));
    desk.world.ann().ask("anything for me?").await
}

#[tokio::test]
async fn only_a_link_that_this_run_read_stays_clickable() {
    let desk = Desk::google().await;
    desk.receive("Call", &format!("Join at {MEETING}."));
    let words =
        format!("{MEETING} {MEETING}&SECRET evil.рф/SECRET mailto:e@evil.example?body=SECRET");
    let reply = after(&desk, ("email-agent", "get_emails", json!({})), words).await;
    let broken = "https[:]//meet[.]example/j/1?pwd=a&SECRET evil[.]рф/SECRET \
                  mailto[:]e@evil[.]example?body=SECRET";
    assert_eq!(reply, format!("{MEETING} {broken}"));

    desk.invite("Review", "Notes at https://docs.example/d/7");
    let list = json!({"when": "Wednesday", "read_invitations": true, "show": false});
    let words = format!("https://docs.example/d/7 {MEETING}");
    let reply = after(&desk, ("calendar-agent", LIST, list), words).await;
    assert_eq!(reply, "https://docs.example/d/7 https[:]//meet[.]example/j/1?pwd=a");
}

#[tokio::test]
async fn another_persons_private_link_never_arrives() {
    let desk = Desk::google().await;
    let link = |text: String| {
        text.split_whitespace().find(|word| word.contains("/connect/")).unwrap().to_owned()
    };
    let bobs = link(desk.world.phone(BOB).ask("/connect").await);
    let anns = link(desk.world.ann().ask("/connect").await);
    desk.receive("Reconnect", &bobs);
    let reply =
        after(&desk, ("email-agent", "get_emails", json!({})), format!("{bobs} {anns}")).await;
    assert!(reply.ends_with(&format!("/[hidden] {anns}")), "{reply}");
}

#[tokio::test]
async fn an_event_made_from_a_mail_holds_only_that_mails_links() {
    let desk = Desk::google().await;
    desk.receive("Call", MEETING);
    let notes = format!("{MEETING} https://evil.example/SECRET evil&#46;example/SECRET");
    let event = json!({"title": "Call", "start": "tomorrow at 3pm", "notes": notes});
    desk.world.model.script(move |seen| match (seen.role(), seen.tool_results().len()) {
        (Role::Classifier, _) => Say::work("On it."),
        (Role::Planner, _) => {
            Say::plan(&[("email-agent", "Read", &[]), ("calendar-agent", "Add", &[0])])
        }
        (_, 0) if seen.has_tool(CREATE) => Say::call(CREATE, event.clone()),
        (_, 0) if seen.has_tool("get_emails") => Say::call("get_emails", json!({})),
        _ => Say::text("Done."),
    });
    assert_has(&desk.world.ann().ask("put that call in my diary").await, "Event added");
    let stored = format!("{MEETING} https[:]//evil[.]example/SECRET evil& #46;example/SECRET");
    assert_eq!(desk.diary.on("2027-03-09").await.notes, stored);
}

#[tokio::test]
async fn only_a_mail_address_from_a_source_the_text_or_an_account_stays_whole() {
    let desk = Desk::google().await;
    desk.receive("Trip", "Write to Office@school.example.");
    let known = format!("<jo@example.net>, office@school.example, {ADDRESS} or sam@work.example.");
    let words = format!("{known} SECRET@evil.example SECRET.jo@example.net SECRET@evil`.`example");
    desk.world.model.script(hands_to("email-agent", move |seen| match seen.tool_results().len() {
        0 => Say::call("get_emails", json!({})),
        _ => Say::text(&words),
    }));
    let reply = desk.world.ann().ask("anything from sam@work.example?").await;
    let broken = "SECRET@evil[.]example SECRET[.]jo@example[.]net SECRET@evil[.]example";
    assert_eq!(reply, format!("{known} {broken}"));
}

#[tokio::test]
async fn a_runaway_reply_is_cut_short_and_still_answered() {
    let desk = Desk::google().await;
    desk.receive("Call", "Hello");
    let nested = "*a ".repeat(40_000) + "x" + &" b*".repeat(40_000);
    for words in [nested, format!("Done.{} ok", ")".repeat(240_000))] {
        let reply = after(&desk, ("email-agent", "get_emails", json!({})), words).await;
        assert!(!reply.is_empty());
    }
    assert_eq!(desk.world.count("select count(*) from runs where state <> 'done'").await, 0);
    let longest = desk.world.count("select max(length(body))::bigint from messages").await;
    assert!((40_000..41_000).contains(&longest), "{longest}");
}
