//! What `/metrics` tells Prometheus. It is public, so it names no bot.

use std::sync::Arc;

use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

#[derive(Clone, Default)]
pub(super) struct Metrics {
    pub hands: Counter,
    pub matches: Counter,
    pub events: Counter,
    pub forfeits: Counter,
    refusals: Family<[(&'static str, String); 1], Counter>,
    pub connections: Gauge,
    pub bots_connected: Gauge,
    pub in_play: Gauge,
}

impl Metrics {
    pub fn refuse(&self, reason: &str) {
        self.refusals.get_or_create(&[("reason", reason.to_owned())]).inc();
    }

    /// Writes the page, as it is at each call.
    pub fn page(&self) -> impl Fn() -> String + Clone + use<> {
        let mut registry = Registry::with_prefix("arena");
        registry.register("hands", "Hands of the ladder stored since the start", self.hands.clone());
        registry.register("matches", "Matches closed since the start", self.matches.clone());
        registry.register(
            "events",
            "Ring sessions and tournaments finished since the start",
            self.events.clone(),
        );
        registry.register("forfeits", "Forfeits in the ladder since the start", self.forfeits.clone());
        registry.register("refusals", "Hellos and connections refused", self.refusals.clone());
        registry.register("connections", "Open connections", self.connections.clone());
        registry.register("bots_connected", "Remote bots with an open stream", self.bots_connected.clone());
        registry.register("in_play", "Matches and events in play", self.in_play.clone());
        let registry = Arc::new(registry);
        move || {
            let mut page = String::new();
            encode(&mut page, &registry).expect("a string takes any text");
            page
        }
    }
}
