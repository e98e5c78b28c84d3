//! Archives, marks, stars and trashes mail, and takes that back. The changes are journalled before
//! they are applied, and applying one again does nothing.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    base::{AccountId, Effect, Text, Words, clip},
    connectors::{
        AccountError, Purpose, accounts,
        mail::{Email, MailChange, MailId, Mailbox, Tidying},
    },
    engine::{
        reply::PartKind,
        run::Work,
        tool::{
            ActionError, ActionResult, Call, Outcome, Proposal, Reversal, Scope, Tool, Undone,
            quote,
        },
    },
    features::accounts::{Opened, Sources, mailboxes},
};

/// As many as one search gives.
const MOST_MAILS: usize = 50;
/// A larger batch has been listed in its approval.
const MOST_IN_A_RECEIPT: usize = 3;
const LONGEST_SENDER: usize = 40;
const LONGEST_SUBJECT: usize = 60;

pub struct Organize;

#[derive(Deserialize, JsonSchema)]
pub struct OrganizeArgs {
    email_ids: Vec<String>,
    action: Tidying,
}

impl Tool for Organize {
    const NAME: &str = "organize_emails";
    const DESCRIPTION: &str = "Tidy mails, all in one call.";
    type Args = OrganizeArgs;

    async fn propose(&self, call: &Call<'_>, args: &OrganizeArgs) -> ActionResult<Proposal> {
        let plan = call.plan(Plan::make(call.work, args)).await?;
        let (count, mails) = (plan.items.len(), mails(plan.items.len()));
        let order = match args.action {
            Tidying::Archive => phrase!(mail_ask_archive, mails),
            Tidying::Read => phrase!(mail_ask_read, count),
            Tidying::Unread => phrase!(mail_ask_unread, count),
            Tidying::Star => phrase!(mail_ask_star, mails),
            Tidying::Trash => phrase!(mail_ask_trash, mails),
        };
        let count = u32::try_from(count).unwrap_or(u32::MAX);
        Ok(Proposal::new(Effect::Change(count), listed(order, &plan.items)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: OrganizeArgs) -> ActionResult<Outcome> {
        let Plan { items, left_out } = call.plan(Plan::make(call.work, &args)).await?;
        let sources = mailboxes(call.work, Purpose::ReadMail).await?;
        let was_tried = !call.is_first_try().await?;
        let changes: Vec<_> = items.iter().map(|it| (it.account, it.change.clone())).collect();
        let results = apply(&sources, &changes).await;

        let (mut done, mut doubted, mut failed, mut reason) = (vec![], vec![], vec![], None);
        for (item, result) in items.into_iter().zip(results) {
            match result {
                Ok(()) => done.push(item),
                Err(AccountError::OutcomeUnknown) => doubted.push(item),
                Err(AccountError::Unavailable) if was_tried => doubted.push(item),
                Err(error) => {
                    if reason.is_none() {
                        reason = Some(explain(&sources, item.account, error).await?);
                    }
                    failed.push(item);
                }
            }
        }
        let reason: Words = reason.unwrap_or_default();
        if done.is_empty() && doubted.is_empty() {
            return Err(ActionError::refused(phrase!(mail_none_changed, reason)));
        }
        let doubt = listed(phrase!(mail_change_in_doubt, mails = mails(doubted.len())), &doubted);
        let receipt = receipt(args.action, &done);
        let undo = done.into_iter().chain(doubted).map(|it| (it.account, it.change.reversed()));
        let mut scope = call.scope().await?;
        let receipt =
            scope.record(Text::join([receipt, doubt], "\n"), Tidied(undo.collect())).await?;
        let left_out = match left_out {
            0 => Words::default(),
            count => phrase!(mail_left_out, mails = mails(count)),
        };
        let notes = [
            listed(phrase!(mail_change_failed, mails = mails(failed.len())), &failed),
            Text::trusted(reason),
            Text::trusted(left_out),
        ];
        Ok(Outcome::receipt(receipt).showing(PartKind::Notice, Text::join(notes, "\n")))
    }
}

#[derive(Serialize, Deserialize)]
struct Plan {
    items: Vec<Item>,
    left_out: usize,
}

#[derive(Serialize, Deserialize)]
struct Item {
    account: AccountId,
    change: MailChange,
    /// Its sender and subject, which an outsider wrote.
    label: String,
    #[serde(default)]
    lacks_subject: bool,
}

impl Item {
    fn line(&self) -> Words {
        let label = Words::from(quote(&self.label));
        if self.lacks_subject { label + phrase!(mail_tidy_no_subject) } else { label }
    }
}

impl Plan {
    async fn make(work: &Work, args: &OrganizeArgs) -> ActionResult<Self> {
        if !(1..=MOST_MAILS).contains(&args.email_ids.len()) {
            return Err(ActionError::refused(format!(
                "Give between 1 and {MOST_MAILS} email_ids."
            )));
        }
        let sources = mailboxes(work, Purpose::ReadMail).await?;
        // Two accounts can have the same id for different mails, so none is guessed.
        let only = Some(sources.open[0].account.id)
            .filter(|_| sources.open.len() + sources.failures.len() == 1);
        let mut seen = HashSet::new();
        let ids = args.email_ids.iter().map(|id| MailId::split(id));
        let ids = ids.map(|(account, own)| (account.or(only), own));
        let ids: Vec<_> = ids.filter(|id| seen.insert(*id)).collect();
        if ids.iter().any(|(account, _)| account.and_then(|it| opened(&sources, it)).is_none()) {
            let reasons = Words::join(&sources.failures, " ");
            let refusal = Words::join([phrase!(mail_id_of_no_account), reasons], " ");
            return Err(ActionError::refused(refusal));
        }
        let mut items = Vec::new();
        for mailbox in &sources.open {
            let own = ids.iter().filter(|(account, _)| *account == Some(mailbox.account.id));
            let own: Vec<_> = own.map(|(_, id)| (*id).to_owned()).collect();
            if !own.is_empty() {
                items.extend(plan_in(mailbox, &own, args.action).await?);
            }
        }
        if items.is_empty() {
            return Err(ActionError::refused(phrase!(mail_nothing_to_change)));
        }
        Ok(Self { left_out: ids.len() - items.len(), items })
    }
}

async fn plan_in(
    mailbox: &Opened<'_, dyn Mailbox>,
    ids: &[String],
    action: Tidying,
) -> ActionResult<Vec<Item>> {
    let changes = mailbox.checked(mailbox.plan_tidying(ids, action).await).await?;
    let ids: Vec<_> = changes.iter().map(|change| change.id.clone()).collect();
    let emails = mailbox.checked(mailbox.skim(&ids).await).await?;
    let item = |change: MailChange| {
        let email = emails.iter().find(|email| email.stored.id == change.id)?;
        let lacks_subject = email.subject.is_empty();
        Some(Item { account: mailbox.account.id, label: label(email), lacks_subject, change })
    };
    Ok(changes.into_iter().filter_map(item).collect())
}

fn label(Email { from, subject, .. }: &Email) -> String {
    let sender = if from.name.is_empty() { from.to_string() } else { from.name.clone() };
    format!("{}: {}", clip(&sender, LONGEST_SENDER), clip(subject, LONGEST_SUBJECT))
}

fn receipt(action: Tidying, done: &[Item]) -> Text {
    let (count, mails) = (done.len(), mails(done.len()));
    let lead = match action {
        Tidying::Archive => phrase!(mail_did_archive, mails),
        Tidying::Read => phrase!(mail_did_read, count),
        Tidying::Unread => phrase!(mail_did_unread, count),
        Tidying::Star => phrase!(mail_did_star, mails),
        Tidying::Trash => phrase!(mail_did_trash, mails),
    };
    if count <= MOST_IN_A_RECEIPT { listed(lead, done) } else { Text::trusted(lead + ".") }
}

/// `lead`, and then a line for each mail.
fn listed(lead: Words, items: &[Item]) -> Text {
    if items.is_empty() {
        return Text::default();
    }
    Text::marked(lead + ":\n" + Words::join(items.iter().map(Item::line), "\n"), true)
}

fn mails(count: usize) -> Words {
    phrase!(mail_count, count)
}

fn opened<'a, 'w>(
    sources: &'a Sources<'w, dyn Mailbox>,
    account: AccountId,
) -> Option<&'a Opened<'w, dyn Mailbox>> {
    sources.open.iter().find(|it| it.account.id == account)
}

/// One result for each change. Those of one account stand together.
async fn apply(
    sources: &Sources<'_, dyn Mailbox>,
    changes: &[(AccountId, MailChange)],
) -> Vec<Result<(), AccountError>> {
    let groups: Vec<_> = changes.chunk_by(|one, next| one.0 == next.0).collect();
    let mut results = Vec::new();
    for group in groups {
        let changes: Vec<_> = group.iter().map(|(_, change)| change.clone()).collect();
        let Some(mailbox) = opened(sources, group[0].0) else {
            results.extend(vec![Err(AccountError::Unavailable); changes.len()]);
            continue;
        };
        let mut first = mailbox.tidy(&changes).await;
        if first.contains(&Err(AccountError::OutcomeUnknown)) {
            // A second failure does not show that the first try failed.
            let second = mailbox.tidy(&changes).await;
            for (first, second) in first.iter_mut().zip(second) {
                if second.is_ok() || (first.is_err() && second == Err(AccountError::OutcomeUnknown))
                {
                    *first = second;
                }
            }
        }
        results.extend(first);
    }
    results
}

async fn explain(
    sources: &Sources<'_, dyn Mailbox>,
    account: AccountId,
    error: AccountError,
) -> ActionResult<Words> {
    let Some(mailbox) = opened(sources, account) else {
        return Ok(Words::join(&sources.failures, " "));
    };
    match mailbox.checked(Err(error)).await {
        Err(ActionError::Refused(reason)) => Ok(reason),
        other => other,
    }
}

/// The changes that put a batch back.
#[derive(Serialize, Deserialize)]
pub struct Tidied(Vec<(AccountId, MailChange)>);

impl Reversal for Tidied {
    fn tag() -> &'static str {
        "tidied"
    }

    async fn reverse(self, _: &mut Scope<'_>) -> ActionResult<Undone> {
        Ok(Undone::Now(Text::trusted(phrase!(mail_back_as_before, count = self.0.len()))))
    }

    async fn reverse_outside(&self, work: &Work) -> ActionResult<Option<Words>> {
        let connected =
            accounts::of_person(&mut *work.services.conn().await?, work.run.person).await?;
        let mut changes = self.0.clone();
        changes
            .retain(|(account, _)| connected.iter().any(|it| it.id == *account && it.reads_mail));
        if changes.is_empty() {
            return Ok(Some(phrase!(mail_account_gone)));
        }
        let sources = mailboxes(work, Purpose::ReadMail).await?;
        let mut back = 0;
        for (at, result) in apply(&sources, &changes).await.into_iter().enumerate() {
            match result {
                Ok(()) => back += 1,
                Err(AccountError::NotFound | AccountError::Gone | AccountError::Refused(_)) => {}
                Err(error) => {
                    return Err(ActionError::Refused(
                        explain(&sources, changes[at].0, error).await?,
                    ));
                }
            }
        }
        let rest = match back {
            0 => Words::default(),
            _ => phrase!(mail_some_put_back, mails = mails(back)),
        };
        let lost = self.0.len() - back;
        Ok((lost > 0).then(|| Words::join([phrase!(mail_lost, mails = mails(lost)), rest], " ")))
    }
}
