//! Drives the real binary, as a user would.

mod cases;
mod forms;
mod hunts;
mod manual;
mod maps;
mod run;
mod scenarios;
mod snapshots;
mod stock_logs;
