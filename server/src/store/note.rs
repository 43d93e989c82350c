use felt_arena_engine::Seat;

/// What a bot remarked on one of its decisions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoteAt {
    /// How many of the hand's events came before it.
    pub event: usize,
    pub seat: Seat,
    pub text: String,
}
