//! Plays logs: scenarios through two implementations, and a stock log through its checks.

mod attribution;
mod cases;
mod clock;
mod game;
mod moment;
mod partings;
mod recorded;
mod rehearsal;
mod script_errors;
mod session;
mod simulation;
mod stage;
mod stock;
mod verdict;
pub mod words;

pub use attribution::{Cause, Difference, differences};
pub use cases::{Case, Grade as CaseGrade};
pub use clock::Clock;
pub use moment::{Answer, Inquiry, Moment, TownState};
pub use recorded::{Gap, Miss, Recording, Tally};
pub use rehearsal::{Cost, Rehearsal, Stop};
pub use script_errors::ErrorSite;
pub use session::{Audience, Scene, Session, Settings};
pub use simulation::{Simulation, simulate};
pub use stage::{Stage, Turn};
pub use verdict::{Check, Damaged, Finding, GroupTrend, LogVerdict, MatchVerdict, Origin, Parting};
