//! The scenarios' strategy, as in bot.js and bot.py. Arguments: its form, and a folder for its record.

use std::{env, fmt::Debug, fs::File, io::Write, path::Path, process, sync::LazyLock};

use felt_arena_sdk::{
    Action, AsyncBot, Bot, Card, Cards, Chips, Declaration, Finish, HandResult, MatchEnd, MatchStart,
    RingSeat, RingState, Rules, Settings, TableMove, Tournament, Turn, run, run_async,
};

type Rolls = Vec<usize>;

/// Creates a file of this process's own in the record's folder.
fn create(extension: &str) -> File {
    let folder = env::args().nth(2).expect("a folder");
    File::create(Path::new(&folder).join(process::id().to_string()).with_extension(extension))
        .expect("a record")
}

fn record(values: impl Debug) {
    static FILE: LazyLock<File> = LazyLock::new(|| create(""));
    (&*FILE).write_all(format!("{values:?}\n").as_bytes()).expect("room for the record");
}

fn record_text(turn: &Turn<Rolls>) {
    static FILE: LazyLock<File> = LazyLock::new(|| create("turns"));
    (&*FILE).write_all(format!("{turn}\n\n").as_bytes()).expect("room for the record");
}

fn list<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().collect()
}

/// A macro, since turns and results share no trait.
macro_rules! record_hand {
    ($what:expr, $view:ident) => {
        record((
            $what,
            $view.hand(),
            $view.table(),
            $view.seat(),
            $view.button(),
            $view.position(),
            $view.big_blind(),
        ));
        let cards = $view.hole().iter().map(|card| (rank(card.rank().symbol()), card.suit().symbol()));
        record(("cards", $view.hole().to_string(), $view.board().to_string(), list(cards)));
        let events =
            $view.history().iter().map(|event| (event.seat(), event.kind(), event.amount(), event.round()));
        record(("history", list(events)));
        record(("opponents", list((0..$view.seats().len()).map(|seat| $view.opponent_id(seat)))));
        let seats = || 0..$view.seats().len();
        record(("up", $view.rules().game(), list(seats().map(|seat| $view.up_cards(seat).to_string()))));
        record(("threw", list(seats().map(|seat| spelled($view.shown_discards(seat))))));
        record(("declared", list($view.history().iter().filter_map(|event| event.declaration()))));
        record(("memory", $view.memory()));
    };
}

fn spelled(cards: &[Card]) -> String {
    cards.iter().map(ToString::to_string).collect()
}

fn rank(symbol: char) -> usize {
    2 + "23456789TJQKA".find(symbol).expect("a rank")
}

fn record_tournament(event: &Tournament) {
    let time_left = event.level_time_left().map(|time| time.as_millis());
    record((
        "tournament",
        event.number(),
        event.level(),
        event.level_hands_left(),
        time_left,
        event.tickets(),
    ));
    record(("field", event.entrants(), event.players_left(), event.registration_open(), event.on_bubble()));
    record(("money", event.stacks(), event.prizes()));
    for stakes in [event.stakes(), event.next_stakes()] {
        record(("stakes", stakes.small_blind(), stakes.big_blind(), stakes.ante(), stakes.big_blind_ante()));
    }
}

/// Records the turn, and returns a number below 10 that depends on the hand's earlier ones.
fn roll(what: &str, turn: &mut Turn<Rolls>) -> usize {
    record_hand!(what, turn);
    record_text(turn);
    record(("chips", turn.round(), turn.pot(), turn.stack(), turn.bet(), turn.rules().game()));
    let raises = (turn.can_raise(), turn.min_raise_to(), turn.max_raise_to());
    record(("legal", turn.to_call(), raises, turn.max_discards()));
    record(("discards", spelled(turn.discards())));
    record(("choice", turn.cards_to_choose(), turn.discard_to(), turn.down_cards().to_string()));
    let seats = turn.seats().iter().map(|seat| (seat.player(), seat.stack(), seat.bet(), seat.state()));
    record(("seats", list(seats)));
    if let Some(event) = turn.tournament() {
        record_tournament(event);
    }
    record(("rng", (turn.rng().random() * 2f64.powi(53)) as u64, turn.rng().below(10u64.pow(15))));
    let rolled = (turn.memory().last().copied().unwrap_or(0) + turn.rng().below(10usize)) % 10;
    turn.memory().push(rolled);
    if rolled % 2 == 1 {
        turn.note(format_args!("rolled {rolled} ♠"));
    } else if rolled == 8 {
        turn.note("♠".repeat(1000));
    }
    rolled
}

