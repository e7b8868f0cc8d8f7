//! Drives the real binary, as a user would.

mod audits;
mod cases;
mod diffs;
mod forms;
mod hunts;
mod inert_names;
mod locks;
mod manual;
mod maps;
mod mission_files;
mod missions;
mod no_lost_file;
mod pages;
mod preprocessor;
mod recorder;
mod remedies;
mod run;
mod scenarios;
mod snapshots;
mod sqf;
mod sqf_check;
mod stock_logs;
mod streams;
