//! What a viewer may see of a stored hand. Whatever shows hands to anyone but the host starts here.

use felt_arena_engine::{Event, Seat};

use super::HandRecord;

impl HandRecord {
    /// Returns the hand as it looked to these players of the match together, or with no players to a spectator.
    ///
    /// Other players' cards and discards are unknown unless they are face up, and a hand that was shown is in its
    /// `Show` alone. Their notes, mixed strategies and faults are gone: a fault's sentence may name a card, or a bet
    /// that was never made. The result still replays under the rules. The seed is no part of a record, and must be kept
    /// back as well.
    #[must_use]
    pub fn redact_for(self, viewer: &[u32]) -> Self {
        // Every field is named, so that a new one is not shown until someone has decided on it.
        let Self {
            game,
            table,
            round_of_hands,
            redealt,
            players,
            setup,
            mut events,
            payoffs,
            mut faults,
            mut mixes,
            mut notes,
            forfeited,
        } = self;
        let is_own = |seat: Seat| viewer.contains(&players[seat]);
        for event in &mut events {
            if let Event::Dealt { seat, cards } | Event::Discard { seat, cards } = event
                && !is_own(*seat)
            {
                *cards = cards.seen_by_others();
            }
        }
        faults.retain(|fault| is_own(fault.seat));
        mixes.retain(|mix| is_own(mix.seat));
        notes.retain(|note| is_own(note.seat));
        Self {
            game,
            table,
            round_of_hands,
            redealt,
            players,
            setup,
            events,
            payoffs,
            faults,
            mixes,
            notes,
            forfeited,
        }
    }
}

#[cfg(test)]
mod tests {
    use felt_arena_engine::{Cards, Setup};
    use felt_arena_proto::v1::FaultCode;

    use super::*;
    use crate::record::{Fault, FaultAt, MixAt, NoteAt};

    #[test]
    fn a_viewer_has_the_secrets_of_its_own_players_alone() {
        let cards = ["AsKs", "QdJd", "7c2h"].map(|cards| cards.parse::<Cards>().unwrap());
        let dealt =
            |seat| [Event::Dealt { seat, cards: cards[seat] }, Event::Discard { seat, cards: cards[seat] }];
        let show = Event::Show { seat: 1, cards: cards[1] };
        let fault = Fault { code: FaultCode::CardNotHeld, detail: String::new() };
        let record = HandRecord {
            game: 0,
            redealt: 0,
            table: 0,
            round_of_hands: 0,
            players: vec![7, 0, 1],
            setup: Setup::default(),
            events: (0..3).flat_map(dealt).chain([show]).collect(),
            payoffs: vec![0; 3],
            faults: (0..3).map(|seat| FaultAt { event: 0, seat, fault: fault.clone() }).collect(),
            mixes: (0..3).map(|seat| MixAt { event: 0, seat, choices: Vec::new(), picked: 0 }).collect(),
            notes: (0..3).map(|seat| NoteAt { event: 0, seat, text: "bluff".into() }).collect(),
            forfeited: 0,
        };
        for (viewer, seats) in [(&[][..], &[][..]), (&[0], &[1]), (&[1, 7], &[0, 2]), (&[5], &[])] {
            let seen = record.clone().redact_for(viewer);
            assert!(seen.faults.iter().map(|fault| &fault.seat).eq(seats));
            assert!(seen.mixes.iter().map(|mix| &mix.seat).eq(seats));
            assert!(seen.notes.iter().map(|note| &note.seat).eq(seats));
            let due = (0..3).flat_map(|seat| {
                let cards = if seats.contains(&seat) { cards[seat] } else { "????".parse().unwrap() };
                [Event::Dealt { seat, cards }, Event::Discard { seat, cards }]
            });
            assert_eq!(seen.events, due.chain([show]).collect::<Vec<_>>());
        }
    }
}
