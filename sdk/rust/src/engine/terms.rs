//! A situation's rules, with all that it left out filled in.

use felt_arena_engine::{Betting, Chips, Game, Setup, Stakes};

use super::{Error, Situation, preset, quoted, v1, wrong};

const USUAL_STACK: Chips = 10_000;

pub(super) fn terms(situation: &Situation) -> Result<(v1::Rules, Game, Setup), Error> {
    let given = situation.rules.clone().unwrap_or_default();
    let preset = preset(&given.game)?;
    let game = game(&given, preset.game())?;

    let v1::Rules { small_blind, big_blind, straddle, ante, big_blind_ante, .. } = given;
    let stakes = Some(Stakes { small_blind, big_blind, straddle, ante, big_blind_ante });
    let stakes = stakes.filter(|&stakes| stakes != Stakes::default()).unwrap_or(preset.stakes);
    let stack = if given.stack == 0 { USUAL_STACK } else { given.stack };
    let (stacks, most) = (&situation.stacks, game.family().max_seats);
    let seats = [stacks.len(), given.seats as usize].into_iter().find(|&seats| seats > 0);
    let seats = seats.unwrap_or(situation.cards.len().max(2));
    if seats > most {
        return Err(wrong(felt_arena_engine::SetupError::Seats { family: game.family().name, most, seats }));
    }
    let mut setup = Setup::new(&stakes, (0..seats).map(|seat| stacks.get(seat).copied().unwrap_or(stack)));
    if given.min_bet != 0 {
        (setup.min_bet, setup.big_bet) = (given.min_bet, given.min_bet.saturating_mul(2));
    }

    let (betting, cap) = match game.betting() {
        Betting::NoLimit => (v1::Betting::NoLimit, None),
        Betting::PotLimit => (v1::Betting::PotLimit, None),
        Betting::HalfPot => (v1::Betting::HalfPot, None),
        Betting::FixedLimit { cap } => (v1::Betting::FixedLimit, cap),
    };
    let Stakes { small_blind, big_blind, straddle, ante, big_blind_ante } = stakes;
    let rules = v1::Rules {
        game: preset.name.to_owned(),
        family: game.family().name.to_owned(),
        betting: betting.into(),
        seats: given.seats.max(seats as u32),
        min_bet: setup.min_bet,
        cap: cap.unwrap_or(0),
        draws: game.draws().map(u32::from).collect(),
        stack,
        small_blind,
        big_blind,
        straddle,
        ante,
        big_blind_ante,
        ..given
    };
    Ok((rules, game, setup))
}

fn game(given: &v1::Rules, usual: Game) -> Result<Game, Error> {
    let family = usual.family();
    if !given.family.is_empty() && !given.family.eq_ignore_ascii_case(family.name) {
        let (game, other) = (quoted(&given.game), quoted(&given.family));
        return Err(Error(format!("the game {game} is of the family {}, not {other}", family.name)));
    }
    let betting = match v1::Betting::try_from(given.betting) {
        Ok(v1::Betting::Unspecified) => usual.betting(),
        Ok(v1::Betting::NoLimit) => Betting::NoLimit,
        Ok(v1::Betting::PotLimit) => Betting::PotLimit,
        Ok(v1::Betting::HalfPot) => Betting::HalfPot,
        Ok(v1::Betting::FixedLimit) => Betting::FIXED_LIMIT,
        Err(_) => return Err(Error(format!("{} is no betting structure", given.betting))),
    };
    let betting = match (betting, given.cap) {
        (betting, 0) => betting,
        (Betting::FixedLimit { .. }, cap) => Betting::FixedLimit { cap: Some(cap) },
        _ => return Err(Error(format!("`cap` is for fixed-limit, and this game is {}", betting.name()))),
    };
    let draws: Vec<u8> = match given.draws.is_empty() {
        true => usual.draws().collect(),
        false => given.draws.iter().map(|&cards| cards.try_into().unwrap_or(u8::MAX)).collect(),
    };
    let game = Game::new(family, &draws, betting).map_err(wrong)?.with_muck(given.muck);
    if given.quads_scoop { game.with_quads_scoop().map_err(wrong) } else { Ok(game) }
}
