//! The chart of a sweep, which stands above the standings.

use askama::Template;
use felt_arena_text::printable;

use crate::viewer::SweepResults;
use crate::web::{Bar, PageContext, Signed, chart};

#[derive(Template)]
#[template(path = "sweep.html")]
pub struct SweepSection<'a> {
    context: &'a PageContext<'a>,
    sweep: &'a SweepResults,
    rows: Vec<SweepRow<'a>>,
}

struct SweepRow<'a> {
    /// The value of each parameter that varies.
    values: &'a [String],
    /// The link to the variant's own page.
    href: String,
    rate: Bar,
    difference: Bar,
    verdict: &'a str,
}

impl<'a> SweepSection<'a> {
    pub fn new(context: &'a PageContext<'a>, sweep: &'a SweepResults) -> Self {
        let rates = Bar::column(sweep.variants.iter().map(|variant| variant.rate));
        let differences = Bar::column(sweep.variants.iter().map(|variant| variant.difference));
        let rows =
            itertools::izip!(&sweep.variants, rates, differences).map(|(variant, rate, difference)| {
                SweepRow {
                    values: &variant.values,
                    href: context.bot_link(variant.bot).href,
                    rate,
                    difference,
                    verdict: &variant.verdict,
                }
            });
        Self { context, sweep, rows: rows.collect() }
    }
}
