//! Runs one script of the user's on a world, for its value.

use std::sync::Arc;

use super::Mirror;
use crate::engine::{Clock, TIME_SLICE};
use crate::sqf::bytecode::Compiled;
use crate::sqf::{Fault, Halt, Symbol, Value};

/// How long a scheduled script may sleep in all.
const SLEEP_S_MAX: f32 = 24.0 * 3600.0;

impl Mirror {
    /// Gives the script's last value as `str` prints it. The world's ids are its globals.
    pub fn run_script(&mut self, script: &Arc<Compiled>, is_scheduled: bool) -> Result<String, Halt> {
        self.name_entities();
        let engine = &mut self.engine;
        engine.vm.set_time_slice(Some(TIME_SLICE));
        let code = engine.vm.link(script);
        let id = engine.start_on(engine.here, code, vec![(Symbol::THIS, Value::Nil)], is_scheduled)?;
        engine.keep(id);
        while engine.task(id).is_some() {
            if !engine.run_next(Clock::frames_in(SLEEP_S_MAX))? {
                return Err(Fault::budget("the script is still sleeping after a day"));
            }
        }
        let value = engine.script_mut(id).and_then(|script| script.result()).unwrap_or_default();
        let text = engine.text(&value)?;
        engine.run_until(engine.clock.frame).map(|()| text)
    }
}
