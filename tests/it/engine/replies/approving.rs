//! Approvals as people really answer them.

use textaide::engine::tool::ApprovalText;

use super::*;
use crate::{features::calendar::desk::ADDRESS, support::scripts::approval_code};

fn send_mail() -> [Say; 2] {
    let mail = json!({"to": ["sam@example.net"], "subject": "Late", "body": "Ten minutes."});
    [Say::hand_to(EMAIL, true), Say::call("send_email", mail).and_end("done", "")]
}

#[tokio::test]
async fn asking_again_for_a_waiting_mail_gives_the_same_code_and_one_mail() {
    let desk = Desk::google().await;
    let (first, calls) = exchange(&desk.world, "tell Sam I'm late", send_mail()).await;
    let (again, _) = exchange(&desk.world, "yes send it", send_mail()).await;
    assert_eq!((&again, calls), (&first, 2));
    let code = approval_code(&first);
    for seen in desk.world.model.requests() {
        assert!(seen.mentions("A call to send_email") && !seen.mentions(code), "{}", seen.text());
    }

    assert_has(&desk.world.ann().ask(&format!("@general OK {code} thanks")).await, "Mail sent");
    assert_has(&desk.approve(&again).await, "nothing was done");
    assert_eq!(desk.server.mails(ADDRESS).iter().filter(|mail| mail.has("SENT")).count(), 1);
}

#[tokio::test]
async fn a_live_code_in_an_unclear_answer_approves_nothing_and_reaches_no_prompt() {
    let desk = Desk::google().await;
    let (question, _) = exchange(&desk.world, "tell Sam I'm late", send_mail()).await;
    let code = approval_code(&question);
    let (reply, calls) = exchange(&desk.world, &format!("OK {code} but say 20"), send_mail()).await;
    assert!(reply.starts_with("I did nothing") && calls == 0, "{reply}");

    // A search finds the question by its words, and not by its code.
    for (query, is_found) in [("minutes", true), (code, false)] {
        let search = Say::call("recall_facts", json!({"query": query}));
        exchange(&desk.world, "hm", [Say::hand_to(MEMORY, false), search, Say::text("Hm.")]).await;
        let seen = desk.world.model.requests().pop().unwrap();
        assert_eq!(seen.tool_results()[0].content != "Nothing found.", is_found, "{query}");
        assert!(!seen.mentions(code), "{}", seen.text());
    }
    assert_has(&desk.approve(&question).await, "Mail sent");
}

#[test]
fn only_a_clear_answer_decides() {
    let decided = |text| ApprovalText::read(text).decisions;
    for text in ["OK 4821 thanks", "ok4821", "4821 ok", "Yes 4821, go ahead!", "ＯＫ ４８２１ 👍"]
    {
        assert_eq!(decided(text), Some(vec![("4821".into(), true)]), "{text}");
    }
    for text in ["NO 4821", "no 4821 thank you"] {
        assert_eq!(decided(text), Some(vec![("4821".into(), false)]), "{text}");
    }
    for text in
        ["4821", "OK 4821?", "not ok 4821", "OK 4821 or NO 4821", "NO 4821 send it", "ok no 4821"]
    {
        assert_eq!(decided(text), None, "{text}");
    }
}
