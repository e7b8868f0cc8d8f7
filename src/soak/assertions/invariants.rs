//! A user's invariants, checked at each step of a match once the mission has booted.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::checker::{ASSERTION_FAILED, Failure, NO_SUCH_MACHINE};
use super::{BOOT_S, Checker, TestScript};
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::{Engine, MachineId};
use crate::soak::findings::Findings;
use crate::sqf::Value;

const BROKEN: &str = "invariant-broken";

pub struct Invariants {
    /// `None` in a match without invariants, which then pays nothing for them.
    checker: Option<Rc<RefCell<Checker>>>,
    /// Those that have held so far.
    holding: Vec<Invariant>,
    /// The time from which each machine counts as booted.
    booted_at: BTreeMap<MachineId, f32>,
}

struct Invariant {
    script: Arc<TestScript>,
    has_asserted: bool,
    /// Why its last check was cut short.
    skipped_for: Option<String>,
}

impl Invariants {
    pub fn attach(engine: &mut Engine, scripts: &[Arc<TestScript>]) -> Invariants {
        let checker = (!scripts.is_empty()).then(|| Checker::attach(engine, scripts.to_vec()));
        let invariant =
            |script: &Arc<TestScript>| Invariant { script: script.clone(), has_asserted: false, skipped_for: None };
        Invariants { checker, holding: scripts.iter().map(invariant).collect(), booted_at: BTreeMap::new() }
    }

    /// An invariant that fails is reported once, and not checked again.
    pub fn check(&mut self, engine: &mut Engine, findings: &mut Findings) {
        let time = engine.clock.time();
        let Some(checker) = self.checker.as_ref().filter(|_| time >= BOOT_S) else { return };
        let boot_end = if self.booted_at.is_empty() { time } else { time + BOOT_S };
        let is_booting = |machine: &MachineId| *self.booted_at.entry(*machine).or_insert(boot_end) > time;
        checker.borrow_mut().booting = engine.machine_ids().filter(is_booting).collect();
        checker.borrow_mut().end_boot();
        self.holding.retain_mut(|invariant| {
            let Some(failure) = invariant.check(engine, checker) else { return true };
            findings.add(engine, failure.finding, failure.machine, failure.time);
            false
        });
        checker.borrow_mut().forget_history();
    }

    /// An invariant that never asserted anything has guarded nothing.
    pub fn report_unchecked(&self, engine: &Engine, findings: &mut Findings) {
        for invariant in self.holding.iter().filter(|invariant| !invariant.has_asserted) {
            let message = "this invariant asserted nothing in the whole match";
            let reason = invariant.skipped_for.clone().unwrap_or_else(|| {
                format!("it is checked from second {BOOT_S} on, and must reach an assert, or end in a condition")
            });
            let finding = Diagnostic::new(Severity::Unknown, "no-assertion", invariant.script.location(), "", message);
            findings.add(
                engine,
                invariant.identified(finding.with_note(reason)),
                MachineId::SERVER,
                engine.clock.time(),
            );
        }
    }
}

impl Invariant {
    fn check(&mut self, engine: &mut Engine, checker: &RefCell<Checker>) -> Option<Failure> {
        let assertions_before = checker.borrow().assertions;
        let code = engine.vm.link(&self.script.compiled);
        engine.trust(&self.script.trusted);
        let result = engine.run_probed(code);
        let mut checker = checker.borrow_mut();
        self.has_asserted |= checker.assertions > assertions_before || matches!(result, Some(Value::Bool(true)));
        let gave_false = matches!(result, Some(Value::Bool(false))).then(|| {
            let finding =
                Diagnostic::new(Severity::Error, BROKEN, self.script.location(), "", "the invariant gave false");
            Failure { machine: MachineId::SERVER, ..Failure::here(engine, finding) }
        });
        let mut failure = checker.failure.take().or(gave_false)?;
        match failure.finding.code.as_str() {
            // Clients join late, and leave.
            NO_SUCH_MACHINE => {
                self.skipped_for = Some(failure.finding.message);
                return None;
            }
            ASSERTION_FAILED | BROKEN => failure.finding.code = BROKEN.into(),
            _ => failure.finding.notes.push(format!("it stopped {}, which was not checked again", self.script.path)),
        }
        Some(Failure { finding: self.identified(self.script.placed(failure.finding)), ..failure })
    }

    /// The path of an invariant depends on the folder in which the command is typed, so the id has only its name.
    fn identified(&self, finding: Diagnostic) -> Diagnostic {
        let name = self.script.path.rsplit('/').next().unwrap_or_default();
        let code_there = finding.location.excerpt.as_ref().map(ToString::to_string).unwrap_or_default();
        let id = format!("{}:{name}:{}", finding.code, code_there.split_whitespace().collect::<String>());
        finding.with_id(id.to_lowercase())
    }
}
