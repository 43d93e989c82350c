//! Collects what the launched bots' processes used, and the warnings about them, until that is stored.

use std::{mem, sync::Arc};

use felt_arena_referee::plan::{LegId, Plan};
use felt_arena_store::{LaunchWarning, StoreClosed, StoreHandle};
use parking_lot::Mutex;

use crate::{
    grpc::Link,
    launcher::usage::{Account, Charge, Charges},
};

/// A `Ledger` belongs to one plan. Its clones share what is in it.
#[derive(Clone, Default)]
pub(super) struct Ledger {
    charges: Charges,
    warnings: Arc<Mutex<Vec<WarningInLeg>>>,
}

struct WarningInLeg {
    leg: LegId,
    bot: usize,
    warning: LaunchWarning,
}

impl Ledger {
    /// From here on, charges what the link's process uses to the job that begins with this leg.
    pub fn enter(&self, link: &Link, bot: usize, leg: LegId) {
        let Some(process) = &link.process else { return };
        process.meter.charge_to(Account { charges: self.charges.clone(), leg, bot });
        let warnings =
            process.warnings.iter().map(|warning| WarningInLeg { leg, bot, warning: warning.clone() });
        self.warnings.lock().extend(warnings);
    }

    /// Queues all that has been collected for the store.
    pub async fn save(&self, plan: &Plan, store: &StoreHandle) -> Result<(), StoreClosed> {
        let player =
            |leg, bot| Some(plan.match_of(leg).bots.iter().position(|&seated| seated == bot)? as u32);
        let charges: Vec<(u32, Charge)> = (self.charges.take().into_iter())
            .filter_map(|charge| Some((player(charge.leg, charge.bot)?, charge)))
            .collect();
        let warnings: Vec<(u32, WarningInLeg)> = (mem::take(&mut *self.warnings.lock()).into_iter())
            .filter_map(|warning| Some((player(warning.leg, warning.bot)?, warning)))
            .collect();
        if charges.is_empty() && warnings.is_empty() {
            return Ok(());
        }
        store
            .write(move |writer| {
                for (player, Charge { leg, usage, .. }) in charges {
                    writer.add_usage(leg, player, usage)?;
                }
                for (player, WarningInLeg { leg, warning, .. }) in warnings {
                    writer.add_launch_warning(leg.match_number, player, &warning)?;
                }
                Ok(())
            })
            .await
    }
}
