//! Game files, in which users and the presets describe a game in YAML.

mod check;
mod deck;
mod file;
mod preset;
mod showdown;
mod stakes;
mod steps;
mod values;
mod write;

pub use preset::Preset;
pub use stakes::BetAmounts;

use crate::{Chips, Game, MAX_CHIPS, Setup, Stakes};

/// A `Description` is what a game file says: one game or a mix of several, with the stakes.
///
/// ```
/// use felt_arena_engine::{Dealer, Description, Seed, Setup};
///
/// let text = "{deck: {ranks: TJQKA}, ante: 1, steps: [deal: 2, bet], showdown: {ranking: high, hand_size: 2}}";
/// let description = Description::read(text, "two-card", "two-card.yaml")?;
/// let (game, setup) = description.deal(0, Setup::new(&description.stakes, [100, 100]));
/// let dealer = Dealer::new(game, setup, Seed::new("42").deck(1))?;
/// assert_eq!(dealer.deck().stub().len(), 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub name: String,
    /// The forced bets of the table. In a mix, the big blind is the small bet of every game.
    pub stakes: Stakes,
    pub stack: Chips,
    /// The game, or those of a mix in their order.
    pub games: Vec<StakedGame>,
    /// How many hands each game of a mix is played for. `None` is an orbit, which has a hand for each seat.
    pub hands_each: Option<u32>,
}

/// A `StakedGame` is one game with its own stakes. At a table with other stakes, its amounts keep their proportions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StakedGame {
    pub name: String,
    pub game: Game,
    pub stakes: Stakes,
    pub sizes: BetAmounts,
}

impl StakedGame {
    /// Returns the smallest bet, which in fixed-limit is the small bet.
    pub fn min_bet(&self) -> Chips {
        if self.sizes.small_bet > 0 { self.sizes.small_bet } else { self.stakes.unit() }
    }

    /// Returns the big bet of fixed-limit.
    pub fn big_bet(&self) -> Chips {
        if self.sizes.big_bet > 0 { self.sizes.big_bet } else { self.min_bet().saturating_mul(2) }
    }
}

impl Description {
    /// The most games in a mix.
    pub const MAX_MIXED: usize = 32;

    pub fn is_mixed(&self) -> bool {
        self.games.len() > 1
    }

    /// Returns the most players that all its games seat.
    pub fn max_seats(&self) -> usize {
        self.games.iter().map(|staked| staked.game.max_seats()).min().unwrap_or(0)
    }

    /// Returns the index in `games` of the game that a table plays in the hand with this number. Hands count from 1.
    pub fn game_of_hand(&self, number: u64, seats: usize) -> usize {
        let hands_each = self.hands_each.map_or(seats as u64, u64::from);
        (number.saturating_sub(1) / hands_each % self.games.len() as u64) as usize
    }

    /// Returns one of the `games` as it is played at a table with these forced bets.
    pub fn at_stakes(&self, index: usize, table: &Stakes) -> StakedGame {
        let own = &self.games[index];
        let (own_ante, sizes) = self.scaled(own, table.unit(), table.big_blind > 0);
        let stakes = own_ante.map_or(*table, |ante| Stakes { ante, ..Stakes::default() });
        StakedGame { stakes, sizes, ..own.clone() }
    }

    /// Returns one of the `games`, and the setup of its hand. `setup` has the table's forced bets, as [`Setup::new`]
    /// makes them.
    pub fn deal(&self, index: usize, mut setup: Setup) -> (Game, Setup) {
        let own = &self.games[index];
        let has_blinds = setup.seats.iter().any(|seat| seat.blind > 0);
        let (own_ante, sizes) = self.scaled(own, setup.min_bet, has_blinds);
        if let Some(ante) = own_ante {
            setup.dead_antes = false;
            for seat in &mut setup.seats {
                seat.ante = ante;
                seat.blind = 0;
            }
        }
        sizes.apply_to(&mut setup);
        (own.game, setup)
    }

    /// Returns a game's bet sizes at a table with this [unit](Stakes::unit), and its ante if that takes the place of
    /// the table's blinds.
    fn scaled(&self, own: &StakedGame, unit: Chips, table_has_blinds: bool) -> (Option<Chips>, BetAmounts) {
        // A game with nothing but an ante can take a tournament's blinds as they are.
        if !self.is_mixed() && own.sizes == BetAmounts::default() && !own.game.has_bring_in() {
            return (None, own.sizes);
        }
        let replaces_blinds = table_has_blinds && own.stakes.big_blind == 0;
        let reference = if replaces_blinds { own.min_bet() } else { own.stakes.unit() };
        let own_ante = replaces_blinds.then(|| in_proportion(own.stakes.ante, unit, reference));
        (own_ante, own.sizes.scaled(unit, reference))
    }
}

/// Returns `chips` times `new / old`, rounded down. An amount that was not 0 stays at 1 or more.
fn in_proportion(chips: Chips, new: Chips, old: Chips) -> Chips {
    let scaled = i128::from(chips) * i128::from(new) / i128::from(old.max(1));
    scaled.clamp((chips > 0).into(), MAX_CHIPS.into()) as Chips
}
