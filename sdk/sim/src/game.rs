//! The Python class `Game`: a game at a table, with the actions and the observation that go with it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use felt_arena_engine::{self as engine, BetAmounts, CardSet, Chips, Description, Setup, Stakes};
use felt_arena_referee::settings::{
    GameSettings,
    game_name::{find_preset, read_game_file, read_if_a_path, unknown_game},
};
use felt_arena_text::grouped;
use itertools::Itertools;
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyDict, PySlice},
};

use crate::{
    encoding::{Encoding, chip_value},
    invalid,
};

/// The largest stack or forced bet, as in `arena.yaml`.
const MAX_AMOUNT: Chips = 1_000_000_000;

/// `Rules` are all that stays the same from one hand to the next.
pub struct Rules {
    pub settings: GameSettings,
    description: Description,
    /// The game, or each game of a mixed game, with the setup of its hands.
    games: Vec<(engine::Game, Setup)>,
    pub encoding: Arc<Encoding>,
}

impl Rules {
    fn new(settings: GameSettings, bets: Option<Vec<f64>>) -> PyResult<Self> {
        let description = settings.description();
        let table = Setup::new(&settings.stakes(), vec![settings.stack; settings.seats]);
        let games =
            (0..description.games.len()).map(|index| description.deal(index, table.clone())).collect_vec();
        let encoding =
            Encoding::new(&games.iter().map(|&(game, _)| game).collect_vec(), settings.seats, bets)?;
        Ok(Self { settings, description, games, encoding: Arc::new(encoding) })
    }

    /// Returns the game's index, the game and the setup of the deal with this number.
    pub fn of_deal(&self, deal: u64) -> (usize, engine::Game, Setup) {
        let index = self.game_of_deal(deal);
        let (game, setup) = &self.games[index];
        (index, *game, setup.clone())
    }

    /// Returns the index of the game of the deal with this number. It is 0 unless the game is mixed.
    pub fn game_of_deal(&self, deal: u64) -> usize {
        if self.games.len() == 1 { 0 } else { self.description.game_of_hand(deal, self.settings.seats) }
    }

    /// Returns a hand of each game, before any card is dealt.
    pub fn undealt_hands(&self) -> Vec<engine::Hand> {
        let new = |(game, setup): &(_, Setup)| engine::Hand::new(*game, setup.clone());
        self.games.iter().map(new).try_collect().expect("the stakes have been checked")
    }

    pub fn only_game(&self) -> PyResult<engine::Game> {
        match self.games[..] {
            [(game, _)] => Ok(game),
            _ => Err(invalid(format!("{} is a mix; name one of its games", self.description.name))),
        }
    }

    /// Returns whether a policy for these rules can play those games. Only their betting and stakes may differ.
    pub fn is_like(&self, games: &[engine::Game]) -> bool {
        let cards = |game: &engine::Game| (game.deck(), game.final_hole_cards(), game.showdown());
        let bets = self.encoding.actions.bets().to_vec();
        self.games.iter().map(|(game, _)| cards(game)).eq(games.iter().map(cards))
            && Encoding::new(games, self.settings.seats, Some(bets))
                .is_ok_and(|theirs| theirs == *self.encoding)
    }

    pub fn deck(&self) -> PyResult<CardSet> {
        Ok(self.only_game()?.deck().cards(self.settings.seats))
    }
}

/// These are the arguments of `restore_game`.
type PickledGame = (String, Vec<f64>);

