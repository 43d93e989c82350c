//! Fills in the rules that a situation leaves out.

use felt_arena_engine::{Betting, Chips, Game, Setup, Stakes};

use super::{Error, invalid, preset, quoted, v1};

/// `seats_with_cards` is the number of seats for which the question lists cards.
pub(super) fn resolve(
    given: &v1::Rules,
    stacks: &[Chips],
    seats_with_cards: usize,
) -> Result<(v1::Rules, Game, Setup), Error> {
    let preset = preset(&given.game)?;
    let game = game(given, preset.game())?;

    let v1::Rules { small_blind, big_blind, straddle, ante, big_blind_ante, .. } = *given;
    let stakes = Some(Stakes { small_blind, big_blind, straddle, ante, big_blind_ante });
    let stakes = stakes.filter(|&stakes| stakes != Stakes::default()).unwrap_or(preset.stakes);
    let stack = if given.stack == 0 { preset.stack } else { given.stack };
    let most = game.family().max_seats;
    let seats = [stacks.len(), given.seats as usize].into_iter().find(|&seats| seats > 0);
    let seats = seats.unwrap_or(seats_with_cards.max(2));
    if seats > most {
        return Err(invalid(felt_arena_engine::SetupError::Seats {
            family: game.family().name,
            most,
            seats,
        }));
    }
    let mut setup = Setup::new(&stakes, (0..seats).map(|seat| stacks.get(seat).copied().unwrap_or(stack)));
    if given.min_bet != 0 {
        setup.min_bet = given.min_bet;
        setup.big_bet = given.min_bet.saturating_mul(2);
    }

    let table_size = seats.max(given.seats as usize);
    let rules =
        v1::Rules { min_bet: setup.min_bet, ..v1::Rules::of(preset.name, &game, &stakes, table_size, stack) };
    Ok((rules, game, setup))
}

fn game(given: &v1::Rules, default: Game) -> Result<Game, Error> {
    let family = default.family();
    if !given.family.is_empty() && !given.family.eq_ignore_ascii_case(family.name) {
        let [game, other] = [&given.game, &given.family].map(|name| quoted(name));
        return Err(Error(format!("the game {game} belongs to the family {}, not {other}", family.name)));
    }
    let betting = match v1::Betting::try_from(given.betting) {
        Ok(v1::Betting::Unspecified) => default.betting(),
        Ok(v1::Betting::NoLimit) => Betting::NoLimit,
        Ok(v1::Betting::PotLimit) => Betting::PotLimit,
        Ok(v1::Betting::HalfPot) => Betting::HalfPot,
        Ok(v1::Betting::FixedLimit) => Betting::FIXED_LIMIT,
        Err(_) => return Err(Error(format!("{} is not a betting structure", given.betting))),
    };
    let betting = match (betting, given.cap) {
        (betting, 0) => betting,
        (Betting::FixedLimit { .. }, cap) => Betting::FixedLimit { cap: Some(cap) },
        _ => return Err(Error(format!("`cap` is for fixed-limit, and this game is {}", betting.name()))),
    };
    let draws: Vec<u8> = match given.draws.is_empty() {
        true => default.draws().collect(),
        false => given.draws.iter().map(|&cards| cards.try_into().unwrap_or(u8::MAX)).collect(),
    };
    let game = Game::new(family, &draws, betting).map_err(invalid)?.with_muck(given.muck);
    if given.quads_scoop { game.with_quads_scoop().map_err(invalid) } else { Ok(game) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_game_has_its_own_default_stack() {
        for (game, stack) in [("holdem", 10_000), ("mit", 400), ("acpc-nolimit", 20_000)] {
            let given = v1::Rules { game: game.to_owned(), ..Default::default() };
            let (rules, _, setup) = resolve(&given, &[], 0).unwrap();
            assert_eq!([rules.stack, setup.seats[0].stack], [stack; 2], "{game}");
        }
    }
}
