//! One hand's fields, in the engine's terms.

use felt_arena_engine::{Betting, Chips, Declaration, Family, Game, GameError, MAX_CHIPS, SeatSetup, Setup};
use felt_arena_text::{did_you_mean, quoted};

use super::{
    Failure,
    action::Entry,
    amount::{Amount, AmountError, Unit},
    fields::{Field, Fields},
    variant::{CUSTOM, UNSUPPORTED, VARIANTS, Variant},
};

/// What stands for a stack that the log does not know. It is deep enough never to be all-in.
pub const UNKNOWN_STACK: Chips = MAX_CHIPS;

pub struct Record<'a> {
    pub game: Game,
    pub setup: Setup,
    pub unit: Unit,
    pub actions: Vec<Line<'a>>,
    pub declarations: Option<(Field<'a>, Vec<Option<Declaration>>)>,
    /// An unknown stack is `None`.
    pub finishing_stacks: Option<(Field<'a>, Vec<Option<Chips>>)>,
}

/// An action. One that cannot be read fails only in its turn, so that the first fault is the one reported.
pub struct Line<'a> {
    pub offset: usize,
    pub text: &'a str,
    pub entry: Result<Entry, String>,
}

impl<'a> Record<'a> {
    pub fn read(fields: Fields<'a>) -> Result<Self, Failure> {
        let game = read_game(fields)?;
        let stakes = Stakes::read(fields, &game)?;
        let seats = stakes.stacks.len();
        let actions = fields.need("actions")?.list(|action| {
            let text = action.text()?;
            Ok(Line { offset: action.offset(), text, entry: Entry::parse(text, seats) })
        })?;
        if let Some(players) = fields.get("players") {
            players.each(seats, Field::text)?;
        }
        let declarations = fields.get("_declarations");
        let declarations = declarations.map(|field| Ok((field, field.each(seats, read_declaration)?)));

        fields.refuse_misspelling_of("finishing_stacks")?;
        let finish = fields.get("finishing_stacks");
        let stacks = finish.map(|field| field.each(seats, Field::stack)).transpose()?.unwrap_or_default();
        let bets = actions.iter().filter_map(|line| line.entry.as_ref().ok()?.amount());
        let unit = Unit::finest(stakes.amounts().chain(bets).chain(stacks.iter().flatten().copied()));
        let finishing_stacks = finish.map(|field| {
            let chips = stacks.iter().map(|stack| stack.map(|stack| unit.chips(stack)).transpose());
            Ok((field, chips.collect::<Result<_, _>>().map_err(|error| field.wrong(error))?))
        });
        Ok(Self {
            game,
            setup: stakes.setup(unit).map_err(|error| Failure::new(None, error.to_string()))?,
            unit,
            actions,
            declarations: declarations.transpose()?,
            finishing_stacks: finishing_stacks.transpose()?,
        })
    }
}

fn unknown<'a>(field: Field, word: &str, known: impl IntoIterator<Item = &'a str>) -> Failure {
    field.wrong(format_args!("{} is unknown; {}", quoted(word), did_you_mean(word, known)))
}

/// The standard variant, or nothing for a custom one.
fn read_variant(field: Field) -> Result<Option<&'static Variant>, Failure> {
    let code = field.text()?;
    if let Some((_, game)) = UNSUPPORTED.iter().find(|&&(other, _)| other == code) {
        return Err(field.wrong(format_args!("{code} is {game}, which is not supported")));
    }
    match VARIANTS.iter().find(|variant| variant.code == code) {
        None if code != CUSTOM => {
            Err(unknown(field, code, VARIANTS.iter().map(|variant| variant.code).chain([CUSTOM])))
        }
        variant => Ok(variant),
    }
}

fn read_family(fields: Fields, variant: Option<&Variant>) -> Result<&'static Family, Failure> {
    if let (Some(variant), None) = (variant, fields.get("_game")) {
        return Ok(Family::named(variant.family).expect("a variant names a family"));
    }
    let field = fields.need("_game")?;
    let name = field.text()?;
    if let Some(Variant { code, family, .. }) = variant.filter(|variant| variant.family != name) {
        return Err(
            field.wrong(format_args!("{code} is {family}; for another game set `variant` to '{CUSTOM}'"))
        );
    }
    Family::named(name).ok_or_else(|| unknown(field, name, Family::all().iter().map(|family| family.name)))
}

