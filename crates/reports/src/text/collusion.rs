//! What `arena collusion` prints.

use felt_arena_scoring::Sign;
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable};

use super::{
    tables::{interval, rate, table},
    words::{rate_name, replay_command},
};
use crate::json::{CollusionJson, SuspicionJson};

const FLOWS_SHOWN: usize = 15;

pub fn collusion_text(program: &str, run: &RunReader, report: &CollusionJson) -> String {
    let mut text = format!("The largest flows of chips in {}:\n\n", counted(report.hands, "hand"));
    let rows = report.flows.iter().take(FLOWS_SHOWN).map(|flow| {
        let figure = flow.bb_per_100.map(|per_100| rate(per_100, 1)).unwrap_or_default();
        let ci95 = flow.ci95.map(interval).unwrap_or_default();
        vec![flow.from.clone(), flow.to.clone(), figure, ci95, grouped(flow.hands)]
    });
    let headings = ["from", "to", rate_name(&run.settings.game), "95% interval", "hands"];
    text += &table(headings, rows, |column| column < 2);
    if report.flagged.is_empty() {
        text += "\nNo pair is flagged. Chips flow from weaker bots to stronger ones in any field.\n";
    }
    for suspicion in &report.flagged {
        text += &format!("\nFlagged: {} Look at these hands:\n", describe_suspicion(suspicion));
        for hand in &suspicion.hands {
            text += &format!("  {}\n", replay_command(program, run, hand.r#match, hand.hand));
        }
    }
    text
}

/// Returns the sentence that says why a pair is flagged.
pub fn describe_suspicion(suspicion: &SuspicionJson) -> String {
    let SuspicionJson { name, partner, share_with_partner, share_with_others, .. } = suspicion;
    let habit = match suspicion.sign {
        Sign::PaysWithWeakHand => "puts chips in with a weak hand",
        Sign::PaysMuchWithWeakHand => "puts in a large part of its stack with a weak hand",
        Sign::FoldsStrongHand => "folds a strong hand",
        Sign::HoldsBackStrongHand => "does not bet or raise a strong hand",
    };
    printable(&format!(
        "Against {partner}, {name} {habit} in {:.1}% of {}. In the same spots against others it does so in {:.1}%.",
        100.0 * share_with_partner,
        counted(suspicion.decisions, "decision"),
        100.0 * share_with_others,
    ))
}
