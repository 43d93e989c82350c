//! How a bot's process ended.

use felt_arena_text::printable;

const SHOWN_LINES: usize = 25;
const SHOWN_LINE_CHARS: usize = 400;

/// How a bot's process ended, and the last that it printed.
#[derive(Clone, Debug, Default)]
pub struct ProcessExit {
    /// The rest of a sentence that begins with "it", as in "exited with status 1".
    pub exit: String,
    pub succeeded: bool,
    pub output: String,
}

impl ProcessExit {
    /// Returns the end of the output, indented and safe to print.
    pub fn last_lines(&self) -> String {
        let lines: Vec<&str> = self.output.trim_end().lines().collect();
        if lines.is_empty() {
            return "  It printed nothing.".to_owned();
        }
        let shown = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(|line| {
            let start: String = line.replace('\t', "    ").chars().take(SHOWN_LINE_CHARS).collect();
            format!("\n  | {}", printable(&start))
        });
        format!("  Its last output:{}", shown.collect::<String>())
    }
}
