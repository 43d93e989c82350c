//! Writes game files at random. Many of them cannot be played, and the others mix steps as no real game does.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};

/// Returns the game file with this number.
pub fn game_file(number: u64) -> String {
    let mut writer = Writer(ChaCha8Rng::seed_from_u64(number));
    let betting = writer.pick(&["no-limit", "pot-limit", "half-pot", "fixed-limit", "fixed-limit"]);
    let deck = writer.pick(&[
        "{}",
        "{}",
        "{}",
        "{ranks: 6-A}",
        "{ranks: 2-9A, suits: dhs}",
        "{ranks: 2468QA}",
        "{suits: hs, spare_ranks: 6}",
    ]);
    let mut steps = vec![
        writer
            .pick(&[
                "deal: 2",
                "deal: 4",
                "deal: 5",
                "deal: 5",
                "deal: {down: 3, up: 1}",
                "bet",
                "deal: {board: 2}",
            ])
            .to_owned(),
    ];
    for _ in 0..writer.0.random_range(1..=7) {
        let has_up_cards = steps.iter().any(|step| step.contains("up: "));
        steps.push(writer.step(betting == "fixed-limit", has_up_cards));
    }
    steps.extend(
        writer
            .pick(&[&["bet"][..], &["bet"], &[], &["deal: {down: 1, if_short: share}", "bet"]])
            .iter()
            .map(|step| step.to_string()),
    );
    let first_bet = steps.iter().find(|step| step.starts_with("bet"));
    let stakes = match first_bet.is_some_and(|step| step.contains("-card")) {
        true => writer.pick(&["ante: 2\nbring_in: 3\nsmall_bet: 10", "ante: 5"]),
        false => writer.pick(&[
            "blinds: [5, 10]",
            "ante: 10",
            "ante: 5\nbutton_blind: 10",
            "blinds: [2, 4]\nante: 1\nsmall_bet: 6",
        ]),
    };
    let showdown = match steps.iter().any(|step| step == "declare") || writer.0.random_ratio(1, 3) {
        true => format!("{{high: {}, low: {}}}", writer.ranking(), writer.ranking()),
        false => writer.ranking().to_owned(),
    };
    format!(
        "deck: {deck}\nbetting: {betting}\n{stakes}\nstack: 300\nsteps: [{}]\nshowdown: {showdown}\n",
        steps.join(", ")
    )
}

struct Writer(ChaCha8Rng);

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.0).unwrap()
    }

    fn step(&mut self, is_fixed_limit: bool, has_up_cards: bool) -> String {
        let cards = self.pick(&[1, 1, 1, 2, 3]);
        match self.0.random_range(0..14) {
            0 => format!("deal: {cards}"),
            1 => format!("deal: {{up: {cards}}}"),
            2 | 3 => format!("deal: {{board: {cards}}}"),
            4 => format!("draw: {cards}"),
            5 | 6 => format!("discard: {{cards: {cards}, to: {}}}", self.pick(&["muck", "view", "board"])),
            7 => format!("turn_up: {cards}"),
            8 => "declare".to_owned(),
            _ => {
                let openers = ["usual", "left-of-button", "low-card", "high-card", "high-hand", "low-hand"];
                let opener = self.pick(&openers[..if has_up_cards { 6 } else { 2 }]);
                let limits =
                    ["", "", ", size: big", ", size: 3, cap: 1", ", cap: 2", ", size: big-on-open-pair"];
                format!("bet: {{opener: {opener}{}}}", if is_fixed_limit { self.pick(&limits) } else { "" })
            }
        }
    }

    fn ranking(&mut self) -> &'static str {
        self.pick(&[
            "high",
            "high",
            "ace-to-five",
            "deuce-to-seven",
            "badugi",
            "badugi-high",
            "badugi-aces-high",
            "{ranking: high, hole_cards: 2}",
            "{ranking: high, qualifier: pair of 9}",
            "{ranking: high, hand_size: 1}",
            "{ranking: high, hand_size: 2}",
            "{ranking: high, hand_size: 3, hole_cards: 1, order: [straight, flush, pair]}",
            "{ranking: high, hand_size: 4, order: [flush, two-pair, 3-straight, pair]}",
            "{ranking: ace-to-five, qualifier: 8}",
            "{ranking: badugi, qualifier: T}",
        ])
    }
}
