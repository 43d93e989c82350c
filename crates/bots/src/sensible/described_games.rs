//! Estimates what a hand is worth in any game, by dealing the rest of it at random against one opponent at a time.
//!
//! The imagined players make no choices: they stand pat, and where a hand has too many cards they keep any.

use std::ops::RangeInclusive;

use felt_arena_sdk::{
    Card, CardSet, Cards, Declaration, Destination, Game, Ranking, SeatState, Showdown, Step, Strength, Turn,
};
use itertools::Itertools;
use rand::Rng as _;

use super::{Opponents, deck::UnseenCards};

/// A hand is played out this many times before a bet.
const SAMPLES_FOR_A_BET: usize = 40;
/// Each choice of cards is played out this many times, on the same deals.
const SAMPLES_FOR_A_CHOICE: usize = 24;
/// The cards to come decide at most this much of the outcome, as they do before the flop in hold'em.
const MOST_LUCK: f64 = 0.4;

/// A `Simulation` judges hands in one game.
pub struct Simulation {
    game: Game,
    /// The cards that a player and the board have at a showdown between two players.
    hole_cards: usize,
    board_cards: usize,
    rankings: Vec<Ranking>,
}

/// A `Deal` is one way in which the unseen cards may fall.
struct Deal {
    /// These are enough cards to fill the bot's hand, whatever it throws.
    own: Cards,
    board: Cards,
    /// The opponent's strength in each ranking.
    opponent: [Strength; 2],
    /// This says which of the bot's cards it keeps, if it has too many.
    lot: usize,
}

impl Simulation {
    pub fn new(game: Game) -> Self {
        let moved = |step: &Step| match *step {
            Step::Discard { cards, to: Destination::Board } => 2 * usize::from(cards),
            _ => 0,
        };
        let moved: usize = game.steps().iter().map(moved).sum();
        // Where the numbers of cards depend on the play, only a described ranking is sure to take them.
        let rankings = game
            .showdown()
            .rankings()
            .map(|ranking| if moved > 0 { Ranking::Described(ranking.rule()) } else { ranking });
        Self {
            game,
            hole_cards: game.final_hole_cards(),
            board_cards: game.board_cards() + moved,
            rankings: rankings.collect(),
        }
    }

    /// Returns the share of the pot that the bot can expect.
    pub fn share(&self, turn: &Turn, opponents: &Opponents) -> f64 {
        let deals = self.deals(turn, SAMPLES_FOR_A_BET, turn.hole().len());
        let heads_up = self.mean_share(turn, turn.hole(), &deals, |strengths| strengths);
        // Early shares crowd around a half, so they are spread out to stand for the hand's place among all hands.
        let rounds = f64::from(self.game.rounds());
        let luck = MOST_LUCK * (rounds - 1.0 - turn.round() as f64) / (rounds - 1.0).max(1.0);
        let percentile = (0.5 + (heads_up - 0.5) / (1.0 - luck)).clamp(0.0, 1.0);
        let share = opponents.share(percentile);
        let share = share + luck * (opponents.share_by_luck() - share);
        match self.game.showdown() {
            // A bet shows strength in only one half of the pot, so the other is played against random hands.
            Showdown::Split { .. } => (share + opponents.share_against_random(heads_up)) / 2.0,
            _ => share,
        }
    }

    /// Returns the cards without which the hand does best. Of equal choices it throws the fewest.
    pub fn best_to_throw(&self, turn: &Turn, counts: RangeInclusive<usize>) -> Cards {
        let deals = self.deals(turn, SAMPLES_FOR_A_CHOICE, turn.hole().len() - counts.end());
        let down_cards = turn.down_cards();
        let mut best = (f64::MIN, Cards::NONE);
        for thrown in counts.flat_map(|count| down_cards.iter().copied().combinations(count)) {
            let kept: Cards = turn.hole().iter().copied().filter(|card| !thrown.contains(card)).collect();
            let share = self.mean_share(turn, &kept, &deals, |strengths| strengths);
            if share > best.0 {
                best = (share, thrown.into_iter().collect());
            }
        }
        best.1
    }

