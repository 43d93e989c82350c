//! The fuzz targets: a module of the server, so that they reach what is private to it. `scripts/fuzz` builds them
//! into a fuzzer, and an ordinary test runs each on its seeds. `docs/internals/testing.md` has the method.

mod blocks;
mod cards;
mod messages;
mod phh;
mod protocols;

use std::{fs, path::Path};

use felt_arena_text::printable;

struct Target {
    name: &'static str,
    /// Panics if the input breaks an invariant.
    run: fn(&[u8]),
    /// Inputs to start from, beside the findings.
    seeds: fn() -> Vec<Vec<u8>>,
}

const TARGETS: &[Target] = &[
    Target { name: "cards", run: cards::run, seeds: cards::seeds },
    Target { name: "phh", run: phh::run, seeds: phh::seeds },
    Target { name: "protocols", run: protocols::run, seeds: protocols::seeds },
    Target { name: "blocks", run: blocks::run, seeds: blocks::seeds },
    Target { name: "messages", run: messages::run, seeds: messages::seeds },
];

impl Target {
    /// The seeds, and every input that once broke the target: the files `findings/TARGET-*`.
    fn inputs(&self) -> Vec<(String, Vec<u8>)> {
        let seeds = (1..).zip((self.seeds)()).map(|(number, seed)| (format!("{}-{number}", self.name), seed));
        let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/findings")).unwrap();
        let findings = files
            .flatten()
            .map(|file| (file.file_name().display().to_string(), fs::read(file.path()).unwrap()));
        seeds.chain(findings).filter(|(name, _)| name.starts_with(self.name)).collect()
    }
}

fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

/// A message may quote its input, but not so that a terminal would obey it.
#[track_caller]
fn assert_printable(message: &str) {
    assert!(!message.is_empty() && printable(message) == message, "{message:?}");
}

#[cfg(fuzzing)]
mod driver {
    use std::{env, fs, path::Path, sync::LazyLock};

    use super::{TARGETS, Target};

    static TARGET: LazyLock<&Target> = LazyLock::new(|| {
        let name = env::var("FUZZ_TARGET").unwrap_or_default();
        TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
    });

    fn sow() {
        let corpus = env::var_os("FUZZ_CORPUS").expect("FUZZ_CORPUS names a folder");
        for (name, input) in TARGET.inputs() {
            fs::write(Path::new(&corpus).join(name), input).expect("it takes a file");
        }
    }

    libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| (TARGET.run)(input));
}

#[test]
fn every_target_passes_on_its_seeds_and_findings() {
    for target in TARGETS {
        assert!(include_str!("../scripts/fuzz").contains(target.name), "scripts/fuzz leaves a target out");
        for (name, input) in target.inputs() {
            println!("{name}");
            (target.run)(&input);
            (target.run)(&input[..input.len() / 2]);
        }
    }
}
