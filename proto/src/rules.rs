//! Describes a game and its stakes to a bot.

use felt_arena_engine::{Betting, Chips, Description, Game, Ranking, StakedGame, Stakes, Step};

use crate::{
    spelled,
    v1::{self, StepKind},
};

impl v1::Rules {
    /// Describes a game or a mix, at a table with these forced bets where each of the `seats` starts with `stack`.
    pub fn of_table(description: &Description, stakes: &Stakes, seats: usize, stack: Chips) -> Self {
        let rules_of = |index| {
            let staked = description.at_stakes(index, stakes);
            Self {
                description: Some(v1::Description::of(&staked.game, seats)),
                ..Self::of(&staked, seats, stack)
            }
        };
        if !description.is_mixed() {
            return rules_of(0);
        }
        let mix: Vec<Self> = (0..description.games.len()).map(rules_of).collect();
        Self {
            game: description.name.clone(),
            family: description.name.clone(),
            betting: mix[0].betting,
            seats: seats as u32,
            stack,
            min_bet: stakes.unit(),
            muck: mix[0].muck,
            hands_each: description.hands_each.unwrap_or(seats as u32),
            mix,
            ..Self::with_stakes(stakes)
        }
    }

    /// Describes one game, without its `description`.
    pub fn of(staked: &StakedGame, seats: usize, stack: Chips) -> Self {
        let StakedGame { name, game, stakes, sizes } = staked;
        let (betting, cap) = match game.betting() {
            Betting::NoLimit => (v1::Betting::NoLimit, None),
            Betting::PotLimit => (v1::Betting::PotLimit, None),
            Betting::HalfPot => (v1::Betting::HalfPot, None),
            Betting::FixedLimit { cap } => (v1::Betting::FixedLimit, cap),
        };
        Self {
            game: name.clone(),
            family: if game.family().is_none() { name } else { game.family().name }.to_owned(),
            betting: betting.into(),
            seats: seats as u32,
            stack,
            min_bet: staked.min_bet(),
            big_bet: if betting == v1::Betting::FixedLimit { staked.big_bet() } else { 0 },
            bring_in: sizes.bring_in,
            button_blind: sizes.button_blind,
            cap: cap.unwrap_or(0),
            draws: game.draws().map(u32::from).collect(),
            muck: game.muck(),
            quads_scoop: game.quads_scoop(),
            ..Self::with_stakes(stakes)
        }
    }

    fn with_stakes(&Stakes { small_blind, big_blind, straddle, ante, big_blind_ante }: &Stakes) -> Self {
        Self { small_blind, big_blind, straddle, ante, big_blind_ante, ..Self::default() }
    }
}

impl v1::Description {
    /// Describes a game at a table with this many seats.
    pub fn of(game: &Game, seats: usize) -> Self {
        Self {
            file: game.to_string(),
            summary: game.summary(),
            deck: spelled(game.deck().cards(seats).iter()),
            steps: game.steps().iter().map(|&step| describe_step(step)).collect(),
            rankings: game.showdown().rankings().map(describe_ranking).collect(),
            round_names: (0..game.rounds()).map(|round| game.round_name(round)).collect(),
        }
    }
}

fn describe_step(step: Step) -> v1::Step {
    let plain =
        |kind: StepKind, cards: u8| v1::Step { kind: kind.into(), cards: cards.into(), ..Default::default() };
    if let Some(rules) = step.bet_rules() {
        let cap = rules.cap.unwrap_or(0).into();
        return v1::Step {
            opener: rules.opener.name().to_owned(),
            size: rules.size.name(),
            cap,
            ..plain(StepKind::Bet, 0)
        };
    }
    match step {
        Step::Deal(_) | Step::DealUp { .. } | Step::DealOrShare => v1::Step {
            up_cards: step.new_up_cards().into(),
            shared_if_short: step == Step::DealOrShare,
            ..plain(StepKind::Deal, step.cards_dealt())
        },
        Step::Board(cards) => plain(StepKind::Board, cards),
        Step::Draw(cards) => plain(StepKind::Draw, cards),
        Step::Discard { cards, to } => {
            v1::Step { to: v1::Destination::of(to).into(), ..plain(StepKind::Discard, cards) }
        }
        Step::TurnUp(cards) => plain(StepKind::TurnUp, cards),
        Step::Declare => plain(StepKind::Declare, 0),
        _ => plain(StepKind::Unspecified, 0),
    }
}

fn describe_ranking(ranking: Ranking) -> v1::Ranking {
    let rule = ranking.rule();
    v1::Ranking {
        name: rule.order_name().to_owned(),
        hand_size: rule.hand_size().into(),
        hole_cards: rule.hole_cards().unwrap_or(0).into(),
        qualifier: rule.qualifier().unwrap_or_default(),
        order: rule.categories(),
    }
}
