//! Looks for small inputs that show something. `hunt`, `diff` and `audit` are built on it.
//!
//! There are two generators. `themed` knows the modelled functions and their edges. `guided` knows nothing at first,
//! and learns from the mission's text (`index`) and from what each run reads and compares.

mod choices;
mod guided;
mod index;
pub mod invariants;
mod limits;
mod reach;
mod scenario;
mod settings;
mod shrink;
pub mod themed;

pub use choices::Choices;
pub use guided::{
    Approach, CallRun, Energy, Evaluation, Executor, GoalId, Hint, Input, InputHints, Objective, Proximity, search,
};
pub use index::{BROKEN, CommandReach, LOADERS, MissionIndex, PLAUSIBLE, RARE, RETUNED, Routine, RoutineId};
pub use limits::{Budget, Limits, in_parallel};
pub use reach::{Reach, of as reach_of};
pub use scenario::{Scenario, check_forms};
pub use settings::{Pin, Settings};
pub use shrink::{shrink, shrink_within};
