//! The Poker Hand History format.
