//! Lists in pages. A cursor holds the key of the last row, so rows that are added or removed
//! meanwhile make no other row repeat or go missing.

use axum::{Json, http::StatusCode};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use utoipa::{IntoParams, ToSchema};

use super::problem::{ApiResult, Problem};

const USUAL_LIMIT: usize = 50;
const HIGHEST_LIMIT: usize = 200;

pub type Listed<T> = ApiResult<Json<Page<T>>>;

#[derive(Serialize, ToSchema)]
pub struct Page<T> {
    items: Vec<T>,
    /// The `cursor` of the next page. Null on the last.
    #[schema(required)]
    next: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The `next` of the page before.
    cursor: Option<String>,
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<i64>,
}

impl Paging {
    /// One row more than a page, which shows whether there is another.
    pub fn window<K: DeserializeOwned>(&self) -> ApiResult<Window<K>> {
        let bad = |detail: String| Problem::new(StatusCode::BAD_REQUEST, detail);
        if !(1..=HIGHEST_LIMIT).contains(&self.limit()) {
            return Err(bad(format!("`limit` goes from 1 to {HIGHEST_LIMIT}.")));
        }
        let key =
            |cursor| serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(cursor).ok()?).ok();
        let after = self.cursor.as_deref().map(|cursor| {
            key(cursor).ok_or_else(|| bad("`cursor` is not one that this list gave.".into()))
        });
        Ok(Window { after: after.transpose()?, limit: self.limit() as i64 + 1 })
    }

    /// [`Self::window`] applied to a list that is in memory.
    pub fn pick<T, K: Ord + DeserializeOwned>(
        &self,
        all: impl IntoIterator<Item = T>,
        key: impl Fn(&T) -> K,
    ) -> ApiResult<Vec<T>> {
        let after = self.window::<K>()?.after;
        let follows = |row: &T| after.as_ref().is_none_or(|after| key(row) > *after);
        let mut rows: Vec<_> = all.into_iter().filter(follows).collect();
        rows.sort_by_cached_key(&key);
        rows.truncate(self.limit() + 1);
        Ok(rows)
    }

    /// The page that `rows`, read through [`Self::window`], make.
    pub fn page<T, K: Serialize>(&self, mut rows: Vec<T>, key: impl Fn(&T) -> K) -> Json<Page<T>> {
        let has_more = rows.len() > self.limit();
        rows.truncate(self.limit());
        let next = rows.last().filter(|_| has_more).map(|last| cursor(key(last)));
        Json(Page { items: rows, next })
    }

    fn limit(&self) -> usize {
        self.limit.map_or(USUAL_LIMIT, |limit| limit.try_into().unwrap_or_default())
    }
}

impl<T> Page<T> {
    /// For a search that `stopped` at a key before it had filled the page.
    pub fn continued(self, stopped: Option<impl Serialize>) -> Self {
        Self { next: self.next.or(stopped.map(cursor)), ..self }
    }
}

fn cursor(key: impl Serialize) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(json!(key).to_string())
}

/// Up to `limit` rows that follow the key `after`.
pub struct Window<K> {
    pub after: Option<K>,
    pub limit: i64,
}

impl<K> Window<K> {
    pub const ONE: Self = Self { after: None, limit: 1 };
}