fn bet(turn: &mut Turn<Rolls>) -> Action {
    match roll("bet", turn) {
        0 => turn.fold(),
        1 => turn.raise_clamped(turn.rng().below(3 * turn.pot())),
        2 if turn.can_raise() => turn.raise_to(turn.min_raise_to()),
        3 => {
            let raises =
                turn.mix([(turn.raise_clamped(0), 0.75), (turn.raise_clamped(turn.max_raise_to()), 0.25)]);
            let mix = turn.mix([(turn.fold(), 0.125), (turn.check_or_call(), 0.375), (raises, 0.5)]);
            let choice =
                |(action, odds): (Action, f64)| (action.kind(), action.amount(), (16.0 * odds) as u8);
            record(("mix", list(mix.choices().into_iter().map(choice))));
            record(("passive", (16.0 * mix.probability(&turn.check_or_call())) as u8));
            mix
        }
        _ => turn.check_or_call(),
    }
}

fn draw(turn: &mut Turn<Rolls>) -> Cards {
    let count = roll("draw", turn) % (turn.max_discards() + 1);
    turn.down_cards().iter().copied().take(count).collect()
}

/// Returns a mix of the first and the last cards that are face down, or no mix, which leaves the choice to `last_cards`.
fn choice_mix(what: &str, turn: &mut Turn<Rolls>) -> Vec<(Cards, f64)> {
    let first = turn.down_cards().iter().copied().take(turn.cards_to_choose()).collect();
    if roll(what, turn) < 5 { vec![(first, 0.25), (last_cards(turn), 0.75)] } else { Vec::new() }
}

fn last_cards(turn: &Turn<Rolls>) -> Cards {
    let cards = turn.down_cards();
    cards.iter().copied().skip(cards.len() - turn.cards_to_choose()).collect()
}

fn declare(turn: &mut Turn<Rolls>) -> Declaration {
    [Declaration::High, Declaration::Low, Declaration::Swing][roll("declare", turn) % 3]
}

struct Roller {
    form: String,
    most_chips: Chips,
}

impl Roller {
    fn on_result(&mut self, result: &HandResult<Rolls>) {
        record_hand!("result", result);
        record(("payoff", result.payoff(), result.tournament()));
        for seat in result.seats() {
            record(("showed", seat.player(), seat.payoff(), seat.shown().to_string(), seat.declaration()));
        }
    }

    fn between_hands(&mut self, seat: &mut RingSeat) {
        record(("ring", seat.state(), seat.table(), seat.stack(), seat.bought_in(), seat.hands()));
        if seat.hands() >= 50 {
            seat.leave();
        } else if (20..26).contains(&seat.hands()) {
            seat.sit_out();
        } else if seat.state() == RingState::SittingOut {
            seat.pay_fee(true);
            seat.come_back();
        } else if seat.stack() < self.most_chips / 2 {
            seat.add_chips(self.most_chips - seat.stack());
        }
    }
}

/// What `Bot` and `AsyncBot` have in common.
macro_rules! hooks {
    () => {
        fn settings(&self) -> Settings<Self, Rolls> {
            let learner = Settings::default().on_result(Self::on_result).between_hands(Self::between_hands);
            match self.form.as_str() {
                "learner" => learner,
                "batch" => learner.max_tables(1024).max_batch(7),
                "async" => learner.max_tables(1024).max_in_flight(5),
                _ => learner.max_tables(1024),
            }
        }

        fn on_match_start(&mut self, start: &MatchStart) {
            self.most_chips = start.buy_in().map_or(0, |buy_in| buy_in.max());
            record_start(start);
        }

        fn on_table_move(&mut self, moved: &TableMove) {
            record(("move", moved.tournament(), moved.table()));
        }

        fn on_finish(&mut self, finish: &Finish) {
            record(("finish", finish.tournament(), finish.place(), finish.prize(), finish.ticket()));
        }

        fn on_match_end(&mut self, end: &MatchEnd) {
            record(("end", end.hands(), end.chips()));
        }
    };
}

