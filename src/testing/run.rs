//! One test, from the boot of its match to its verdict.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Settings, Test, TestResult};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::engine::{Engine, STEP_S, Task};
use crate::replay::Clock;
use crate::replay::words::counted;
use crate::soak::assertions::{BOOT_S, Checker, TestScript};
use crate::soak::{Ending, Match, Mission, Plan};
use crate::sqf::ScriptId;

type Verdict = Result<(), Box<Diagnostic>>;

struct Run<'a> {
    game: Match<'a>,
    script: &'a TestScript,
    checker: Rc<RefCell<Checker>>,
    timeout_minutes: f32,
}

pub fn run(mission: &Mission, test: &Test) -> TestResult {
    let not_run = |finding: &Diagnostic| TestResult {
        name: test.name.clone(),
        finding: Some(finding.clone()),
        assertions: 0,
        unreached: Vec::new(),
        seconds: 0.0,
        log: Vec::new(),
        other_errors: 0,
    };
    match (&test.prepared, mission.load_errors().first()) {
        (Err(finding), _) => not_run(finding),
        (_, Some(error)) => not_run(&error.clone().with_note("the game would not load the mission")),
        (Ok((script, settings)), None) => play(mission, script, settings),
    }
}

fn play(mission: &Mission, script: &Arc<TestScript>, settings: &Settings) -> TestResult {
    let minutes = BOOT_S / 60.0 + settings.timeout_minutes;
    let plan = Plan { pins: settings.pins.clone(), ..Plan::new(minutes, settings.visits(), settings.assumptions) };
    let mut game = Match::start(mission, &plan, settings.seed.into());
    game.clients.are_players_idle = true;
    let pinned = settings.pins.iter().map(|pin| pin.0.clone());
    game.engine.trust(&script.trusted.iter().cloned().chain(pinned).collect::<Vec<_>>());
    let checker = Checker::attach(&mut game.engine, vec![script.clone()]);
    let mut run = Run { game, script, checker, timeout_minutes: settings.timeout_minutes };
    let booted = run.boot();
    let started_at = run.game.engine.clock.time();
    let verdict = booted.and_then(|()| run.run_test());
    let checker = run.checker.take();
    TestResult {
        name: script.path.clone(),
        unreached: if verdict.is_ok() { checker.unreached(script) } else { Vec::new() },
        finding: verdict.err().map(|finding| with_likely_causes(script.placed(*finding), &checker, mission)),
        assertions: checker.assertions,
        seconds: run.game.engine.clock.time() - started_at,
        log: checker.own_lines,
        other_errors: checker.other_errors,
    }
}

impl Run<'_> {
    fn boot(&mut self) -> Verdict {
        match self.run_until(BOOT_S) {
            Some(ending) => Err(self.cut_short(ending, self.script.location())),
            None => Ok(()),
        }
    }

    /// Says so if the match has ended.
    fn run_until(&mut self, time: f32) -> Option<Ending> {
        let ending = self.game.run_until(time, &AtomicBool::new(false), &|_| ());
        (ending != Ending::TimeIsUp).then_some(ending)
    }

    fn run_test(&mut self) -> Verdict {
        self.checker.borrow_mut().end_boot();
        self.checker.borrow_mut().forget_history();
        let engine = &mut self.game.engine;
        engine.vm.refuel();
        let code = engine.vm.link(&self.script.compiled);
        let id = engine.start_probed(code).map_err(|fault| Diagnostic::from(&*fault))?;
        engine.keep(id);
        self.run_to_end()?;
        self.check_end(id)
    }

    /// Runs the test and the blocks that it spawns, and then one more step in which its last messages arrive.
    fn run_to_end(&mut self) -> Verdict {
        let last_frame = self.game.engine.clock.frame_after(self.timeout_minutes * 60.0);
        let mut has_ended = false;
        loop {
            let ending = self.run_until(self.game.engine.clock.time() + STEP_S);
            if let Some(failure) = self.checker.borrow_mut().failure.take() {
                let machine = &self.game.engine.machine(failure.machine).name;
                let note = format!("on {machine}, at {} of a simulated match", Clock::from(failure.time));
                return Err(failure.finding.with_note(note).into());
            }
            let tasks = own_tasks(&self.game.engine, self.script);
            match (tasks.iter().max_by_key(|task| task.wakes_at), ending) {
                (None, _) if has_ended || ending.is_some() => return Ok(()),
                (None, _) => has_ended = true,
                (Some(task), _) if task.wakes_at > last_frame => return Err(self.timed_out(task)),
                (Some(task), Some(ending)) => return Err(self.cut_short(ending, place_of(task))),
                (Some(_), None) => has_ended = false,
            }
        }
    }

    fn check_end(&mut self, id: ScriptId) -> Verdict {
        let unknown = |code, message| Diagnostic::new(Severity::Unknown, code, self.script.location(), "", message);
        if self.game.engine.script_mut(id).is_none() {
            return Err(unknown("test-cut-short", "the test's script was stopped before its end").into());
        }
        if self.checker.borrow().assertions == 0 {
            let finding = unknown("no-assertion", "the test ended, and no assert had run");
            return Err(finding.with_remedy("Say what must hold, as in: assert (count allGroups > 0);").into());
        }
        Ok(())
    }

    fn timed_out(&self, task: &Task) -> Box<Diagnostic> {
        let message = format!("the test does not end within {} minutes of match time", self.timeout_minutes);
        let remedy = "A test waits for the blocks that it spawns, unless it terminates them. \
                      If it needs longer, add a line such as: // @timeout 300";
        Diagnostic::new(Severity::Error, "test-timeout", place_of(task), "", message).with_remedy(remedy).into()
    }

    fn cut_short(&self, ending: Ending, location: Location) -> Box<Diagnostic> {
        let time = Clock::from(self.game.engine.clock.time());
        let (severity, cause) = match ending {
            Ending::EndedByMission => (Severity::Error, "the mission ended the simulated match"),
            Ending::OverBudget => (Severity::Unknown, "too many of the mission's scripts had run into a limit"),
            _ => (Severity::Unknown, "the simulated match could not go on"),
        };
        let message = format!("{cause} at {time}, before the test had ended");
        Diagnostic::new(severity, "test-cut-short", location, "", message).into()
    }
}

/// The test's script, and the blocks of its file that it spawned.
fn own_tasks<'a>(engine: &'a Engine, script: &TestScript) -> Vec<&'a Task> {
    let probed = engine.tasks().into_iter().map(|(_, task)| task).filter(|task| task.is_probed);
    probed.filter(|task| script.has_file(&task.entry.place().file)).collect()
}

fn place_of(task: &Task) -> Location {
    let site = task.script.call_sites().find(|site| site.is_in_file());
    Location::from(&site.as_ref().unwrap_or(&task.entry).place())
}

/// These fail no test, but may be why one fails.
fn with_likely_causes(mut finding: Diagnostic, checker: &Checker, mission: &Mission) -> Diagnostic {
    if mission.launch.first_trigger_line().is_some() {
        finding = finding.with_note("the editor's triggers are not played");
    }
    let Some(first) = &checker.first_other_error else { return finding };
    let errors = counted(checker.other_errors, "error");
    let note =
        format!("the mission's other scripts had raised {errors}, first at {}: {}", first.location, first.message);
    finding.with_note(note)
}
