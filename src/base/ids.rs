//! Identifiers, each its own type so that one cannot stand in for another.

macro_rules! id {
    ($name:ident, $inner:ty) => {
        #[derive(
            Debug,
            Clone,
            Copy,
            PartialEq,
            Eq,
            PartialOrd,
            Ord,
            Hash,
            serde::Serialize,
            serde::Deserialize,
            sqlx::Type,
        )]
        #[serde(transparent)]
        #[sqlx(transparent)]
        pub struct $name(pub $inner);

        impl From<$inner> for $name {
            fn from(id: $inner) -> Self {
                Self(id)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

pub(crate) use id;

id!(PersonId, i64);
id!(ThreadId, i64);
id!(MessageId, i64);
id!(PartId, i64);

id!(AccountId, i64);

id!(RunId, uuid::Uuid);

id!(JobId, i64);
id!(MediaId, i64);
