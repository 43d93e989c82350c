//! The `arena` program from end to end, with real processes and real gRPC.
//!
//! Most tests seat `examples/unruly`. A plain `cargo test` builds it; `--test arena` alone does not.

mod adapters;
mod building;
mod checking;
mod clock;
mod common;
mod damage;
mod debugger;
mod embedding;
mod export_rows;
mod exports;
mod faults;
mod forfeits;
mod games;
mod growth;
mod help;
mod judge;
mod kit;
mod luck;
mod mixes;
mod omaha;
mod processes;
mod record;
mod remote;
mod resuming;
mod ring;
mod sandbox;
mod scores;
mod searching;
mod secrecy;
mod seeds;
mod serving;
mod settings;
mod shards;
mod standings;
mod starting;
mod stats;
mod store_copies;
mod stored;
mod tournaments;
mod trial;
mod web;
mod web_served;
mod wrong_files;
mod wrong_formats;
