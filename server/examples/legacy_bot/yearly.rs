//! Plays as the skeletons of MIT's yearly twists do. It keeps no rules, and shows only how each year reads its packets.

use crate::LegacyBot;

/// A `Year` is one with a twist that changes the protocol.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Year {
    #[value(name = "2021")]
    ThreeBoards,
    #[value(name = "2024")]
    Auction,
    #[value(name = "2025")]
    Bounty,
    #[value(name = "2026")]
    Discard,
}

pub fn play(mut bot: LegacyBot, year: Year) {
    let mut is_in_hand = false;
    let mut board_cards = 0;
    for packet in bot.lines().take_while(|packet| packet != "Q") {
        for clause in packet.split(' ') {
            match (clause.split_at(1), year) {
                (("H", cards), Year::ThreeBoards) => {
                    assert_eq!(cards.split(',').count(), 6);
                    is_in_hand = true;
                }
                (("H", _), Year::Auction) | (("G", _), Year::Discard) => is_in_hand = true,
                (("G", rank), Year::Bounty) => {
                    assert!(rank.len() == 1 && "23456789TJQKA".contains(rank), "{packet}");
                    is_in_hand = true;
                }
                (("B", cards), _) => board_cards = cards.split(',').count(),
                (("Y", hits), Year::Bounty) => {
                    assert!(is_in_hand && hits.len() == 2, "{packet}");
                    bot.log_hand(hits);
                    is_in_hand = false;
                    board_cards = 0;
                }
                _ => {}
            }
        }
        let last_action = packet.split(' ').rfind(|clause| !clause.starts_with('G')).unwrap();
        let reply = match (year, board_cards) {
            _ if !is_in_hand => "K",
            (Year::ThreeBoards, _) => "1AAs,Ah;2AKs,Kh;3AQs,Qh",
            (Year::Auction, 3) => "A10",
            (Year::Discard, 2) => "D0",
            _ if last_action.starts_with(['R', 'H']) => "C",
            _ => "K",
        };
        bot.send(&format!("{reply}\n"));
    }
}