fn record_start(start: &MatchStart) {
    let buy_in = start.buy_in().map(|buy_in| (buy_in.min(), buy_in.max()));
    let sizes = (start.hands(), start.tables(), start.player(), start.max_batch());
    record(("start", start.format(), sizes, start.seed_hash()));
    record(("told", start.max_note_bytes(), [start.opponent_id(0), start.opponent_id(1)]));
    record((
        "terms",
        start.decision_time().map(|time| time.as_millis()),
        start.time_bank().as_millis(),
        buy_in,
    ));
    record_rules(start.rules());
}

fn record_rules(rules: &Rules) {
    record((
        "game",
        rules.game(),
        rules.family(),
        rules.betting(),
        rules.seats(),
        rules.stack(),
        rules.draws(),
    ));
    let blinds = (rules.small_blind(), rules.big_blind(), rules.straddle());
    record(("forced", blinds, rules.ante(), rules.big_blind_ante()));
    record(("options", rules.min_bet(), rules.cap(), rules.muck(), rules.quads_scoop()));
    record(("sizes", rules.big_bet(), rules.bring_in(), rules.button_blind(), rules.hands_each()));
    record(("file", rules.game_file()));
    rules.mix().iter().for_each(record_rules);
}

impl Bot<Rolls> for Roller {
    hooks!();

    fn act(&mut self, turn: &mut Turn<Rolls>) -> Action {
        bet(turn)
    }

    fn act_batch(&mut self, turns: &mut [Turn<Rolls>]) -> Vec<Action> {
        if turns[0].rules().family() == "holdem" {
            record(("batch", turns.len()));
        }
        turns.iter_mut().map(bet).collect()
    }

    fn draw(&mut self, turn: &mut Turn<Rolls>) -> Cards {
        draw(turn)
    }

    fn discard(&mut self, turn: &mut Turn<Rolls>) -> Cards {
        last_cards(turn)
    }

    fn discard_mix(&mut self, turn: &mut Turn<Rolls>) -> Vec<(Cards, f64)> {
        choice_mix("discard", turn)
    }

    fn turn_up(&mut self, turn: &mut Turn<Rolls>) -> Cards {
        last_cards(turn)
    }

    fn turn_up_mix(&mut self, turn: &mut Turn<Rolls>) -> Vec<(Cards, f64)> {
        choice_mix("turn_up", turn)
    }

    fn declare(&mut self, turn: &mut Turn<Rolls>) -> Declaration {
        declare(turn)
    }
}

impl AsyncBot<Rolls> for Roller {
    hooks!();

    async fn act(&self, turn: &mut Turn<Rolls>) -> Action {
        let action = bet(turn);
        tokio::task::yield_now().await;
        action
    }

    async fn draw(&self, turn: &mut Turn<Rolls>) -> Cards {
        draw(turn)
    }

    async fn discard(&self, turn: &mut Turn<Rolls>) -> Cards {
        last_cards(turn)
    }

    async fn discard_mix(&self, turn: &mut Turn<Rolls>) -> Vec<(Cards, f64)> {
        choice_mix("discard", turn)
    }

    async fn turn_up(&self, turn: &mut Turn<Rolls>) -> Cards {
        last_cards(turn)
    }

    async fn turn_up_mix(&self, turn: &mut Turn<Rolls>) -> Vec<(Cards, f64)> {
        choice_mix("turn_up", turn)
    }

    async fn declare(&self, turn: &mut Turn<Rolls>) -> Declaration {
        declare(turn)
    }
}

fn main() {
    let bot = Roller { form: env::args().nth(1).expect("a form"), most_chips: 0 };
    if bot.form == "async" { run_async(bot) } else { run(bot) }
}
