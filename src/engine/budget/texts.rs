//! What a text costs. It is priced when it is stored, and charged once its provider has it.

use super::ledger::{self, Amounts, LedgerLine};
use crate::{
    base::{Channel, Money, TextPrices},
    channels::{self, Billing},
    db::Conn,
    engine::outbox::{Charge, TextCost},
};

/// The cost of one part, as it is rendered for `channel`.
pub fn text_cost(prices: TextPrices, channel: Channel, body: &str) -> TextCost {
    match channel.capabilities().billing {
        Billing::BySegment => {
            let segments = channels::segments(body).try_into().unwrap_or(i32::MAX);
            TextCost { segments, cost: prices.sms_segment * segments.into() }
        }
        Billing::ByMessage => TextCost { segments: 0, cost: prices.whatsapp_message },
        Billing::Free => TextCost::default(),
    }
}

pub async fn charge(conn: &mut Conn, charges: &[Charge]) -> sqlx::Result<()> {
    let paid = charges.iter().filter(|it| it.segments != 0 || it.cost != Money(0));
    let entries: Vec<_> = paid
        .map(|&Charge { payer, day, segments, cost }| {
            let added = Amounts { segments, cost, ..Amounts::default() };
            LedgerLine { person: payer, day, agent: "", model: "", added }
        })
        .collect();
    ledger::add(conn, &entries).await
}

/// Takes back the charge for a text that turned out never to have reached its provider.
pub async fn refund(conn: &mut Conn, paid: Charge) -> sqlx::Result<()> {
    charge(conn, &[Charge { segments: -paid.segments, cost: -paid.cost, ..paid }]).await
}
