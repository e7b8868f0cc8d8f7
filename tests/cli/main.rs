//! Drives the real binary, as a user would.

mod cases;
mod forms;
mod manual;
mod maps;
mod run;
mod scenarios;
mod snapshots;
mod stock_logs;
