//! A mission's own SQF as an implementation.

mod excerpts;
mod functions;
pub mod live;
mod log_lines;
mod runtime;
mod stand_ins;

pub use excerpts::START_UP;
pub use runtime::{DERIVED, Runtime};
pub use stand_ins::STAND_INS;

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::mission::{MissionError, MissionFiles};
use crate::sqf::{Coverage, Halt, Vm};
use crate::wasp::model::{Call, Implementation, Outcome};
use crate::wasp::world::{Assumptions, World};

pub struct Scripts {
    id: u64,
    pub files: Arc<MissionFiles>,
    coverage: Arc<Mutex<Coverage>>,
}

/// A started mission on one thread. Its values count references without locks, so threads share none.
struct Lodger {
    scripts: u64,
    runtime: Runtime,
    coverage: Arc<Mutex<Coverage>>,
}

thread_local! {
    static LODGERS: RefCell<Vec<Lodger>> = const { RefCell::new(Vec::new()) };
}

impl Drop for Lodger {
    fn drop(&mut self) {
        self.runtime.vm.add_coverage_to(&mut self.coverage.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Scripts {
    pub fn new(files: MissionFiles) -> Result<Scripts, MissionError> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        if !files.paths().any(|path| path.to_lowercase().ends_with(".sqf")) {
            return Err(MissionError::new(&files.label, "the mission has no .sqf file"));
        }
        Ok(Scripts { id: MADE.fetch_add(1, Ordering::Relaxed), files: Arc::new(files), coverage: Arc::default() })
    }

    /// A machine of the caller's own, on which the mission has started.
    pub fn machine_on(&self, world: &World, engine: Assumptions) -> Result<Vm, Halt> {
        let mut runtime = Runtime::start(&self.files, engine.of_syntax());
        runtime.vm.engine = engine;
        runtime.failure.take().map_or_else(|| runtime.enter_world(world), Err).map(|()| runtime.vm)
    }

    /// What has run on this thread and on all that have ended, since the last time this was asked.
    pub fn take_coverage(&self) -> Coverage {
        self.leave_thread();
        std::mem::take(&mut self.coverage.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn leave_thread(&self) {
        // A thread that is ending has dropped its lodgers already.
        LODGERS.try_with(|lodgers| lodgers.borrow_mut().retain(|lodger| lodger.scripts != self.id)).ok();
    }
}

impl Drop for Scripts {
    fn drop(&mut self) {
        self.leave_thread();
    }
}

impl Implementation for Scripts {
    fn name(&self) -> &str {
        "mission"
    }

    fn runs_scripts(&self) -> bool {
        true
    }

    fn answer(&self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        LODGERS.with_borrow_mut(|lodgers| {
            let grammar = engine.of_syntax();
            let known =
                lodgers.iter().position(|lodger| lodger.scripts == self.id && lodger.runtime.grammar == grammar);
            let at = known.unwrap_or_else(|| {
                lodgers.push(Lodger {
                    scripts: self.id,
                    runtime: Runtime::start(&self.files, grammar),
                    coverage: self.coverage.clone(),
                });
                lodgers.len() - 1
            });
            lodgers[at].runtime.answer(world, call, engine)
        })
    }
}
