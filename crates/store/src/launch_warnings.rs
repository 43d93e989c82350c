//! What was found out about a bot as it was started, and bears on its results.

use std::collections::BTreeMap;

use rusqlite::params;

use crate::{RunReader, RunWriter};

/// A `LaunchWarning` is kept with each match that its bot plays, since reports are made from the store alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaunchWarning {
    pub kind: LaunchWarningKind,
    /// The rest of a sentence that begins with the bot's name.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LaunchWarningKind {
    /// The bot was written for a variation on the game.
    TwistNotPlayed,
    /// The bot has another stack or other blinds compiled in.
    OtherStakes,
}

impl LaunchWarningKind {
    const ALL: [Self; 2] = [Self::TwistNotPlayed, Self::OtherStakes];

    fn name(self) -> &'static str {
        match self {
            Self::TwistNotPlayed => "twist_not_played",
            Self::OtherStakes => "other_stakes",
        }
    }
}

impl RunWriter {
    /// Stores a warning about a player of a match, unless it has one of that kind there.
    pub fn add_launch_warning(
        &mut self,
        match_number: u32,
        player: u32,
        warning: &LaunchWarning,
    ) -> anyhow::Result<()> {
        let row = params![match_number, player, warning.kind.name(), warning.text];
        self.db.prepare_cached("INSERT OR IGNORE INTO launch_warnings VALUES (?, ?, ?, ?)")?.execute(row)?;
        Ok(())
    }
}

impl RunReader {
    /// Returns each bot's last warning of each kind, with the bot's index in the settings.
    pub fn launch_warnings_by_bot(&self) -> anyhow::Result<Vec<(usize, LaunchWarning)>> {
        let sql = "SELECT match, player, kind, text FROM launch_warnings ORDER BY match";
        let rows = self.rows_by_bot(sql, |row| {
            let name: String = row.get(2)?;
            let text = row.get(3)?;
            let kind = LaunchWarningKind::ALL.into_iter().find(|kind| kind.name() == name);
            Ok(kind.map(|kind| LaunchWarning { kind, text }))
        })?;
        let mut last = BTreeMap::new();
        for (bot, warning) in rows {
            last.extend(warning.map(|warning| ((bot, warning.kind), warning)));
        }
        Ok(last.into_iter().map(|((bot, _), warning)| (bot, warning)).collect())
    }
}
