//! Ctrl+C and the system's requests to stop. A process can have only one handler for them, and this is it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, RwLock};

/// What shells report for a program that Ctrl+C ended.
const EXIT_INTERRUPTED: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static STOPS_BY_ITSELF: AtomicBool = AtomicBool::new(false);
/// Held for reading by each piece of work that must not be cut short.
static UNFINISHED_WORK: RwLock<()> = RwLock::new(());

/// From now on an interrupt only sets this flag, and the command winds itself up.
pub fn stop_flag() -> &'static AtomicBool {
    STOPS_BY_ITSELF.store(true, Relaxed);
    listen();
    &IS_INTERRUPTED
}

/// An interrupt ends the process only after this short piece of work.
pub fn put_off_during<T>(work: impl FnOnce() -> T) -> T {
    listen();
    let _unfinished = UNFINISHED_WORK.read();
    work()
}

fn listen() {
    static HANDLER: Once = Once::new();
    // Without a handler the run still works, and an interrupt ends it at once.
    HANDLER.call_once(|| ctrlc::set_handler(on_interrupt).unwrap_or_default());
}

fn on_interrupt() {
    IS_INTERRUPTED.store(true, Relaxed);
    if !STOPS_BY_ITSELF.load(Relaxed) {
        let _all_finished = UNFINISHED_WORK.write();
        std::process::exit(EXIT_INTERRUPTED);
    }
}