#[pyclass(frozen, module = "felt_arena_sim")]
pub struct Game {
    pub rules: Arc<Rules>,
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (game = None, *, seats = 2, bets = None, stack = None, blinds = None, ante = None))]
    fn new(
        game: Option<PathBuf>,
        seats: i64,
        bets: Option<Vec<f64>>,
        stack: Option<Chips>,
        blinds: Option<[Chips; 2]>,
        ante: Option<Chips>,
    ) -> PyResult<Self> {
        let description = find(&game.map_or("holdem".into(), |game| game.to_string_lossy().into_owned()))?;
        let most = description.max_seats();
        if !(2..=most as i64).contains(&seats) {
            return Err(invalid(format!("{} is for 2 to {most} seats, not {seats}", description.name)));
        }
        let amounts = [stack, ante].into_iter().flatten().chain(blinds.into_iter().flatten());
        if let Some(wrong) = amounts.into_iter().find(|chips| !(0..=MAX_AMOUNT).contains(chips)) {
            return Err(invalid(format!("an amount is 0 to {} chips, not {wrong}", grouped(MAX_AMOUNT))));
        }
        let mut settings = with_stakes(GameSettings::described(&description, seats as usize), blinds, ante)?;
        settings.stack = stack.unwrap_or(settings.stack);
        if let Some((cause, remedy)) = settings.mistake_in_stack(settings.stack, "stack") {
            return Err(invalid(format!("{cause}; {remedy}")));
        }
        Ok(Self { rules: Arc::new(Rules::new(settings, bets)?) })
    }

    /// Returns `game` if it is a `Game` already, and otherwise the one that it names, with these options.
    #[staticmethod]
    #[pyo3(signature = (game, **options))]
    pub fn of<'py>(
        game: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, Self>> {
        match game.cast::<Self>() {
            Ok(game) if options.is_none_or(|options| options.is_empty()) => Ok(game.clone()),
            Ok(_) => Err(PyTypeError::new_err(
                "a Game has its seats, bets and stakes already; leave them out here",
            )),
            Err(_) => Ok(game.py().get_type::<Self>().call((game,), options)?.cast_into()?),
        }
    }

    #[getter]
    fn name(&self) -> &str {
        &self.rules.settings.preset
    }

    #[getter]
    fn seats(&self) -> usize {
        self.rules.settings.seats
    }

    #[getter]
    fn stack(&self) -> Chips {
        self.rules.settings.stack
    }

    #[getter]
    fn big_blind(&self) -> Chips {
        self.rules.settings.stakes().unit()
    }

    #[getter]
    fn bets(&self) -> Vec<f64> {
        self.rules.encoding.actions.bets().to_vec()
    }

    #[getter]
    fn actions(&self) -> Vec<String> {
        let actions = &self.rules.encoding.actions;
        (0..actions.count()).map(|number| actions.name(number)).collect()
    }

    #[getter]
    fn observation_size(&self) -> usize {
        self.rules.encoding.layout.size()
    }

    #[getter]
    fn observation_high(&self) -> f32 {
        let high = |(_, setup): &(_, Setup)| {
            let all_chips: Chips = setup.seats.iter().map(|seat| seat.stack).sum();
            all_chips as f32 * chip_value(setup.min_bet)
        };
        self.rules.games.iter().map(high).fold(1.0, f32::max)
    }

    #[getter]
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        for (name, place) in self.rules.encoding.layout.fields() {
            fields.set_item(name, py.get_type::<PySlice>().call1((place.start, place.end))?)?;
        }
        Ok(fields)
    }

    fn __repr__(&self) -> String {
        format!("Game({:?}, seats={}, bets={:?})", self.name(), self.seats(), self.bets())
    }

    /// The rules are pickled as a run stores them, so that a worker needs no game file.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, PickledGame)> {
        let settings = serde_json::to_string(&self.rules.settings).map_err(invalid)?;
        Ok((py.import("felt_arena_sim._native")?.getattr("restore_game")?, (settings, self.bets())))
    }
}

#[pyfunction]
pub fn restore_game(settings: &str, bets: Vec<f64>) -> PyResult<Game> {
    let settings = serde_json::from_str(settings).ok().filter(GameSettings::is_valid);
    let settings = settings.ok_or_else(|| invalid("this pickle's game is damaged, or of a newer version"))?;
    Ok(Game { rules: Arc::new(Rules::new(settings, Some(bets))?) })
}

fn find(name: &str) -> PyResult<Description> {
    if let Some(preset) = find_preset(name) {
        return Ok(preset.description().clone());
    }
    let here = Path::new("");
    let text = read_if_a_path(name, here).map_err(invalid)?.ok_or_else(|| {
        let (cause, remedy) = unknown_game(name, here);
        invalid(format!("{cause}; {remedy}"))
    })?;
    read_game_file(&text, name, here).map_err(invalid)
}

/// Changes the forced bets as the keys `blinds` and `ante` of `arena.yaml` do.
fn with_stakes(
    usual: GameSettings,
    blinds: Option<[Chips; 2]>,
    ante: Option<Chips>,
) -> PyResult<GameSettings> {
    let [small_blind, big_blind] = blinds.unwrap_or(usual.blinds);
    if small_blind > big_blind {
        return Err(invalid(format!("put the small blind first: blinds=({big_blind}, {small_blind})")));
    }
    if usual.is_mixed() && (ante.is_some() || big_blind == 0) {
        return Err(invalid("the big blind sets the bets of every game of a mix; give `blinds` alone"));
    }
    let ante = ante.unwrap_or(if blinds.is_some() && big_blind > 0 { 0 } else { usual.ante });
    if big_blind == 0 && ante == 0 {
        return Err(invalid(
            "with neither blinds nor an ante there is nothing to play for; give one of them",
        ));
    }
    let stakes = Stakes { small_blind, big_blind, ante, ..Stakes::default() };
    let sizes = usual.sizes().scaled(stakes.unit(), usual.stakes().unit());
    let button_blind = if big_blind > 0 { 0 } else { sizes.button_blind };
    let settings = usual.with_amounts(&stakes, BetAmounts { button_blind, ..sizes });
    match settings.description().games[0].mistake_in_stakes() {
        Some((_, cause, remedy)) => Err(invalid(format!("{cause}; {remedy}"))),
        None => Ok(settings),
    }
}
