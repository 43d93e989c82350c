//! Reads a roster, which is a CSV file as a spreadsheet saves it.

use std::path::Path;

use felt_arena_text::{InputError, grouped, printable_path, quoted, read_text};
use itertools::Itertools;

use super::teams::Team;
use crate::{limits::TOKENS, tokens::read_name};

const MAX_FILE_MIB: u64 = 4;
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// The column that names the teams has the first of these headings that the roster has.
const TEAM_HEADINGS: [&str; 6] = ["team", "teamname", "group", "groupname", "bot", "name"];
/// A title and some notes may stand above the headings, in up to this many rows.
const MOST_TITLE_ROWS: usize = 10;
const MAX_COLUMNS: usize = 200;

/// A `RosterFile` has a row for each team, or for each member of a team.
pub struct RosterFile {
    pub headings: Vec<String>,
    /// The name of each row's team, and the row's cell under each heading.
    pub rows: Vec<(String, Vec<String>)>,
    team_column: usize,
}

/// Returns a heading without its case, its spaces and its punctuation.
fn simplified(heading: &str) -> String {
    heading.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Returns whether a line opens or closes a block of code in Markdown, as around a roster that was copied from a page.
fn is_code_fence(line: &str) -> bool {
    let line = line.trim();
    let has_fence = line.starts_with("```") || line.starts_with("~~~");
    has_fence && line.trim_start_matches(['`', '~']).trim().chars().all(char::is_alphanumeric)
}

/// Returns each row that has any text and is not a code fence, with the line on which it begins.
fn read_rows(text: &str, separator: u8) -> Vec<(u64, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.map(|record| {
        (record.position().map_or(1, csv::Position::line), record.iter().map(str::to_owned).collect_vec())
    });
    let is_wanted = |cells: &[String]| match cells {
        [only] if is_code_fence(only) => false,
        _ => cells.iter().any(|cell| !cell.is_empty()),
    };
    rows.filter(|(_, cells)| is_wanted(cells)).collect()
}

impl RosterFile {
    /// Reads a roster. `column` is the heading of the teams' names, if the user has given it.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self, InputError> {
        let file = printable_path(path);
        let text = read_text(path, MAX_FILE_MIB)?.replace("\r\n", "\n").replace('\r', "\n");
        let wanted =
            column.map_or_else(|| TEAM_HEADINGS.map(str::to_owned).to_vec(), |given| vec![simplified(given)]);
        let tables = SEPARATORS.map(|separator| read_rows(&text, separator));
        let found = wanted.iter().cartesian_product(&tables).find_map(|(heading, rows)| {
            let column_in = |cells: &[String]| cells.iter().position(|cell| simplified(cell) == *heading);
            let mut first_rows = rows.iter().take(MOST_TITLE_ROWS + 1).enumerate();
            first_rows.find_map(|(index, (_, cells))| Some((&rows[index..], column_in(cells)?)))
        });
        let Some(([(_, headings), rows @ ..], team_column)) = found else {
            let cause = format!("no column has the heading {}", quoted(column.unwrap_or("team")));
            return Err(InputError(format!("{file}: {cause}; name the column of the teams with --column")));
        };
        let width = headings.iter().rposition(|heading| !heading.is_empty()).unwrap_or(0) + 1;
        if width > MAX_COLUMNS {
            return Err(InputError(format!(
                "{file}: there are more than {MAX_COLUMNS} columns; remove some"
            )));
        }

        let mut roster = Self { headings: headings[..width].to_vec(), rows: Vec::new(), team_column };
        for (line, cells) in rows {
            if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                let remedy =
                    "give every column a heading, and put quotes around a cell that holds the separator";
                return Err(InputError(format!(
                    "{file}:{line}: this row has more cells than there are headings; {remedy}"
                )));
            }
            let cells = cells.iter().cloned().pad_using(width, |_| String::new()).take(width).collect_vec();
            let name = read_name(&cells[team_column]).map_err(|remedy| {
                InputError(format!(
                    "{file}:{line}: {} cannot be a team's name; {remedy}",
                    quoted(&cells[team_column])
                ))
            })?;
            roster.rows.push((name, cells));
        }
        let teams = roster.rows.iter().unique_by(|(name, _)| name.to_lowercase()).count();
        if !(1..TOKENS).contains(&teams) {
            let cause = format!("it has {} teams", grouped(teams as u64));
            return Err(InputError(format!(
                "{file}: {cause}; list from 1 to {} under the headings",
                grouped(TOKENS as u64 - 1)
            )));
        }
        Ok(roster)
    }

    /// Returns the teams, in the order of their first rows. Where a team's rows differ, its cell lists all they say.
    pub fn teams(&self) -> Vec<Team> {
        let by_team = self.rows.iter().into_group_map_by(|(name, _)| name.to_lowercase());
        let team = |name: &String| {
            let rows = &by_team[&name.to_lowercase()];
            let cell = |column: usize| {
                rows.iter()
                    .map(|(_, cells)| &cells[column])
                    .filter(|cell| !cell.is_empty())
                    .unique()
                    .join("; ")
            };
            let others = self.headings.iter().enumerate().filter(|&(column, _)| column != self.team_column);
            Team {
                name: name.clone(),
                columns: others.map(|(column, heading)| (heading.clone(), cell(column))).collect(),
            }
        };
        self.rows.iter().map(|(name, _)| name).unique_by(|name| name.to_lowercase()).map(team).collect()
    }
}
