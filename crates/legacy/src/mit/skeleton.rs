//! Reads what an MIT bot's source says of its game. A *skeleton* is the starter code that MIT hands out each year, in
//! Python, Java and C++. It has the rules compiled in, and the dealer never sends them.

use felt_arena_text::{grouped, quoted};
use itertools::Itertools;

use super::{MIT_HANDS, STACKS, Twist, probe::Finding};
use crate::LegacyGame;

/// Only the skeletons of one year have each of these names, in any of the three languages.
const NAMES_OF_TWISTS: [(Twist, &[&str]); 3] = [
    (Twist::ThreeBoards, &["AssignAction", "ASSIGN_ACTION_TYPE", "ASSIGN", "NUM_BOARDS"]),
    (Twist::Auction, &["BidAction", "BID_ACTION_TYPE", "BID"]),
    (Twist::Discard, &["DiscardAction", "DISCARD_ACTION_TYPE", "DISCARD"]),
];

/// A `SourceFile` is a file's path from the bot's folder, and its text.
pub struct SourceFile {
    pub path: String,
    pub text: String,
}

/// A `Skeleton` is what could be read from a bot's source. Each part is `None` if it was not found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skeleton {
    pub written_for: Option<Finding>,
    hands: Option<Constant>,
    stack: Option<Constant>,
    small_blind: Option<Constant>,
    big_blind: Option<Constant>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Constant {
    name: &'static str,
    value: i64,
    path: String,
}

impl Skeleton {
    /// Reads the files of one skeleton.
    pub fn read(files: &[SourceFile]) -> Self {
        Self { written_for: written_for(files), ..Self::read_constants(files) }
    }

    /// Reads the files of a bot that has no skeleton, and may use the skeleton's names for anything but its constants.
    pub fn read_constants(files: &[SourceFile]) -> Self {
        let find = |name| {
            files.iter().find_map(|SourceFile { path, text }| {
                let value = code_lines(text).find_map(|line| value_of(name, line))?;
                Some(Constant { name, value, path: path.clone() })
            })
        };
        Self {
            written_for: None,
            hands: find("NUM_ROUNDS"),
            stack: find("STARTING_STACK"),
            small_blind: find("SMALL_BLIND"),
            big_blind: find("BIG_BLIND"),
        }
    }

    /// Returns whether two skeletons are for the same game, wherever their files are.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let values = |skeleton: &Self| {
            let constants = [&skeleton.hands, &skeleton.stack, &skeleton.small_blind, &skeleton.big_blind];
            constants.map(|constant| constant.as_ref().map(|constant| constant.value))
        };
        self.written_for == other.written_for && values(self) == values(other)
    }

    /// Returns how the skeleton's stack and blinds differ from the game's, as a cause and a remedy.
    pub fn other_stakes(&self, game: &LegacyGame) -> Option<(String, String)> {
        let pairs = [
            (&self.stack, game.stack),
            (&self.small_blind, game.small_blind),
            (&self.big_blind, game.big_blind),
        ];
        let differing = pairs.into_iter().filter_map(|(constant, played)| {
            Some((constant.as_ref().filter(|constant| constant.value != played)?, played))
        });
        let differing = differing.collect_vec();
        let (first, _) = differing.first()?;
        let differences = differing
            .iter()
            .map(|(Constant { name, value, .. }, played)| {
                format!("{name} = {value} where the game has {played}")
            })
            .join(", and ");
        let cause = format!(
            "{} has {differences}, so the bot misreads its chips and its legal raises",
            quoted(&first.path)
        );
        let remedy = match &differing[..] {
            [(Constant { name: "STARTING_STACK", value, .. }, _)] if STACKS.contains(value) => {
                format!("set the game to `{{preset: mit, stack: {value}}}`, or change the constant")
            }
            _ => "give the skeleton the game's values".to_owned(),
        };
        Some((cause, remedy))
    }

    /// Returns how the length of match that the bot expects differs from that of its legs, as a cause and a remedy.
    /// A leg that is shorter than MIT's usual match is an ordinary trial run, and is not remarked on.
    pub fn other_length(&self, hands_in_a_leg: u64) -> Option<(String, String)> {
        let played = grouped(hands_in_a_leg);
        let (cause, expected) = match &self.hands {
            Some(Constant { name, value, path }) if *value != MIT_HANDS as i64 => {
                if u64::try_from(*value) == Ok(hands_in_a_leg) {
                    return None;
                }
                (
                    format!(
                        "{} has {name} = {value}, and the bot will get {played} hands in a row",
                        quoted(path)
                    ),
                    *value,
                )
            }
            _ if hands_in_a_leg <= MIT_HANDS => return None,
            _ => {
                (format!("an MIT bot expects 1,000 hands, and will get {played} in a row"), MIT_HANDS as i64)
            }
        };
        let hands = grouped(2 * i128::from(expected));
        Some((cause, format!("if it sits on a lead, play {hands} `hands` in duplicate, and more `rounds`")))
    }
}

