//! Deals a seed's hands in order, plays the built-in bots' turns, and counts the results.

use std::{hint::black_box, sync::Arc};

use felt_arena_bots::Builtin;
use felt_arena_engine::{Action, CardSet, Chips, Dealer, Event, Hand, IllegalAction, Seat, Seed};
use felt_arena_referee::{
    formats::Leg,
    plan::MatchPlan,
    play::JobConfig,
    settings::{BotCommand, BotSettings, FormatSettings, Settings},
};
use felt_arena_sdk::internal::{LocalBot, TurnContext};
use felt_arena_text::grouped;
use pyo3::PyResult;

use crate::{game::Rules, invalid};

/// A table gives up after this many hands in a row in which only bots had a turn.
const MAX_HANDS_WITHOUT_A_TURN: u64 = 10_000;

/// A `Table` is one hand in play.
pub struct Table {
    dealer: Dealer,
    pub deal: u64,
    /// The index of the hand's game in a mixed game.
    pub game: usize,
    /// The player in each seat. It is empty if every player has the seat with its own number.
    players: Vec<u32>,
}

impl Table {
    pub fn hand(&self) -> &Hand {
        self.dealer.hand()
    }

    /// Reads the parts of the hand that a step needs. Thousands of hands do not fit in the processor's cache, and
    /// reading several in a row lets it wait for them all at once.
    pub fn load_into_cache(&self) {
        let hand = self.hand();
        let stacks = hand.players().iter().fold(hand.pot(), |sum, player| sum ^ player.stack());
        let blinds = hand.events().iter().step_by(2).filter(|event| matches!(event, Event::Blind { .. }));
        black_box((stacks, blinds.count(), hand.setup().seats[0].stack, hand.is_over()));
    }

    /// Players who declare at once are asked in the order of their seats.
    #[inline]
    pub fn seat_to_act(&self) -> Option<Seat> {
        self.hand().turns().next().map(|(seat, _)| seat)
    }

    pub fn player_in(&self, seat: Seat) -> usize {
        self.players.get(seat).map_or(seat, |&player| player as usize)
    }

    pub fn act(&mut self, action: Action) -> Result<(), IllegalAction> {
        self.dealer.act(self.seat_to_act().ok_or(IllegalAction::OutOfTurn)?, action)
    }

    /// Returns the hand's actions so far, from which it can be played again.
    pub fn actions(&self) -> Vec<Action> {
        let events = self.hand().events();
        let mut actions: Vec<Action> = events.iter().filter_map(|event| Some(event.action()?.1)).collect();
        // Declarations become events only once all have been made.
        if !events.iter().any(|event| matches!(event, Event::Declare { .. })) {
            let declared = self.hand().players().iter().filter_map(|player| player.declaration());
            actions.extend(declared.map(Action::Declare));
        }
        actions
    }
}

/// A `Tally` is what is known of the hands that have ended since the last reset.
pub struct Tally {
    pub first_deal: u64,
    pub hands: u64,
    /// What each player has won.
    pub chips: Vec<Chips>,
    /// The actions of each deal from the first on, if it has ended and is among those to `keep`.
    pub kept: Vec<Option<Vec<Action>>>,
    keep: usize,
}

impl Tally {
    pub fn add(&mut self, ended: &Table) {
        self.hands += 1;
        for (seat, payoff) in ended.hand().payoffs().enumerate() {
            let chips = &mut self.chips[ended.player_in(seat)];
            *chips = chips.saturating_add(payoff);
        }
        let index = ended.deal.wrapping_sub(self.first_deal) as usize;
        if index < self.keep {
            self.kept.resize(self.kept.len().max(index + 1), None);
            self.kept[index] = Some(ended.actions());
        }
    }
}

/// A `Dealing` is what all the tables share.
pub struct Dealing {
    pub rules: Arc<Rules>,
    /// The settings of the run that `arena match --no-duplicate` would make of these hands.
    pub settings: Settings,
    seed: Seed,
    /// This has a hand of each game, before any card is dealt, and the most cards that it takes from a deck.
    first_states: Vec<(Hand, usize)>,
    /// This seats the players as that match would, if they are to rotate.
    rotation: Option<Leg>,
    /// This has an entry for each player.
    bots: Vec<Option<LocalBot>>,
    pub next_deal: u64,
    pub tally: Tally,
}

