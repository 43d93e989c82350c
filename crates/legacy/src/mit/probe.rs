//! Finds a bot's twist from its replies, where it has no skeleton to read.
//!
//! Each trial is the beginning of one hand, as one year's dealer would send it, for a process that is thrown away. The
//! bot first faces a raise. A skeleton that has not seen a hand begin replies with a check, which is illegal there.

use super::{Twist, parse_reply};
use crate::ParsedReply;

/// A `Trial` is two packets, of which the second has the bot act first on the flop.
pub struct Trial {
    pub packets: [&'static str; 2],
    /// This is what a bot that replies to both with the actions of hold'em has shown.
    if_it_plays_holdem: Option<Finding>,
}

/// A `Finding` is what a bot was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Plain,
    Twist(Twist),
}

/// The trials are made in this order, until one has a finding.
pub const TRIALS: [Trial; 4] = [
    Trial {
        packets: ["T30.000 P1 HAs,Ah R6\n", "T30.000 C BKs,7h,2c\n"],
        if_it_plays_holdem: Some(Finding::Plain),
    },
    // A bot of 2026 also begins its hands at `G`, so it is ruled out before a bot is taken for one of 2025.
    Trial { packets: ["T60.000 P1 HAs,Ah,Qd G R6\n", "T60.000 C BKs,7h\n"], if_it_plays_holdem: None },
    Trial {
        packets: ["T60.000 P1 HAs,Ah G2 R6\n", "T60.000 C BKs,7h,2c\n"],
        if_it_plays_holdem: Some(Finding::Twist(Twist::Bounty)),
    },
    Trial { packets: ["T30.000 P0 HAs,Ah,Ks,Kh,Qs,Qh\n", "T30.000 1K;2K;3K\n"], if_it_plays_holdem: None },
];

/// A `Verdict` is what follows from one reply.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Found(Finding),
    NextPacket,
    NextTrial,
}

impl Trial {
    /// Judges the reply to the packet with this index.
    pub fn judge(&self, packet: usize, reply: &str) -> Verdict {
        if let Some(twist) = Twist::of_reply(reply) {
            return Verdict::Found(Finding::Twist(twist));
        }
        match (packet, parse_reply(reply)) {
            (0, ParsedReply::Check | ParsedReply::Unreadable) => Verdict::NextTrial,
            (0, _) => Verdict::NextPacket,
            _ => self.if_it_plays_holdem.map_or(Verdict::NextTrial, Verdict::Found),
        }
    }
}
