//! One hand as bytes, in three sections: the play, the table, and the replies (faults, mixed strategies and notes).
//! Digests hash the play, so its layout never changes. A reader ignores what a later version adds to the end of the
//! other two.

use felt_arena_engine::{Chips, Declaration, Event, MAX_SEATS, SeatSetup, Setup, Share};
use felt_arena_proto::v1::FaultCode;

use super::{
    Fault, FaultAt, HandRecord, HandRecordRef, MixAt, NoteAt,
    bytes::{ByteReader, ByteWriter, Damaged},
};

const SHARES: [Share; 5] = [Share::Whole, Share::High, Share::Low, Share::Swing, Share::Scoop];

impl HandRecordRef<'_> {
    /// Appends the hand to `record`. `section` is a buffer to work in.
    pub(crate) fn write(&self, record: &mut Vec<u8>, section: &mut Vec<u8>) {
        for write in [Self::write_play, Self::write_table, Self::write_replies] {
            section.clear();
            write(self, &mut ByteWriter(section));
            ByteWriter(record).section(section);
        }
    }

    fn write_play(&self, out: &mut ByteWriter) {
        out.byte(self.players.len() as u8);
        for payoff in self.hand.payoffs() {
            out.chips(payoff);
        }
        for event in self.hand.events() {
            match *event {
                Event::Ante { seat, chips } => out.byte(0).byte(seat as u8).chips(chips),
                Event::Blind { seat, chips } => out.byte(1).byte(seat as u8).chips(chips),
                Event::Dealt { seat, cards } => out.byte(2).byte(seat as u8).cards(&cards),
                Event::Fold { seat } => out.byte(3).byte(seat as u8),
                Event::Check { seat } => out.byte(4).byte(seat as u8),
                Event::Call { seat, chips } => out.byte(5).byte(seat as u8).chips(chips),
                Event::Raise { seat, to } => out.byte(6).byte(seat as u8).chips(to),
                Event::Discard { seat, cards } => out.byte(7).byte(seat as u8).cards(&cards),
                Event::Declare { seat, declaration } => out.byte(8).byte(seat as u8).byte(declaration as u8),
                Event::Returned { seat, chips } => out.byte(9).byte(seat as u8).chips(chips),
                Event::Show { seat, cards } => out.byte(10).byte(seat as u8).cards(&cards),
                Event::Muck { seat } => out.byte(11).byte(seat as u8),
                Event::Win { seat, pot, share, chips } => {
                    out.byte(12).byte(seat as u8).byte(pot).byte(share as u8).chips(chips)
                }
                Event::Round(round) => out.byte(13).byte(round),
                Event::Board(cards) => out.byte(14).cards(&cards),
            };
        }
    }

    fn write_table(&self, out: &mut ByteWriter) {
        out.number(self.decisions.into()).number(self.forfeited.into());
        for &player in self.players {
            out.number(player.into());
        }
        let setup = self.hand.setup();
        out.chips(setup.min_bet).chips(setup.big_bet).byte(setup.dead_antes.into());
        for seat in &setup.seats {
            out.chips(seat.stack).chips(seat.ante).chips(seat.blind).chips(seat.posted).chips(seat.fee);
        }
        out.number(self.table.into()).number(self.round_of_hands).number(self.redealt.into());
        if self.game > 0 {
            out.byte(self.game);
        }
    }

    fn write_replies(&self, out: &mut ByteWriter) {
        out.number(self.faults.len() as u64);
        for FaultAt { event, seat, fault } in self.faults {
            out.number(*event as u64)
                .byte(*seat as u8)
                .number(fault.code as u64)
                .section(fault.detail.as_bytes());
        }
        out.number(self.mixes.len() as u64);
        for mix in self.mixes {
            mix.write(out);
        }
        out.number(self.notes.len() as u64);
        for NoteAt { event, seat, text } in self.notes {
            out.number(*event as u64).byte(*seat as u8).section(text.as_bytes());
        }
    }
}

/// A hand in its stored bytes, of which only what is asked for is read.
#[derive(Clone, Copy)]
pub struct EncodedHand<'a> {
    /// The cards, actions and payoffs, which is what digests hash.
    pub(super) play: &'a [u8],
    table: ByteReader<'a>,
    replies: ByteReader<'a>,
}

/// What scoring needs of a hand, beside the payoffs.
#[derive(Clone, Copy)]
pub struct DecisionSummary {
    pub decisions: u32,
    /// A bit for each seat that the referee played for after a forfeit or a restart.
    pub forfeited: u32,
}

impl<'a> EncodedHand<'a> {
    /// Returns the hands in the records of a block or a window.
    pub(super) fn iter(block: &'a [u8]) -> impl Iterator<Item = Result<Self, Damaged>> {
        let mut rest = block;
        std::iter::from_fn(move || (!rest.is_empty()).then(|| Self::next_in(&mut rest)))
    }

