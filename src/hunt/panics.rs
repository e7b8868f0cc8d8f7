//! Turns a panic in a model into a value, with its place and without noise on the terminal.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub struct Panic {
    pub place: String,
    pub message: String,
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CATCHING.get() {
                return usual(info);
            }
            // A path outside the project would differ from machine to machine.
            let place = info
                .location()
                .map(|at| format!("{}:{}", at.file().rsplit("src").next().unwrap_or_default(), at.line()));
            let place = place.unwrap_or_default().replace('\\', "/").trim_start_matches('/').to_owned();
            CAUGHT.set(Some(Panic { place, message: info.payload_as_str().unwrap_or_default().into() }));
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|_| CAUGHT.take().unwrap_or(Panic { place: "unknown".into(), message: String::new() }))
}