fn read_betting(fields: Fields, variant: Option<&Variant>) -> Result<Betting, Failure> {
    let betting = match (variant, fields.get("_betting")) {
        (Some(variant), None) => variant.betting,
        _ => {
            let field = fields.need("_betting")?;
            let name = field.text()?;
            Betting::named(name).ok_or_else(|| unknown(field, name, Betting::ALL.map(Betting::name)))?
        }
    };
    Ok(match betting {
        Betting::FixedLimit { .. } => {
            Betting::FixedLimit { cap: fields.get("_bet_cap").map(Field::count).transpose()? }
        }
        _ => betting,
    })
}

fn read_game(fields: Fields) -> Result<Game, Failure> {
    let variant = read_variant(fields.need("variant")?)?;
    let family = read_family(fields, variant)?;
    let draws = match (variant, fields.get("_draws")) {
        (Some(variant), None) => variant.draws.to_vec(),
        (None, None) if !family.has_draws() => Vec::new(),
        _ => fields.need("_draws")?.list(Field::count)?,
    };
    let impossible = |name| {
        move |error: GameError| {
            Failure::new(fields.get(name).map(Field::offset), format!("`{name}`: {error}"))
        }
    };
    let game = Game::new(family, &draws, read_betting(fields, variant)?).map_err(impossible("_draws"))?;
    match fields.get("_quads_scoop").map(Field::flag).transpose()? {
        Some(true) => game.with_quads_scoop().map_err(impossible("_quads_scoop")),
        _ => Ok(game),
    }
}

fn read_declaration(field: Field) -> Result<Option<Declaration>, Failure> {
    let name = field.text()?;
    match Declaration::ALL.into_iter().find(|declaration| declaration.name() == name) {
        None if !name.is_empty() => Err(unknown(field, name, Declaration::ALL.map(Declaration::name))),
        declaration => Ok(declaration),
    }
}

/// The stacks and the stakes as written, before the worth of a chip is known.
struct Stakes {
    stacks: Vec<Option<Amount>>,
    /// These three start at the small blind.
    antes: Vec<Amount>,
    blinds: Vec<Amount>,
    fees: Vec<Amount>,
    min_bet: Amount,
    big_bet: Amount,
    dead_antes: bool,
}

impl Stakes {
    fn read(fields: Fields, game: &Game) -> Result<Self, Failure> {
        let stacks = fields.need("starting_stacks")?.list(Field::stack)?;
        let seats = stacks.len();
        let (min_bet, big_bet) = match game.betting() {
            Betting::FixedLimit { .. } => ("small_bet", "big_bet"),
            _ => ("min_bet", "min_bet"),
        };
        fields.refuse_misspelling_of("ante_trimming_status")?;
        let fees = fields.get("_fees").map(|fees| fees.each(seats, Field::amount)).transpose()?;
        Ok(Self {
            stacks,
            antes: fields.need("antes")?.each(seats, Field::amount)?,
            blinds: fields.need("blinds_or_straddles")?.each(seats, Field::signed_amount)?,
            fees: fees.unwrap_or_else(|| vec![Amount::default(); seats]),
            min_bet: fields.need(min_bet)?.amount()?,
            big_bet: fields.need(big_bet)?.amount()?,
            dead_antes: fields.get("ante_trimming_status").map(Field::flag).transpose()? != Some(true),
        })
    }

    fn amounts(&self) -> impl Iterator<Item = Amount> {
        let lists = self.stacks.iter().flatten().chain(&self.antes).chain(&self.blinds).chain(&self.fees);
        lists.copied().chain([self.min_bet, self.big_bet])
    }

    fn setup(&self, unit: Unit) -> Result<Setup, AmountError> {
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
        let (min_bet, big_bet) = (chips(self.min_bet)?, chips(self.big_bet)?);
        Ok(Setup { seats, min_bet, big_bet, dead_antes: self.dead_antes })
    }
}
