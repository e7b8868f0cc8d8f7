//! A mission's own SQF as an implementation.

mod booted;
mod clues;
mod excerpts;
mod functions;
mod in_match;
mod log_lines;
mod mirror;
mod runtime;
mod script_run;
mod stand_ins;

pub use booted::{Booted, is_init_file, launch};
pub use clues::{Clue, Sort, operand_sorts};
pub use excerpts::{OPEN_DIALOG, START_UP};
pub use functions::MEANWHILE;
pub use in_match::{IN_MATCH, PLAYER_SIDE, PLAYER_UID, is_in_match};
pub use mirror::{Mirror, Thing, plain_value};
pub use runtime::{DERIVED, Runtime};
pub use stand_ins::{SKIPPED_SCRIPTS, STAND_INS};

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::GameConfig;
use crate::mission::{MissionError, MissionFiles};
use crate::sqf::Coverage;
use crate::wasp::model::{Call, Implementation, Outcome};
use crate::wasp::world::{Assumptions, World};

pub struct Scripts {
    id: u64,
    pub files: Arc<MissionFiles>,
    game: Arc<GameConfig>,
    /// One for each grammar that has been asked for.
    booted: Mutex<Vec<Arc<Booted>>>,
    coverage: Arc<Mutex<Coverage>>,
}

/// Values count references without locks, so each thread has a runtime of its own.
struct CachedRuntime {
    scripts: u64,
    runtime: Runtime,
    coverage: Arc<Mutex<Coverage>>,
}

thread_local! {
    static RUNTIMES: RefCell<Vec<CachedRuntime>> = const { RefCell::new(Vec::new()) };
}

impl Drop for CachedRuntime {
    fn drop(&mut self) {
        self.runtime.vm().add_coverage_to(&mut self.coverage.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Scripts {
    pub fn new(files: MissionFiles) -> Result<Scripts, MissionError> {
        Scripts::with_config(files, GameConfig::built_in())
    }

    pub fn with_config(files: MissionFiles, game: Arc<GameConfig>) -> Result<Scripts, MissionError> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        if !files.paths().any(|path| path.to_lowercase().ends_with(".sqf")) {
            return Err(MissionError::new(&files.label, "the mission has no .sqf file"));
        }
        let id = MADE.fetch_add(1, Ordering::Relaxed);
        Ok(Scripts { id, files: Arc::new(files), game, booted: Mutex::default(), coverage: Arc::default() })
    }

    /// The mission as it is parsed under these assumptions.
    pub fn booted(&self, engine: Assumptions) -> Arc<Booted> {
        let grammar = engine.of_syntax();
        let mut all = self.booted.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().find(|booted| booted.program().grammar == grammar).cloned().unwrap_or_else(|| {
            let booted = Arc::new(Booted::new(&self.files, &self.game, grammar));
            all.push(booted.clone());
            booted
        })
    }

    /// What has run on this thread and on all that have ended, since the last time this was asked.
    pub fn take_coverage(&self) -> Coverage {
        self.leave_thread();
        std::mem::take(&mut self.coverage.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn leave_thread(&self) {
        // A thread that is ending has dropped its runtimes already.
        RUNTIMES.try_with(|runtimes| runtimes.borrow_mut().retain(|cached| cached.scripts != self.id)).ok();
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
        RUNTIMES.with_borrow_mut(|runtimes| {
            let grammar = engine.of_syntax();
            let is_ours =
                |cached: &CachedRuntime| cached.scripts == self.id && cached.runtime.vm().program.grammar == grammar;
            let index = runtimes.iter().position(is_ours).unwrap_or_else(|| {
                let runtime = Runtime::new(&self.booted(grammar));
                runtimes.push(CachedRuntime { scripts: self.id, runtime, coverage: self.coverage.clone() });
                runtimes.len() - 1
            });
            runtimes[index].runtime.answer(world, call, engine)
        })
    }
}