    pub(super) fn next_in(records: &mut &'a [u8]) -> Result<Self, Damaged> {
        let mut rest = ByteReader(records);
        let hand = Self {
            play: rest.section()?,
            table: ByteReader(rest.section()?),
            replies: ByteReader(rest.section()?),
        };
        *records = rest.0;
        Ok(hand)
    }

    /// Calls `each` with every seat's player and payoff. A player must be below `players`.
    pub fn payoffs(
        &self,
        players: usize,
        mut each: impl FnMut(usize, Chips),
    ) -> Result<DecisionSummary, Damaged> {
        let mut play = ByteReader(self.play);
        let mut table = self.table;
        let summary = DecisionSummary { decisions: table.number()?, forfeited: table.number()? };
        for _ in 0..play.below(MAX_SEATS + 1)? {
            each(table.below(players)?, play.chips()?);
        }
        Ok(summary)
    }

    /// Returns the number of decisions that the hand says it has.
    pub fn decisions(&self) -> Result<u32, Damaged> {
        let mut table = self.table;
        table.number()
    }

    pub(super) fn has_faults(&self) -> bool {
        self.replies.0.first() != Some(&0)
    }

    /// Reads the whole hand, whose match has this many `players`.
    pub fn read(&self, players: usize) -> Result<HandRecord, Damaged> {
        let mut play = ByteReader(self.play);
        let Self { mut table, mut replies, .. } = *self;
        let seats = play.below(MAX_SEATS + 1).ok().filter(|&seats| seats >= 2).ok_or(Damaged)?;
        let payoffs = (0..seats).map(|_| play.chips()).collect::<Result<_, _>>()?;
        let mut events = Vec::with_capacity(play.0.len() / 2);
        while !play.is_empty() {
            events.push(read_event(&mut play, seats)?);
        }

        let _decisions: u32 = table.number()?;
        let forfeited = table.number()?;
        let players = (0..seats).map(|_| Ok(table.below(players)? as u32)).collect::<Result<_, _>>()?;
        let min_bet = table.chips()?;
        let big_bet = table.chips()?;
        let dead_antes = table.byte()? != 0;
        let mut read_seat = |_| {
            let mut chips = || table.chips();
            Ok(SeatSetup {
                stack: chips()?,
                ante: chips()?,
                blind: chips()?,
                posted: chips()?,
                fee: chips()?,
            })
        };
        let setup = Setup {
            seats: (0..seats).map(&mut read_seat).collect::<Result<_, _>>()?,
            min_bet,
            big_bet,
            dead_antes,
        };

        let faults = (0..replies.number::<usize>()?).map(|_| {
            let event = replies.below(events.len() + 1)?;
            let seat = replies.below(seats)?;
            let code = FaultCode::try_from(replies.number::<i32>()?).map_err(|_| Damaged)?;
            let detail = String::from_utf8_lossy(replies.section()?).into_owned();
            Ok(FaultAt { event, seat, fault: Fault { code, detail } })
        });
        let faults = faults.collect::<Result<_, _>>()?;
        let mixes = (0..replies.number::<usize>()?)
            .map(|_| MixAt::read(&mut replies, events.len(), seats))
            .collect::<Result<_, _>>()?;
        let notes = (0..replies.number::<usize>()?).map(|_| {
            let event = replies.below(events.len())?;
            let seat = replies.below(seats)?;
            Ok(NoteAt { event, seat, text: String::from_utf8_lossy(replies.section()?).into_owned() })
        });
        let notes = notes.collect::<Result<_, _>>()?;
        Ok(HandRecord {
            table: table.number()?,
            round_of_hands: table.number()?,
            redealt: table.number()?,
            game: table.byte().unwrap_or(0),
            players,
            setup,
            events,
            payoffs,
            faults,
            mixes,
            notes,
            forfeited,
        })
    }
}

fn read_event(play: &mut ByteReader, seats: usize) -> Result<Event, Damaged> {
    let tag = play.byte()?;
    let seat = if tag <= 12 { play.below(seats)? } else { 0 };
    Ok(match tag {
        0 => Event::Ante { seat, chips: play.chips()? },
        1 => Event::Blind { seat, chips: play.chips()? },
        2 => Event::Dealt { seat, cards: play.cards()? },
        3 => Event::Fold { seat },
        4 => Event::Check { seat },
        5 => Event::Call { seat, chips: play.chips()? },
        6 => Event::Raise { seat, to: play.chips()? },
        7 => Event::Discard { seat, cards: play.cards()? },
        8 => Event::Declare { seat, declaration: Declaration::ALL[play.below(Declaration::ALL.len())?] },
        9 => Event::Returned { seat, chips: play.chips()? },
        10 => Event::Show { seat, cards: play.cards()? },
        11 => Event::Muck { seat },
        12 => Event::Win {
            seat,
            pot: play.byte()?,
            share: SHARES[play.below(SHARES.len())?],
            chips: play.chips()?,
        },
        13 => Event::Round(play.byte()?),
        14 => Event::Board(play.cards()?),
        _ => return Err(Damaged),
    })
}
