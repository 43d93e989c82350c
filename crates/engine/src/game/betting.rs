//! The betting structures.

/// `Betting` is a betting structure, which limits how much may be bet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Betting {
    NoLimit,
    PotLimit,
    HalfPot,
    /// `cap` is the most bets in a round. Hand histories may have none.
    FixedLimit {
        cap: Option<u32>,
    },
}

impl Betting {
    /// Every structure. Fixed-limit has the default cap.
    pub const ALL: [Self; 4] = [Self::NoLimit, Self::PotLimit, Self::HalfPot, Self::FIXED_LIMIT];

    /// Fixed-limit with the default cap of four bets.
    pub const FIXED_LIMIT: Self = Self::FixedLimit { cap: Some(4) };

    pub fn name(self) -> &'static str {
        match self {
            Self::NoLimit => "no-limit",
            Self::PotLimit => "pot-limit",
            Self::HalfPot => "half-pot",
            Self::FixedLimit { .. } => "fixed-limit",
        }
    }

    /// Returns the structure with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|betting| betting.name() == name)
    }
}