impl Dealing {
    pub fn new(
        rules: Arc<Rules>,
        seed: &str,
        bots: Vec<Option<&Builtin>>,
        rotate: bool,
        keep: usize,
    ) -> Self {
        let entry = |(player, bot): (usize, &Option<&Builtin>)| match bot {
            Some(bot) => {
                BotSettings { name: format!("{}-{player}", bot.name()), ..BotSettings::builtin(bot.name()) }
            }
            None => BotSettings::new(&format!("player-{player}"), BotCommand::Remote),
        };
        let entries = bots.iter().enumerate().map(entry).collect();
        let settings = Settings {
            duplicate: Some(false),
            ..Settings::new(FormatSettings::Ladder, rules.settings.clone(), entries, seed)
        };
        let match_plan = MatchPlan::new(1, (0..bots.len()).collect(), settings.hands, false);
        let config = JobConfig::new(&settings, &match_plan, 1);
        let start = |(player, bot): (u32, &Option<&Builtin>)| {
            bot.map(|bot| bot.in_process(config.match_start(player, 1)))
        };
        Self {
            seed: settings.seed(),
            first_states: rules.undealt_hands().into_iter().map(with_most_cards).collect(),
            rotation: rotate.then(|| Leg::new(&match_plan, 1, &settings.game, settings.seed())),
            bots: (0..).zip(&bots).map(start).collect(),
            next_deal: 1,
            tally: Tally { first_deal: 1, hands: 0, chips: vec![0; bots.len()], kept: Vec::new(), keep },
            rules,
            settings,
        }
    }

    /// Forgets the results so far.
    pub fn start_counting(&mut self) {
        self.tally.first_deal = self.next_deal;
        self.tally.hands = 0;
        self.tally.chips.fill(0);
        self.tally.kept.clear();
    }

    /// Deals the hand with this number, from 1.
    pub fn deal(&self, deal: u64) -> Table {
        let (game, rules, setup) = self.rules.of_deal(deal);
        let dealer = Dealer::new(rules, setup, self.seed.deck(deal)).expect("the stakes have been checked");
        Table { dealer, deal, game, players: self.players(deal) }
    }

    fn players(&self, deal: u64) -> Vec<u32> {
        self.rotation.as_ref().map_or_else(Vec::new, |leg| leg.plan_hand(deal - 1, 0).players)
    }

    /// Returns a table that waits for a player who is no bot.
    pub fn new_table(&mut self) -> PyResult<Table> {
        let mut table = self.deal(self.next_deal);
        self.deal_next(&mut table).map(|()| table)
    }

    /// Deals a table hands until one waits for a player who is no bot. Those that end before then are only counted.
    pub fn deal_next(&mut self, table: &mut Table) -> PyResult<()> {
        for _ in 0..MAX_HANDS_WITHOUT_A_TURN {
            let deal = self.next_deal;
            self.next_deal += 1;
            table.deal = deal;
            table.game = self.rules.game_of_deal(deal);
            let (undealt, most_cards) = &self.first_states[table.game];
            table.dealer.start_again(undealt, self.seed.top_of_deck(deal, *most_cards));
            table.players = self.players(deal);
            self.play_bots(table)?;
            if !table.hand().is_over() {
                return Ok(());
            }
            self.tally.add(table);
        }
        let cause = format!("you had no turn in {} hands in a row", grouped(MAX_HANDS_WITHOUT_A_TURN));
        Err(invalid(format!("{cause}; set rotate=True, or choose other bots or a larger stack")))
    }

    /// Plays until the hand is over, or waits for a player who is no bot.
    #[inline]
    pub fn play_bots(&mut self, table: &mut Table) -> PyResult<()> {
        while let Some(seat) = table.seat_to_act()
            && let Some(bot) = &mut self.bots[table.player_in(seat)]
        {
            let actors = table.hand().events().iter().filter_map(|event| Some(event.action()?.0));
            let earlier_turns = actors.filter(|&actor| actor == seat).count() as u32;
            let context = TurnContext {
                game: table.game as u32,
                random_seed: self.seed.turn_seed(table.deal, seat, earlier_turns),
                mix_lot: self.seed.mix_lot(table.deal, seat, earlier_turns),
            };
            let action = bot.act(table.hand(), seat, context).map_err(invalid)?;
            table.act(action).map_err(invalid)?;
        }
        Ok(())
    }
}

fn with_most_cards(hand: Hand) -> (Hand, usize) {
    let game = hand.game();
    // A smaller deck is picked out of a whole one, and draws may take any number of cards.
    if hand.deck() != CardSet::FULL || !game.is_board_only() {
        return (hand, usize::MAX);
    }
    let most_burned = game.steps().len();
    let cards = hand.players().len() * game.final_hole_cards() + game.board_cards() + most_burned;
    (hand, cards)
}
