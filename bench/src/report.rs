//! The table of results.

/// A `Line` is one figure in the table, with its target.
pub struct Line {
    subject: String,
    /// The raw measurements behind the figure.
    detail: String,
    figure: Figure,
    target: Option<Target>,
}

enum Figure {
    /// A speed, shown as a multiple of the baseline, which is known only once all rows have run.
    DecisionsPerSecond(f64),
    Amount(f64, &'static str),
}

#[derive(Clone, Copy)]
enum Target {
    AtLeast(f64),
    AtMost(f64),
    Within(f64, f64),
}

impl Line {
    pub fn new(subject: impl Into<String>, amount: f64, unit: &'static str) -> Self {
        Self {
            subject: subject.into(),
            detail: String::new(),
            figure: Figure::Amount(amount, unit),
            target: None,
        }
    }

    /// Makes the line of a speed. Its target is a multiple of the baseline.
    pub fn speed(subject: impl Into<String>, decisions_per_second: f64) -> Self {
        let figure = Figure::DecisionsPerSecond(decisions_per_second);
        Self { subject: subject.into(), detail: rate(decisions_per_second), figure, target: None }
    }

    pub fn as_speed(&self) -> Option<(&str, f64)> {
        if let Figure::DecisionsPerSecond(rate) = self.figure { Some((&self.subject, rate)) } else { None }
    }

    pub fn detail(self, detail: String) -> Self {
        Self { detail, ..self }
    }

    pub fn at_least(self, bound: f64) -> Self {
        Self { target: Some(Target::AtLeast(bound)), ..self }
    }

    pub fn at_most(self, bound: f64) -> Self {
        Self { target: Some(Target::AtMost(bound)), ..self }
    }

    pub fn within(self, low: f64, high: f64) -> Self {
        Self { target: Some(Target::Within(low, high)), ..self }
    }

    /// Returns the figure, the target, and whether that was met.
    fn judge(&self, baseline: f64) -> (String, String, Option<bool>) {
        let (amount, unit) = match self.figure {
            Figure::DecisionsPerSecond(rate) => (rate / baseline, "× baseline"),
            Figure::Amount(amount, unit) => (amount, unit),
        };
        let (target, met) = match self.target {
            Some(Target::AtLeast(bound)) => (format!("≥ {bound}"), Some(amount >= bound)),
            Some(Target::AtMost(bound)) => (format!("≤ {bound}"), Some(amount <= bound)),
            Some(Target::Within(low, high)) => {
                (format!("{low} to {high}"), Some((low..=high).contains(&amount)))
            }
            None => (String::new(), None),
        };
        (format!("{amount:.2} {unit}"), target, met)
    }
}

/// Prints each row's lines, and says whether all met their targets.
pub fn print(baseline_before: f64, baseline_after: f64, lines: &[(&str, Line)]) -> bool {
    // The higher one, so that a disturbed baseline flatters nothing.
    let baseline = baseline_before.max(baseline_after);
    println!(
        "baseline: {} round trips/s (the higher of {} before and {} after)\n",
        grouped(baseline),
        grouped(baseline_before),
        grouped(baseline_after)
    );

    let mut table = vec![["row", "what", "measured", "result", "target", ""].map(String::from)];
    let mut all_met = true;
    for (row, line) in lines {
        let (figure, target, met) = line.judge(baseline);
        all_met &= met != Some(false);
        let verdict = met.map_or("", |met| if met { "met" } else { "MISSED" });
        table.push([row, &*line.subject, &line.detail, &figure, &target, verdict].map(String::from));
    }
    let width = |column: usize| table.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    for cells in &table {
        let padded = cells.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        println!("{}", padded.collect::<String>().trim_end());
    }
    all_met
}

pub fn rate(decisions_per_second: f64) -> String {
    format!("{} decisions/s", grouped(decisions_per_second))
}

/// Returns a whole number with commas.
pub fn grouped(number: f64) -> String {
    let mut digits = format!("{number:.0}");
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speed_is_judged_as_a_multiple_of_the_baseline() {
        let line = Line::speed("bots", 1_200_000.0).at_least(6.0);
        assert_eq!(line.detail, "1,200,000 decisions/s");
        assert_eq!(line.judge(200_000.0), ("6.00 × baseline".into(), "≥ 6".into(), Some(true)));
        assert_eq!(line.judge(200_001.0).2, Some(false));
    }

    #[test]
    fn one_missed_target_fails_the_run() {
        let disk = |bytes| ("disk", Line::new("disk", bytes, "bytes").at_most(64.0));
        assert!(print(1.0, 1.0, &[disk(64.0), ("note", Line::new("note", 99.0, "s"))]));
        assert!(!print(1.0, 1.0, &[disk(65.0), disk(64.0)]));
    }
}
