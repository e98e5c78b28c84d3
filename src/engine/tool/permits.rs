//! The effects that a primary agent may have.

use serde::Deserialize;

use crate::base::Effect;

/// A kind of effect, as an agent's file names it. Reading needs no permit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Permit {
    Add,
    Change,
    Steer,
    Reach,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Permits(u8);

impl Permit {
    const ALL: [Self; 4] = [Self::Add, Self::Change, Self::Steer, Self::Reach];

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Permits {
    pub const NONE: Self = Self(0);

    pub fn all() -> Self {
        Permit::ALL.into_iter().collect()
    }

    pub fn is_read_only(self) -> bool {
        self == Self::NONE
    }

    pub fn allow(self, effect: &Effect) -> bool {
        let needed = match effect {
            Effect::Read | Effect::Search | Effect::Open { .. } | Effect::OpenUnknown => {
                return true;
            }
            Effect::Add(_) => Permit::Add,
            Effect::Change(_) | Effect::Move => Permit::Change,
            Effect::Steer => Permit::Steer,
            Effect::Exempt(_) | Effect::Reach | Effect::ChangeWithGuests => Permit::Reach,
        };
        self.0 & needed.bit() != 0
    }

    /// Those that both have.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Permit> for Permits {
    fn from_iter<I: IntoIterator<Item = Permit>>(permits: I) -> Self {
        Self(permits.into_iter().fold(0, |bits, permit| bits | permit.bit()))
    }
}
