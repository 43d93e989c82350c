//! Stored hands, which may come from anywhere: read, told, searched, scored, exported and audited. The first byte
//! picks a run, and the rest takes the place of its first block, behind a checksum that fits.

use felt_arena_referee::record::HandSource;
use felt_arena_reports::{
    HandList, Report, StatsReport, Story,
    analysis::{BotStats, Filter, Search},
    audit::audit,
    export::{ExportFormat, RowKind, Selection, Table},
    phh::{Layout, Rake, Splitter, Tally, check},
};
use felt_arena_scoring::Scores;
use felt_arena_store::RunReader;
use rusqlite::Connection;

use super::assert_printable;
use crate::simulation::{Behaviour, Dice, Outcome, settings, simulate};

const FIRST_BLOCK: &str = "WHERE match = 1 AND leg = 1 AND first = 0";

thread_local! {
    static RUNS: [(Outcome, Connection); 5] = [
        "hands: 2, duplicate: false, game: holdem",
        "hands: 3, game: {preset: holdem-limit, seats: 3}",
        "hands: 1, duplicate: false, game: {preset: kkamkkami-2, seats: 3}",
        "format: ring, hands: 2, game: {preset: badugi-hilo, seats: 3}",
        "format: tournament, game: {preset: holdem, seats: 2, stack: 200}",
    ]
    .map(|keys| {
        let settings = settings(keys, if keys.contains("seats: 3") { 3 } else { 2 });
        let outcome = simulate(&settings, |bot| ([Behaviour::Honest, Behaviour::Sloppy][bot % 2], Dice::of(&[7, 6])));
        let db = Connection::open(outcome.run.dir.join("run.sqlite")).unwrap();
        (outcome, db)
    });
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |(number, (_, db)): (u8, &(Outcome, Connection))| {
        let sql = format!("SELECT records FROM blocks {FIRST_BLOCK}");
        let packed: Vec<u8> = db.query_row(&sql, [], |row| row.get(0)).unwrap();
        [vec![number], zstd::decode_all(&packed[..]).unwrap()].concat()
    };
    RUNS.with(|runs| (0..).zip(runs).map(seed).collect())
}

pub fn run(input: &[u8]) {
    let Some((&number, records)) = input.split_first() else { return };
    RUNS.with(|runs| {
        let (Outcome { run, .. }, db) = &runs[usize::from(number) % runs.len()];
        let packed = zstd::bulk::compress(records, 1).unwrap();
        db.execute(&format!("UPDATE blocks SET records = ? {FIRST_BLOCK}"), [packed]).unwrap();
        let texts = [tell(run), search(run), stats(run), score(run)];
        for text in texts.map(|text| text.unwrap_or_else(|error| format!("{error:#}"))) {
            text.lines().filter(|line| !line.is_empty()).for_each(assert_printable);
        }
        export(run);
    });
}

fn tell(run: &RunReader) -> anyhow::Result<String> {
    let match_plan = &run.matches[0];
    let games = run.settings.game.games();
    let mut text = String::new();
    for hand in 1..=3 {
        if let Some(record) = run.hand(match_plan, hand)? {
            text += &felt_arena_reports::hand_context(run, match_plan, hand, &record)?.concat();
            text += &Story::new(games.of(&record), &record, &run.names(match_plan)).tell();
        }
    }
    Ok(text)
}

fn search(run: &RunReader) -> anyhow::Result<String> {
    let filter = Filter { worst: true, ..Filter::default() };
    let (hands, count) = Search::new(&filter, run, str::to_owned)?.find_in(run, &run.matches, 2)?;
    assert!(hands.is_sorted_by_key(|found| found.chips));
    Ok(HandList { run, hands: &hands, count, program: "arena" }.text())
}

fn stats(run: &RunReader) -> anyhow::Result<String> {
    let stats = BotStats::of(run, &run.matches, &[0].into(), 2)?;
    Ok(StatsReport { run, stats: &stats, program: "arena" }.text())
}

fn score(run: &RunReader) -> anyhow::Result<String> {
    Ok(felt_arena_reports::summary(&Report {
        run,
        scores: &Scores::of(run)?,
        program: "arena",
        rerun: "arena run",
        provenance: &Default::default(),
        conditions: &Default::default(),
    }))
}

fn export(run: &RunReader) {
    let written = |format, viewer| {
        let format = ExportFormat::named(format).unwrap();
        let mut out = Vec::new();
        Selection { run, matches: &run.matches, viewer }.write(format, &mut out).map(|()| out)
    };
    for format in ["acpc", "pokerstars", "phh"] {
        let _ = [None, Some(0)].map(|viewer| written(format, viewer));
    }
    for line in written("jsonl", None).unwrap_or_default().split_inclusive(|&byte| byte == b'\n') {
        serde_json::from_slice::<serde_json::Value>(line).unwrap();
    }
    let all = Selection { run, matches: &run.matches, viewer: None };
    let _ =
        all.write_table(ExportFormat::named("csv").unwrap(), &Table::new(RowKind::Hands), &mut Vec::new());
    let rows = written("csv", Some(0)).unwrap_or_default();
    csv::Reader::from_reader(&rows[..]).records().for_each(|row| drop(row.unwrap()));

    // What the audit passes is poker by another reader's lights too.
    if let Ok((hands, failures)) = audit(run, &run.matches)
        && failures.is_empty()
    {
        let history = written("phh", None).unwrap();
        let mut tally = Tally::default();
        Splitter::new(&history[..], Layout::Tables)
            .for_each(|piece| check("export", &piece, Rake::Refused, &mut tally));
        assert_eq!((tally.hands, tally.failures), (hands, failures));
    }
}
