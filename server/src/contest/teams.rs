//! The teams of a roster, with the roster's own columns.

use serde::{Deserialize, Serialize};

use super::Contest;

/// A `Team` is one name of the roster.
#[derive(Clone, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    /// The heading and the text of each of its other cells.
    pub columns: Vec<(String, String)>,
}

impl Contest {
    pub fn teams(&self) -> anyhow::Result<Vec<Team>> {
        self.note("teams")
    }

    /// Adds teams, each in place of any that has its name.
    pub fn add_teams(&self, new: Vec<Team>) -> anyhow::Result<()> {
        let mut teams = self.teams()?;
        teams.retain(|old| new.iter().all(|team| team.name != old.name));
        teams.extend(new);
        self.set_note("teams", &teams)
    }
}
