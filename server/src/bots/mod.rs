//! The built-in bots.
