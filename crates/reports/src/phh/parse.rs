//! Turns one hand's fields into the engine's types.

use felt_arena_engine::{Betting, Chips, Declaration, Family, Game, GameError, MAX_CHIPS, SeatSetup, Setup};
use felt_arena_text::{did_you_mean, quoted};

use super::{
    Failure,
    action::PhhAction,
    amount::{Amount, AmountError, ChipUnit},
    fields::{Field, Fields},
    variant::{CUSTOM, VARIANTS, Variant},
};

/// The chips that stand for a stack that the history does not know. They are enough never to be all-in.
pub const UNKNOWN_STACK: Chips = MAX_CHIPS;

/// A `ParsedHand` is a hand whose fields have been read, but whose actions have not been played.
pub struct ParsedHand<'a> {
    pub game: Game,
    pub setup: Setup,
    pub unit: ChipUnit,
    pub actions: Vec<ActionEntry<'a>>,
    /// The `_declarations` field, and each seat's declaration in it.
    pub declarations: Option<(Field<'a>, Vec<Option<Declaration>>)>,
    /// The `finishing_stacks` field, and each seat's stack in it. An unknown stack is `None`.
    pub finishing_stacks: Option<(Field<'a>, Vec<Option<Chips>>)>,
    /// The `winnings` field, and each seat's amount in it. A rake may make them finer than a chip.
    pub winnings: Option<(Field<'a>, Vec<Amount>)>,
}

/// An `ActionEntry` is one item of `actions`. If it cannot be parsed, it fails only when its turn comes, so that
/// the first mistake of the hand is the one that is reported.
pub struct ActionEntry<'a> {
    pub offset: usize,
    pub text: &'a str,
    pub action: Result<PhhAction, String>,
}

impl<'a> ParsedHand<'a> {
    pub fn parse(fields: Fields<'a>) -> Result<Self, Failure> {
        let game = read_game(fields)?;
        let stakes = WrittenStakes::read(fields, &game)?;
        let seats = stakes.stacks.len();
        let actions = fields.required("actions")?.list(|item| {
            let text = item.text()?;
            Ok(ActionEntry { offset: item.offset(), text, action: PhhAction::parse(text, seats) })
        })?;
        if let Some(players) = fields.get("players") {
            players.per_player(seats, Field::text)?;
        }
        let declarations = fields.get("_declarations");
        let declarations = declarations.map(|field| Ok((field, field.per_player(seats, read_declaration)?)));

        fields.refuse_misspelling_of("finishing_stacks")?;
        let stacks_field = fields.get("finishing_stacks");
        let stacks =
            stacks_field.map(|field| field.per_player(seats, Field::stack)).transpose()?.unwrap_or_default();
        let bets = actions.iter().filter_map(|entry| entry.action.as_ref().ok()?.amount());
        let unit = ChipUnit::finest(stakes.amounts().chain(bets).chain(stacks.iter().flatten().copied()));
        let finishing_stacks = stacks_field.map(|field| {
            let chips = stacks.iter().map(|stack| stack.map(|stack| unit.chips(stack)).transpose());
            Ok((field, chips.collect::<Result<_, _>>().map_err(|error| field.error(error))?))
        });
        fields.refuse_misspelling_of("winnings")?;
        let winnings =
            fields.get("winnings").map(|field| Ok((field, field.per_player(seats, read_winnings)?)));
        Ok(Self {
            game,
            setup: stakes.setup(unit).map_err(|error| Failure::new(None, error.to_string()))?,
            unit,
            actions,
            declarations: declarations.transpose()?,
            finishing_stacks: finishing_stacks.transpose()?,
            winnings: winnings.transpose()?,
        })
    }
}

fn unknown<'a>(field: Field, word: &str, known: impl IntoIterator<Item = &'a str>) -> Failure {
    let cause = match word {
        "" => "it is empty".to_owned(),
        _ if word.is_ascii() => format!("{} is unknown", quoted(word)),
        // Wide letters and those of other alphabets can look just like the right ones.
        _ => format!("{} has characters that are not ASCII", quoted(word)),
    };
    field.error(format_args!("{cause}; {}", did_you_mean(word, known)))
}

/// Reads the standard variant, which is `None` for a custom game.
fn read_variant(field: Field) -> Result<Option<&'static Variant>, Failure> {
    let code = field.text()?;
    match VARIANTS.iter().find(|variant| variant.code == code) {
        None if code != CUSTOM => {
            Err(unknown(field, code, VARIANTS.iter().map(|variant| variant.code).chain([CUSTOM])))
        }
        variant => Ok(variant),
    }
}

/// Reads the family that `_game` names. Without that field it is the variant's.
fn read_family(fields: Fields, variant: Option<&Variant>) -> Result<&'static Family, Failure> {
    if let (Some(variant), None) = (variant, fields.get("_game")) {
        return Ok(variant.game.family());
    }
    let field = fields.required("_game")?;
    let name = field.text()?;
    if let Some(Variant { code, game }) = variant.filter(|variant| variant.game.family().name != name) {
        let own = if game.family().is_none() { "a game of its own" } else { game.family().name };
        return Err(field.error(format!("{code} is {own}; for another game set `variant` to '{CUSTOM}'")));
    }
    Family::named(name).ok_or_else(|| unknown(field, name, Family::all().iter().map(|family| family.name)))
}

