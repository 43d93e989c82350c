//! `arena verify`. One thread reads the files, the others check them, and failures print in the files' order.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    mem,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{Arc, mpsc},
    thread,
};

use felt_arena_reports::phh::{self, Layout, Piece, Splitter, Tally};
use felt_arena_text::{InputError, printable};
use walkdir::WalkDir;

/// Replay PHH hand histories under the house rules.
///
/// Prints a line for each hand that fails, then `N hands, M failed`. Exits with 1 if any did.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena verify hands.phhs logs/")]
pub struct Args {
    /// Files, folders to search for .phh and .phhs files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

/// Hands go to a checker in batches of about this size.
const BATCH_BYTES: usize = 64 << 10;
/// One reader cannot feed more.
const MAX_CHECKERS: usize = 8;
/// Room for the deepest nesting that the TOML parser allows.
const CHECKER_STACK: usize = 16 << 20;

/// Pieces, each with the name of its file.
type Batch = Vec<(Arc<str>, Piece)>;

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut files = Vec::new();
    for path in &args.paths {
        files.extend(find_files(path)?);
    }

    let (mut inboxes, mut outboxes, mut threads) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(MAX_CHECKERS) {
        let ((inbox, batches), (tallies, outbox)) = (mpsc::sync_channel(2), mpsc::sync_channel(2));
        let checker = move || _ = batches.into_iter().try_for_each(|batch| tallies.send(check(batch)));
        threads.push(thread::Builder::new().stack_size(CHECKER_STACK).spawn(checker)?);
        inboxes.push(inbox);
        outboxes.push(outbox);
    }
    threads.push(thread::Builder::new().spawn(move || deal_out(&files, &inboxes))?);

    let (mut hands, mut failed, mut out) = (0, 0, io::stdout().lock());
    // Batches went round the checkers in turn, so they come back in order.
    for tally in outboxes.iter().cycle().map_while(|outbox| outbox.recv().ok()) {
        hands += tally.hands;
        failed += tally.failures.len();
        match tally.failures.iter().try_for_each(|failure| writeln!(out, "{failure}")) {
            // A hand has failed, even if nobody reads on.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(ExitCode::FAILURE),
            outcome => outcome?,
        }
    }
    drop(outboxes);
    for thread in threads {
        anyhow::ensure!(thread.join().is_ok(), "the check broke off, so some hands were not looked at");
    }
    match writeln!(out, "{hands} hands, {failed} failed") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(failed > 0))),
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A file itself, whatever its name, or the PHH files under a folder.
fn find_files(path: &Path) -> Result<Vec<PathBuf>, InputError> {
    let unreadable = |path: &Path, error: &io::Error| {
        InputError(format!(
            "{}: cannot be read ({error}); check the path",
            printable(&path.to_string_lossy())
        ))
    };
    if path == "-" || !fs::metadata(path).map_err(|error| unreadable(path, &error))?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let is_phh = |path: &Path| has_extension(path, "phh") || has_extension(path, "phhs");
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_phh(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => match (error.path().unwrap_or(path), error.io_error()) {
                (folder, Some(error)) if folder.is_dir() => return Err(unreadable(folder, error)),
                // A broken link that is named like a hand history fails as one.
                (link, Some(_)) if is_phh(link) => files.push(link.into()),
                // Other broken links, and links to a folder above, hide no hands.
                _ => {}
            },
        }
    }
    if files.is_empty() {
        let name = printable(&path.to_string_lossy());
        return Err(InputError(format!("{name}: this folder holds no .phh or .phhs file; check the path")));
    }
    // The walk gives broken links before all else in their folder.
    files.sort();
    Ok(files)
}

fn pieces(path: &Path) -> Box<dyn Iterator<Item = Piece>> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        match File::open(path) {
            Ok(file) => Box::new(file),
            Err(error) => return Box::new(std::iter::once(Piece::unreadable(&error))),
        }
    };
    Box::new(Splitter::new(source, if has_extension(path, "phhs") { Layout::Tables } else { Layout::Either }))
}

/// Sends the files' hands round the checkers, until they run out or nobody listens.
fn deal_out(files: &[PathBuf], inboxes: &[mpsc::SyncSender<Batch>]) {
    let mut inboxes = inboxes.iter().cycle();
    let mut send = |batch| inboxes.next().is_some_and(|inbox| inbox.send(batch).is_ok());
    let (mut batch, mut bytes) = (Batch::new(), 0);
    for path in files {
        let name: Arc<str> =
            if path == "-" { "stdin".into() } else { printable(&path.to_string_lossy()).into() };
        for piece in pieces(path) {
            bytes += piece.size();
            batch.push((name.clone(), piece));
            if bytes >= BATCH_BYTES {
                bytes = 0;
                if !send(mem::take(&mut batch)) {
                    return;
                }
            }
        }
    }
    send(batch);
}

fn check(batch: Batch) -> Tally {
    let mut tally = Tally::default();
    for (file, piece) in batch {
        phh::check(&file, &piece, &mut tally);
    }
    tally
}
