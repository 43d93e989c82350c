//! Tests the engine through its public API. The cases follow `rules.md`, `draw-games.md` and `seeds.md` in
//! `docs/reference`.

mod betting;
mod dealing;
mod declaring;
mod drawing;
mod equity;
mod fixed_limit;
mod forced_bets;
mod games;
mod holdem;
mod pots;
mod properties;
mod random_hand;
mod rankings;
mod replay;
mod seeds;
mod showdown;
mod slow_rankings;
mod table;