fn read_betting(fields: Fields, variant: Option<&Variant>) -> Result<Betting, Failure> {
    let mut betting = match (variant, fields.get("_betting")) {
        (Some(variant), None) => variant.game.betting(),
        _ => {
            let field = fields.required("_betting")?;
            let name = field.text()?;
            Betting::named(name).ok_or_else(|| unknown(field, name, Betting::ALL.map(Betting::name)))?
        }
    };
    if let Betting::FixedLimit { cap } = &mut betting {
        *cap = fields.get("_bet_cap").map(Field::count).transpose()?;
    }
    Ok(betting)
}

fn read_game(fields: Fields) -> Result<Game, Failure> {
    let variant = read_variant(fields.required("variant")?)?;
    if let Some(field) = fields.get("_rules") {
        if let Some(Variant { code, .. }) = variant {
            return Err(field
                .error(format!("{code} has its own rules; for another game set `variant` to '{CUSTOM}'")));
        }
        return field.text()?.parse().map_err(|error| field.error(error));
    }
    let family = read_family(fields, variant)?;
    let draws = match (variant, fields.get("_draws")) {
        (Some(variant), None) => variant.game.draws().collect(),
        (None, None) if !family.has_draws() => Vec::new(),
        _ => fields.required("_draws")?.list(Field::count)?,
    };
    let refuse = |name, error: GameError| {
        Failure::new(fields.get(name).map(Field::offset), format!("`{name}`: {error}"))
    };
    let betting = read_betting(fields, variant)?;
    let game = match variant {
        Some(variant) => variant.game.with_betting(betting).with_draws(&draws),
        None => Game::new(family, &draws, betting),
    };
    let game = game.map_err(|error| refuse("_draws", error))?;
    match fields.get("_quads_scoop").map(Field::boolean).transpose()? {
        Some(true) => game.with_quads_scoop().map_err(|error| refuse("_quads_scoop", error)),
        _ => Ok(game),
    }
}

fn read_winnings(field: Field) -> Result<Amount, Failure> {
    match field.signed_amount()? {
        amount if amount.is_negative() => Err(field.error(format_args!(
            "{amount} is negative; give the chips that each player collected from the pots, not its net result"
        ))),
        amount => Ok(amount),
    }
}

fn read_declaration(field: Field) -> Result<Option<Declaration>, Failure> {
    let name = field.text()?;
    match Declaration::ALL.into_iter().find(|declaration| declaration.name() == name) {
        None if !name.is_empty() => Err(unknown(field, name, Declaration::ALL.map(Declaration::name))),
        declaration => Ok(declaration),
    }
}

/// `WrittenStakes` holds the stacks and the stakes as they are written, before the worth of a chip is known.
struct WrittenStakes {
    stacks: Vec<Option<Amount>>,
    /// The antes, the blinds and the fees are listed from the small blind on. A bring-in is every seat's blind.
    antes: Vec<Amount>,
    blinds: Vec<Amount>,
    fees: Vec<Amount>,
    min_bet: Amount,
    big_bet: Amount,
    dead_antes: bool,
}

impl WrittenStakes {
    fn read(fields: Fields, game: &Game) -> Result<Self, Failure> {
        let stacks = fields.required("starting_stacks")?.list(Field::stack)?;
        let seats = stacks.len();
        let (min_bet_key, big_bet_key) = match game.betting() {
            Betting::FixedLimit { .. } => ("small_bet", "big_bet"),
            _ => ("min_bet", "min_bet"),
        };
        fields.refuse_misspelling_of("ante_trimming_status")?;
        let fees = fields.get("_fees").map(|fees| fees.per_player(seats, Field::amount)).transpose()?;
        Ok(Self {
            stacks,
            antes: fields.required("antes")?.per_player(seats, Field::amount)?,
            blinds: match game.has_bring_in() {
                true => vec![fields.required("bring_in")?.amount()?; seats],
                false => fields.required("blinds_or_straddles")?.per_player(seats, Field::signed_amount)?,
            },
            fees: fees.unwrap_or_else(|| vec![Amount::default(); seats]),
            min_bet: fields.required(min_bet_key)?.amount()?,
            big_bet: fields.required(big_bet_key)?.amount()?,
            dead_antes: fields.get("ante_trimming_status").map(Field::boolean).transpose()? != Some(true),
        })
    }

    fn amounts(&self) -> impl Iterator<Item = Amount> {
        let lists = self.stacks.iter().flatten().chain(&self.antes).chain(&self.blinds).chain(&self.fees);
        lists.copied().chain([self.min_bet, self.big_bet])
    }

    fn setup(&self, unit: ChipUnit) -> Result<Setup, AmountError> {
        let chips = |amount| match unit.chips(amount)? {
            chips if chips.abs() > MAX_CHIPS => Err(AmountError::TooLarge),
            chips => Ok(chips),
        };
        let mut seats = vec![SeatSetup::default(); self.stacks.len()];
        for (place, seat) in Setup::posting_order(seats.len()).enumerate() {
            let blind = chips(self.blinds[place])?;
            seats[seat] = SeatSetup {
                stack: self.stacks[seat].map_or(Ok(UNKNOWN_STACK), chips)?,
                ante: chips(self.antes[place])?,
                blind: blind.max(0),
                posted: (-blind).max(0),
                fee: chips(self.fees[place])?,
            };
        }
        let min_bet = chips(self.min_bet)?;
        Ok(Setup { seats, min_bet, big_bet: chips(self.big_bet)?, dead_antes: self.dead_antes })
    }
}
