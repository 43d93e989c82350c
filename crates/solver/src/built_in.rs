//! The strategies that `builtin:solver` plays. `docs/bots/solver.md` has the commands that write them.

use std::sync::{LazyLock, OnceLock};

use felt_arena_engine::Setup;

use crate::{Strategy, Table};

static FILES: [&[u8]; 5] = [
    include_bytes!("../strategies/holdem.strategy"),
    include_bytes!("../strategies/acpc-nolimit.strategy"),
    include_bytes!("../strategies/holdem-limit.strategy"),
    include_bytes!("../strategies/kuhn.strategy"),
    include_bytes!("../strategies/leduc.strategy"),
];
const TESTED: &str = "the tests read every built-in strategy";

static ALL: LazyLock<[BuiltInStrategy; 5]> = LazyLock::new(|| {
    FILES.map(|file| BuiltInStrategy {
        file,
        table: Strategy::table_in(file).expect(TESTED),
        strategy: OnceLock::new(),
    })
});

/// A `BuiltInStrategy` is part of the program, and is read only once it is needed.
pub struct BuiltInStrategy {
    file: &'static [u8],
    table: Table,
    strategy: OnceLock<Strategy>,
}

impl BuiltInStrategy {
    /// Of those for the table's game, returns the one whose stacks are nearest in depth.
    pub fn find(table: &Table) -> Option<&'static Self> {
        let depth = |table: &Table| {
            let Setup { seats, min_bet, .. } = table.setup();
            seats[0].stack.min(seats[1].stack) / min_bet
        };
        let alike = ALL.iter().filter(|built_in| built_in.table.is_like(table));
        alike.min_by_key(|built_in| depth(&built_in.table).abs_diff(depth(table)))
    }

    /// Returns the bytes of the strategy's file.
    pub fn file(&self) -> &'static [u8] {
        self.file
    }

    pub fn strategy(&self) -> &Strategy {
        self.strategy.get_or_init(|| Strategy::read(self.file).expect(TESTED))
    }
}
