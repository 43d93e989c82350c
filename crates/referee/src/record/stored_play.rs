//! What is stored of one job, read in the order in which it is dealt again.

use std::collections::{BTreeMap, VecDeque};

use super::{EncodedHand, ExternalInput, HandRecord, RestartRecord, SavedHand, WINDOW};
use crate::plan::LegId;

/// Reads the encoded hands of a leg in the window that begins at an index.
type WindowReader = Box<dyn FnMut(LegId, u64) -> anyhow::Result<Vec<u8>> + Send>;

/// The stored hands, room events and external inputs of a job. It counts which of them have been replayed.
pub struct StoredPlay {
    read_window: WindowReader,
    legs: BTreeMap<LegId, LegCursor>,
    /// The number of hands and room events that have not been replayed yet.
    left: u64,
    /// Each input comes with the step in which the format got it.
    pub inputs: VecDeque<(u64, ExternalInput)>,
    /// The restarts, in the order of their steps.
    pub restarts: VecDeque<RestartRecord>,
    /// The hands after the stored ones of which some answers are kept, by their legs and indexes.
    saved_hands: BTreeMap<(LegId, u64), SavedHand>,
    /// The number of tables at which the job was played, if any of it was.
    pub tables: Option<u32>,
    /// Whether the job was played to its end.
    pub is_whole: bool,
}

/// How far the replay of one leg has come.
#[derive(Default)]
struct LegCursor {
    hands: u64,
    /// The number of room events that have not been replayed yet.
    room_events: u64,
    /// The window that is being read, and how many of its bytes have been.
    window: Vec<u8>,
    bytes_read: usize,
}

impl StoredPlay {
    /// Returns stored play with nothing in it yet.
    pub fn new(read_window: impl FnMut(LegId, u64) -> anyhow::Result<Vec<u8>> + Send + 'static) -> Self {
        Self {
            read_window: Box::new(read_window),
            legs: BTreeMap::new(),
            left: 0,
            inputs: VecDeque::new(),
            restarts: VecDeque::new(),
            saved_hands: BTreeMap::new(),
            tables: None,
            is_whole: false,
        }
    }

    /// Says that the leg has this many more hands and room events stored.
    pub fn add_stored(&mut self, leg: LegId, hands: u64, room_events: u64) {
        let cursor = self.legs.entry(leg).or_default();
        cursor.hands += hands;
        cursor.room_events += room_events;
        self.left += hands + room_events;
    }

    pub fn add_saved_hand(&mut self, hand: SavedHand) {
        self.saved_hands.insert((hand.leg, hand.index), hand);
    }

    /// Returns how many hands each leg has stored.
    pub fn hands(&self) -> impl Iterator<Item = (LegId, u64)> {
        self.legs.iter().map(|(&leg, cursor)| (leg, cursor.hands))
    }

    /// Returns whether every hand and room event has been replayed.
    pub(crate) fn is_replayed(&self) -> bool {
        self.left == 0
    }

    /// Passes over all the hands, where nobody needs them again.
    pub(crate) fn skip_all(&mut self) {
        self.left = 0;
    }

    /// Reads the leg's next hand, which has this index, if it is stored. Its match has this many `players`.
    pub(crate) fn next_hand(
        &mut self,
        leg: LegId,
        index: u64,
        players: usize,
    ) -> anyhow::Result<Option<HandRecord>> {
        let Some(cursor) = self.legs.get_mut(&leg).filter(|cursor| index < cursor.hands) else {
            return Ok(None);
        };
        if index.is_multiple_of(WINDOW) {
            cursor.window = (self.read_window)(leg, index)?;
            cursor.bytes_read = 0;
        }
        let mut rest = &cursor.window[cursor.bytes_read..];
        let record = EncodedHand::next_in(&mut rest)?.read(players)?;
        cursor.bytes_read = cursor.window.len() - rest.len();
        if index + 1 == cursor.hands {
            cursor.window = Vec::new();
        }
        self.left -= 1;
        Ok(Some(record))
    }

    /// Takes what is saved of the leg's hand with this index.
    pub(crate) fn take_saved_hand(&mut self, leg: LegId, index: u64) -> Option<SavedHand> {
        self.saved_hands.remove(&(leg, index))
    }

    /// Counts the leg's next room event as replayed, and returns whether it is stored.
    pub(crate) fn take_room_event(&mut self, leg: LegId) -> bool {
        let Some(cursor) = self.legs.get_mut(&leg).filter(|cursor| cursor.room_events > 0) else {
            return false;
        };
        cursor.room_events -= 1;
        self.left -= 1;
        true
    }
}
