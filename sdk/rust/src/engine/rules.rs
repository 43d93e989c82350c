//! Fills in the rules that a situation leaves out.

use felt_arena_engine::{
    BetAmounts, Betting, Chips, Description, Game, Preset, Setup, SetupError, StakedGame, Stakes,
};

use super::{Error, games, invalid, quoted, v1};

/// A `Resolved` is a question's game with all its rules, at its table.
pub(super) struct Resolved {
    pub rules: v1::Rules,
    description: Description,
    stacks: Vec<Chips>,
}

impl Resolved {
    /// Returns the game and the setup of a hand at these forced bets, or else at those of the rules.
    pub fn deal(&self, stakes: Option<Stakes>) -> (Game, Setup) {
        let stakes = stakes.unwrap_or(self.description.stakes);
        self.description.deal(0, Setup::new(&stakes, self.stacks.iter().copied()))
    }
}

/// `seats_with_cards` is the number of seats for which the question lists cards.
pub(super) fn resolve(
    given: &v1::Rules,
    stacks: &[Chips],
    seats_with_cards: usize,
) -> Result<Resolved, Error> {
    let usual = games::find(source(given))?;
    let game = game(given, usual.games[0].game)?;

    let v1::Rules { small_blind, big_blind, straddle, ante, big_blind_ante, .. } = *given;
    let stakes = Some(Stakes { small_blind, big_blind, straddle, ante, big_blind_ante });
    let stakes = stakes.filter(|&stakes| stakes != Stakes::default()).unwrap_or(usual.stakes);
    let stack = if given.stack == 0 { usual.stack } else { given.stack };
    let most = game.max_seats();
    let seats = [stacks.len(), given.seats as usize].into_iter().find(|&seats| seats > 0);
    let seats = seats.unwrap_or(seats_with_cards.max(2));
    if seats > most {
        return Err(invalid(SetupError::Seats { family: game.family().name, most, seats }));
    }
    let name =
        if usual.name == games::DESCRIBED && !given.game.contains(':') { &given.game } else { &usual.name };
    let sizes = sizes(given, stakes, &usual.games[0])?;
    let staked = StakedGame { name: name.clone(), game, stakes, sizes };

    let table_size = seats.max(given.seats as usize);
    let mut rules = v1::Rules::of(&staked, table_size, stack);
    // A call may have 10,000 rulings, so they leave out what a name says.
    if game.family().is_none() || usual.name == games::DESCRIBED {
        rules.description = Some(v1::Description::of(&game, table_size));
    }
    Ok(Resolved {
        rules,
        description: Description { name: name.clone(), stakes, stack, games: vec![staked], hands_each: None },
        stacks: (0..seats).map(|seat| stacks.get(seat).copied().unwrap_or(stack)).collect(),
    })
}

/// Returns the game that some rules name or describe.
pub(crate) fn game_of(given: &v1::Rules) -> Result<Game, Error> {
    game(given, games::find(source(given))?.games[0].game)
}

/// Returns the name or the text that says most about the game. A family's preset can have any of its rules set.
fn source(given: &v1::Rules) -> &str {
    let is_of_a_family = Preset::named(&given.game).is_some_and(|preset| !preset.game().family().is_none());
    match &given.description {
        Some(description) if !is_of_a_family && !description.file.is_empty() => &description.file,
        _ => &given.game,
    }
}

/// The amounts that the rules leave out keep their proportion to the blinds or the ante.
fn sizes(given: &v1::Rules, stakes: Stakes, usual: &StakedGame) -> Result<BetAmounts, Error> {
    if [given.button_blind, given.bring_in, given.min_bet, given.big_bet].iter().any(|&chips| chips < 0) {
        return Err(invalid(SetupError::BetSize));
    }
    if given.bring_in > 0 && !usual.game.has_bring_in() {
        return Err(invalid("this game has no bring-in; leave out `bring_in`"));
    }
    let usual = usual.sizes.scaled(stakes.unit(), usual.stakes.unit());
    let given_or = |given: Chips, usual: Chips| if given > 0 { given } else { usual };
    let small_bet = given_or(given.min_bet, usual.small_bet);
    let min_bet = given_or(small_bet, stakes.unit());
    let big_bet = given_or(given.big_bet, usual.big_bet);
    // A bet of the default size is written as 0, as it is in the referee's own game.
    Ok(BetAmounts {
        button_blind: given_or(given.button_blind, usual.button_blind),
        bring_in: given_or(given.bring_in, usual.bring_in),
        small_bet: if min_bet == stakes.unit() { 0 } else { small_bet },
        big_bet: if big_bet == min_bet.saturating_mul(2) { 0 } else { big_bet },
    })
}

fn game(given: &v1::Rules, default: Game) -> Result<Game, Error> {
    let family = default.family();
    if !family.is_none() && !given.family.is_empty() && !given.family.eq_ignore_ascii_case(family.name) {
        let [game, other] = [&given.game, &given.family].map(|name| quoted(name));
        return Err(Error(format!("the game {game} belongs to the family {}, not {other}", family.name)));
    }
    let betting = match v1::Betting::try_from(given.betting) {
        Ok(v1::Betting::Unspecified) => default.betting(),
        Ok(v1::Betting::NoLimit) => Betting::NoLimit,
        Ok(v1::Betting::PotLimit) => Betting::PotLimit,
        Ok(v1::Betting::HalfPot) => Betting::HalfPot,
        Ok(v1::Betting::FixedLimit) if matches!(default.betting(), Betting::FixedLimit { .. }) => {
            default.betting()
        }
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
    let game = default.with_betting(betting).with_draws(&draws).map_err(invalid)?.with_muck(given.muck);
    if given.quads_scoop { game.with_quads_scoop().map_err(invalid) } else { Ok(game) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_game_has_its_own_default_stack() {
        for (game, stack) in [("holdem", 10_000), ("mit", 400), ("acpc-nolimit", 20_000)] {
            let given = v1::Rules { game: game.to_owned(), ..Default::default() };
            let resolved = resolve(&given, &[], 0).unwrap();
            assert_eq!([resolved.rules.stack, resolved.deal(None).1.seats[0].stack], [stack; 2], "{game}");
        }
    }
}
