//! What players ask for between hands.

use felt_arena_engine::Chips;
use felt_arena_proto::v1::{FaultCode, request::Kind};

use super::Ring;
use crate::{
    play::Instruction,
    record::{Fault, RoomEvent},
};

impl Ring {
    pub(super) fn carry_out_requests(&mut self) {
        for (player, request) in std::mem::take(&mut self.requests) {
            if !self.players[player as usize].has_left
                && let Err(fault) = self.carry_out(player, request)
            {
                self.instructions.push(Instruction::Refuse(player, fault));
            }
        }
    }

    fn carry_out(&mut self, id: u32, request: Kind) -> Result<(), Fault> {
        let player = &mut self.players[id as usize];
        match (request, player.sitting_out) {
            (Kind::AddChips(chips), _) => {
                check_purchase(player.stack, chips, self.buy_in)?;
                self.buy(id, chips);
            }
            (Kind::PayFee(pays), _) => player.pays_fee = pays,
            (Kind::SitOut(_), Some(_)) => {}
            (Kind::SitOut(_), None) => {
                player.sitting_out = Some(self.round_of_hands);
                self.record(RoomEvent::SatOut { player: id });
            }
            (Kind::ComeBack(_), Some(_)) => {
                player.sitting_out = None;
                self.record(RoomEvent::CameBack { player: id });
            }
            (Kind::ComeBack(_), None) => {
                let detail = "it asked to come back, and was not sitting out".to_owned();
                return Err(Fault { code: FaultCode::WrongRequest, detail });
            }
            (Kind::Leave(_), _) => {
                player.has_left = true;
                let chips = std::mem::take(&mut player.stack);
                self.unseat(id);
                self.waiting_list.retain(|&waiting| waiting != id);
                self.record(RoomEvent::CashedOut { player: id, chips });
            }
        }
        Ok(())
    }
}

fn check_purchase(stack: Chips, chips: Chips, [least, most]: [Chips; 2]) -> Result<(), Fault> {
    let detail = if chips <= 0 {
        format!("it asked to add {chips} chips; chips leave the table only with their player")
    } else if chips > most - stack {
        format!("adding {chips} to its {stack} would pass the largest buy-in of {most}")
    } else if chips < least - stack {
        format!("adding {chips} to its {stack} would not reach the least buy-in of {least}")
    } else {
        return Ok(());
    };
    Err(Fault { code: FaultCode::BuyInOutOfRange, detail })
}