/// Returns the year's twist by the names of its actions, or else by the clauses that the skeleton's runner reads.
fn written_for(files: &[SourceFile]) -> Option<Finding> {
    let lines = || files.iter().flat_map(|file| code_lines(&file.text));
    let has_name = |names: &[&str]| lines().flat_map(identifiers).any(|word| names.contains(&word));
    if let Some((twist, _)) = NAMES_OF_TWISTS.into_iter().find(|(_, names)| has_name(names)) {
        return Some(Finding::Twist(twist));
    }
    let reads = |clause: char| {
        let spellings = [format!("'{clause}'"), format!("\"{clause}\"")];
        lines().any(|line| spellings.iter().any(|spelling| line.contains(spelling)))
    };
    match (reads('G'), reads('Y')) {
        (true, true) => Some(Finding::Twist(Twist::Bounty)),
        (false, false) if "PHDQ".chars().all(reads) && !reads('A') => Some(Finding::Plain),
        _ => None,
    }
}

/// Returns the lines of a text without the comments that end them or fill them.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('*') && !line.starts_with("/*"));
    lines.map(|line| {
        let line = line.strip_prefix("#define").unwrap_or(line);
        let end = [line.find('#'), line.find("//")].into_iter().flatten().min();
        &line[..end.unwrap_or(line.len())]
    })
}

fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// Returns the number to which a line sets a constant, as `static final int BIG_BLIND = 2;` does.
fn value_of(name: &str, line: &str) -> Option<i64> {
    let (before, after) = line.split_once(name)?;
    if !(before.is_empty() || before.ends_with(char::is_whitespace)) {
        return None;
    }
    // Python may give a type, and a macro has no equals sign.
    let (annotation, value) = after.split_once('=').unwrap_or(("", after));
    if !(annotation.trim().is_empty() || annotation.trim_start().starts_with(':')) {
        return None;
    }
    value.trim().trim_end_matches(';').trim_end().replace(['_', '\''], "").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: LegacyGame = LegacyGame::holdem(2, [1, 2], 400, 0);

    fn read(text: &str) -> Skeleton {
        Skeleton::read(&[SourceFile { path: "rules".to_owned(), text: text.to_owned() }])
    }

    #[test]
    fn constants_are_read_in_each_language() {
        for line in [
            "STARTING_STACK = 200  # chips",
            "STARTING_STACK: int = 2_00\r",
            "    public static final int STARTING_STACK = 200;",
            "inline constexpr int STARTING_STACK=200; // chips",
            "#define STARTING_STACK 200",
        ] {
            let (cause, remedy) = read(line).other_stakes(&GAME).expect(line);
            assert!(cause.contains("`rules` has STARTING_STACK = 200 where the game has 400"), "{cause}");
            assert!(remedy.contains("stack: 200"), "{remedy}");
        }
        for line in [
            "STARTING_STACK = 400",
            "# STARTING_STACK = 200",
            "OLD_STARTING_STACK = 200",
            "STARTING_STACK_2 = 200",
            "if STARTING_STACK == 200",
            "STARTING_STACK = 200 * 2",
        ] {
            assert_eq!(read(line).other_stakes(&GAME), None, "{line}");
        }
    }

    #[test]
    fn only_an_unusual_length_or_a_longer_leg_is_remarked_on() {
        let is_remarked =
            |rounds, hands| read(&format!("NUM_ROUNDS = {rounds}")).other_length(hands).is_some();
        assert!(is_remarked(500, 1000) && is_remarked(2000, 1000) && is_remarked(1000, 1001));
        assert!(!is_remarked(500, 500) && !is_remarked(2000, 2000) && !is_remarked(1000, 10));
    }

    #[test]
    fn a_year_is_known_by_its_actions_or_its_clauses() {
        let clauses = "case 'P': case 'H': case 'D': case 'Q':";
        for (more, expected) in [
            ("// BidAction is gone, and so are 'G' and 'Y'", Some(Finding::Plain)),
            ("bets_FORBIDDEN = True", Some(Finding::Plain)),
            ("case 'G': case \"Y\":", Some(Finding::Twist(Twist::Bounty))),
            ("proceed({Action::Type::BID, 3})", Some(Finding::Twist(Twist::Auction))),
            ("case 'G': DISCARD_ACTION_TYPE", Some(Finding::Twist(Twist::Discard))),
            ("from .actions import AssignAction", Some(Finding::Twist(Twist::ThreeBoards))),
            ("case 'G':", None),
        ] {
            assert_eq!(read(&format!("{clauses}\n{more}")).written_for, expected, "{more}");
        }
        assert_eq!(read("NUM_ROUNDS = 1000").written_for, None);
    }
}