    pub fn declaration(&self, turn: &Turn) -> Declaration {
        let deals = self.deals(turn, SAMPLES_FOR_A_BET, turn.hole().len());
        let high = self.mean_share(turn, turn.hole(), &deals, |[high, _]| [high, Strength::NONE]);
        let low = self.mean_share(turn, turn.hole(), &deals, |[_, low]| [Strength::NONE, low]);
        if high >= low { Declaration::High } else { Declaration::Low }
    }

    /// Returns how many cards a player ends with. That is one fewer once a last card has been shared.
    fn final_hole_cards(&self, turn: &Turn) -> usize {
        let is_shared =
            self.game.steps().contains(&Step::DealOrShare) && turn.board().len() > self.board_cards;
        self.hole_cards - usize::from(is_shared)
    }

    /// Deals the unseen cards this many times, for a bot that keeps at least `fewest_kept` of its own.
    fn deals(&self, turn: &Turn, count: usize, fewest_kept: usize) -> Vec<Deal> {
        let seats = 0..turn.seats().len();
        let is_opponent =
            |&seat: &usize| seat != turn.seat() && turn.seats()[seat].state() != SeatState::Folded;
        let up_cards = seats.clone().filter(is_opponent).map(|seat| turn.up_cards(seat)).collect_vec();
        let hole_cards = self.final_hole_cards(turn);
        let for_bot = hole_cards.saturating_sub(fewest_kept);
        let for_board = self.board_cards.saturating_sub(turn.board().len());
        let for_opponent =
            hole_cards.saturating_sub(up_cards.iter().map(|cards| cards.len()).min().unwrap_or(0));

        let outside_deck = CardSet::FULL - self.game.deck().cards(seats.len());
        let in_play =
            up_cards.iter().fold(turn.hole().set() | turn.board().set(), |cards, up| cards | up.set());
        let gone = seats.flat_map(|seat| [&turn.up_cards(seat), turn.shown_discards(seat)].concat());
        let gone: CardSet = gone.chain(turn.discards().iter().copied()).collect();
        let needed = for_bot + for_board + for_opponent;
        // In a game with draws, cards that are gone may be shuffled back.
        let stubs = [gone, CardSet::EMPTY].map(|gone| UnseenCards::without(outside_deck | in_play | gone));
        let Some(mut unseen) = stubs.into_iter().find(|unseen| unseen.len() >= needed) else {
            return Vec::new();
        };

        let deal = |(lot, up_cards): (usize, &Cards)| {
            let cards = unseen.deal_many(needed, || turn.rng().next_u64());
            let (own, rest) = cards.split_at(for_bot);
            let (board, hidden) = rest.split_at(for_board);
            let board: Cards = turn.board().iter().chain(board).copied().collect();
            let opponent: Cards = up_cards.iter().chain(hidden).copied().take(hole_cards).collect();
            Deal {
                own: own.iter().copied().collect(),
                opponent: self.strengths(&opponent, &board),
                board,
                lot,
            }
        };
        up_cards.iter().cycle().take(count).enumerate().map(deal).collect()
    }

    fn strengths(&self, hole: &[Card], board: &[Card]) -> [Strength; 2] {
        [0, 1].map(|side| {
            self.rankings.get(side).map_or(Strength::NONE, |ranking| ranking.strength(hole, board))
        })
    }

    /// Returns the bot's mean share of a pot against one opponent, if it keeps these cards. `sides` leaves both players
    /// only the strengths that are played for.
    fn mean_share(
        &self,
        turn: &Turn,
        kept: &Cards,
        deals: &[Deal],
        sides: fn([Strength; 2]) -> [Strength; 2],
    ) -> f64 {
        let hole_cards = self.final_hole_cards(turn);
        let share = |deal: &Deal| {
            let any_of_kept = kept.iter().cycle().skip(deal.lot % kept.len().max(1)).take(kept.len());
            let hole: Cards = any_of_kept.chain(deal.own.iter()).copied().take(hole_cards).collect();
            Strength::heads_up_share(sides(self.strengths(&hole, &deal.board)), sides(deal.opponent))
        };
        // Beating a sample does not make the nuts, so one more deal counts as a tie.
        (deals.iter().map(share).sum::<f64>() + 0.5) / (deals.len() + 1) as f64
    }
}
