//! Tests the engine through its public API. The cases follow the rules and `seeds.md` in `docs/reference`.

mod betting;
mod dealing;
mod declaring;
mod described_properties;
mod described_rankings;
mod discarding;
mod drawing;
mod equity;
mod fixed_limit;
mod forced_bets;
mod game_files;
mod games;
mod holdem;
mod pots;
mod properties;
mod random_description;
mod random_hand;
mod rankings;
mod replay;
mod seeds;
mod showdown;
mod slow_rankings;
mod split_pots;
mod stud;
mod table;
