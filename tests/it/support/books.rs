//! What the service has charged.

use super::World;

impl World {
    /// What the person at `address` has spent, in millionths of a dollar.
    pub async fn spent_by(&self, address: &str) -> i64 {
        self.count(&format!(
            "select coalesce(sum(cost), 0)::int8 from usage
             where person_id = (select person_id from addresses where address = '{address}')"
        ))
        .await
    }

    /// By how much the totals that the caps read differ from the calls and texts behind them.
    pub async fn unaccounted(&self) -> i64 {
        self.count(
            "with itemised as (select (select coalesce(sum(cost), 0) from model_calls)
                                    + (select coalesce(sum(cost), 0) from outbox where charged) as cost)
             select (abs(cost - (select coalesce(sum(cost), 0) from usage))
                   + abs(cost - (select coalesce(sum(cost), 0) from day_totals)))::int8
             from itemised",
        )
        .await
    }

    pub async fn assert_books_balance(&self) {
        assert_eq!(self.unaccounted().await, 0);
        for totals in ["usage", "day_totals"] {
            let held = format!("select coalesce(sum(held), 0)::int8 from {totals}");
            assert_eq!(self.count(&held).await, 0, "{totals}");
        }
    }
}
