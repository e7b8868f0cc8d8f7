//! One match, from its boot to its end. One thread runs all its machines.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::assertions::Invariants;
use super::clients::{Arrival, Clients};
use super::findings::{FindingKey, Findings, Sighting, Sightings};
use super::log_checks::check_log;
use super::logs::{Logs, MachineLog};
use super::oracles::{self, Growth};
use super::summary::{Ending, MatchSummary};
use super::{Mission, Plan, Visit, races};
use crate::diagnostic::Diagnostic;
use crate::engine::{Clock, Engine, Guesses, MachineId, Message, STEP_S, Simulation};
use crate::mission::{Lobby, Session};
use crate::sqf::bytecode::Compiled;
use crate::sqf::{Coverage, Fault, FaultKind, Halt, Symbol, Value};
use crate::wasp::scripts::plain_value;

/// A mission winds its loops up in about this long before it ends the match.
const OUTRO_S: f32 = 300.0;
/// After this many scripts have run into a limit, the match is no longer one that a server could play.
const OVERRUNS_MAX: usize = 100;

/// Code to run on the server when the match has reached that time. The match ends there.
#[derive(Clone)]
pub struct Inspection {
    pub time: f32,
    pub code: Arc<Compiled>,
}

pub struct Played {
    pub summary: MatchSummary,
    pub logs: Vec<MachineLog>,
    pub findings: Vec<Diagnostic>,
    pub sightings: Sightings,
    pub guesses: Guesses,
    pub coverage: Coverage,
    /// The value of the inspection's code, or why it has none.
    pub inspected: Option<Result<String, Halt>>,
}

pub struct Match<'a> {
    pub engine: Engine,
    pub clients: Clients,
    mission: &'a Mission,
    plan: &'a Plan,
    seed: u64,
    /// `None` if the game would not load the mission.
    session: Option<Session>,
    simulation: Simulation,
    logs: Logs,
    findings: Findings,
    growth: Growth,
    invariants: Invariants,
    overruns: usize,
}

/// `show_progress` is told the match's time now and then.
pub fn play(mission: &Mission, plan: &Plan, seed: u64, stop: &AtomicBool, show_progress: &dyn Fn(f32)) -> Played {
    let mut game = Match::start(mission, plan, seed);
    let ending = game.run_until(game.end_s(), stop, show_progress);
    game.finish(ending)
}

impl<'a> Match<'a> {
    /// Loads the mission on the server, and on the clients that are in the lobby. No time has passed yet.
    pub fn start(mission: &'a Mission, plan: &'a Plan, seed: u64) -> Match<'a> {
        let mut engine = mission.launch.engine(Lobby::Defaults, plan.assumptions, seed);
        engine.start_watch();
        engine.impose(plan.hardships, seed);
        engine.tape = plan.is_taped.then(Vec::new);
        let logs = Logs::new(&engine, seed, plan.assumptions);
        let invariants = Invariants::attach(&mut engine, &plan.invariants);
        let mut game = Match {
            engine,
            clients: Clients::new(&plan.visits),
            mission,
            plan,
            seed,
            session: None,
            simulation: Simulation::new(seed),
            logs,
            findings: Findings::default(),
            growth: Growth::default(),
            invariants,
            overruns: 0,
        };
        game.logs.open(&game.engine, MachineId::SERVER);
        game.session = game.load();
        game
    }

    fn end_s(&self) -> f32 {
        self.plan.inspection.as_ref().map_or(self.plan.minutes * 60.0, |inspection| inspection.time)
    }

    fn load(&mut self) -> Option<Session> {
        let errors = self.mission.load_errors();
        if !errors.is_empty() {
            errors.into_iter().for_each(|error| self.findings.add(&self.engine, error, MachineId::SERVER, 0.0));
            return None;
        }
        let launch = &self.mission.launch;
        let parameters = launch.description.parameters().into_iter();
        let parameters = parameters.map(|it| self.plan.lobby_value(it.name).unwrap_or(it.default)).collect();
        let placed = launch.place(&mut self.engine, parameters);
        let mut session = self.attempt(placed)?;
        let seated = self.clients.seat_first(&mut self.engine, &mut session);
        let clients = self.attempt(seated)?;
        clients.iter().for_each(|&machine| self.logs.open(&self.engine, machine));
        for machine in [MachineId::SERVER].into_iter().chain(clients) {
            self.start_scripts(&session, machine);
        }
        Some(session)
    }

    fn start_scripts(&mut self, session: &Session, machine: MachineId) {
        for pin in &self.plan.pins {
            let slot = machine.global(self.engine.vm.symbols.of(&pin.0));
            self.engine.vm.globals.pin(slot, plain_value(&pin.1));
        }
        self.engine.vm.refuel();
        let started = self.mission.launch.start_scripts(&mut self.engine, session, machine);
        self.attempt(started);
    }

    /// Plays on to that match time, unless the match ends first.
    pub fn run_until(&mut self, time: f32, stop: &AtomicBool, show_progress: &dyn Fn(f32)) -> Ending {
        if self.session.is_none() {
            return Ending::NotLoaded;
        }
        let last_frame = self.engine.clock.frame_at(time);
        let step_frames = Clock::frames_in(STEP_S);
        while self.engine.clock.frame < last_frame {
            let next_step = (self.engine.clock.frame / step_frames + 1) * step_frames;
            self.run_scripts(last_frame.min(next_step), stop);
            if let Some(ending) = self.early_ending(stop) {
                return ending;
            }
            if self.engine.clock.frame == next_step {
                self.step_world();
                show_progress(self.engine.clock.time());
            }
        }
        Ending::TimeIsUp
    }

    fn step_world(&mut self) {
        self.step_clients();
        if self.engine.clock.time() > 0.0 {
            self.engine.vm.refuel();
            let stepped = self.simulation.step(&mut self.engine);
            self.attempt(stepped);
            self.growth.sample(&self.engine, self.end_s());
            oracles::find_undeleted_groups(&mut self.engine, &mut self.findings);
            self.invariants.check(&mut self.engine, &mut self.findings);
        }
    }

    fn early_ending(&self, stop: &AtomicBool) -> Option<Ending> {
        let reasons = [
            (self.engine.has_ended, Ending::EndedByMission),
            (self.overruns >= OVERRUNS_MAX, Ending::OverBudget),
            (stop.load(Ordering::Relaxed), Ending::Interrupted),
        ];
        reasons.into_iter().find_map(|(holds, ending)| holds.then_some(ending))
    }

    fn step_clients(&mut self) {
        let Some(mut session) = self.session.take() else { return };
        for index in 0..self.clients.count() {
            if let Some(machine) = self.leaving_machine(&self.plan.visits[index]) {
                oracles::find_endless_on(&mut self.engine, self.mission, machine, &mut self.findings);
            }
            self.engine.vm.refuel();
            let stepped = self.clients.step(index, &mut self.engine, &mut session);
            match self.attempt(stepped).flatten() {
                Some(Arrival::Connected(machine)) => self.logs.open(&self.engine, machine),
                Some(Arrival::Loaded(machine)) => self.start_scripts(&session, machine),
                None => {}
            }
        }
        self.session = Some(session);
    }

    /// The machine of that visit, if the visit ends in this step.
    fn leaving_machine(&self, visit: &Visit) -> Option<MachineId> {
        let overdue_s = self.engine.clock.time() - visit.leaves_at?;
        self.clients.machine_of(visit.client).filter(|_| (0.0..STEP_S).contains(&overdue_s))
    }

    /// Each turn of a script has a budget of its own.
    fn run_scripts(&mut self, last_frame: u64, stop: &AtomicBool) {
        while self.early_ending(stop).is_none() {
            self.engine.vm.refuel();
            self.engine.vm.forget_unset_variable();
            let ran = self.engine.run_next(last_frame);
            if let Ok(false) = ran {
                let advanced = self.engine.advance_to(last_frame);
                self.attempt(advanced);
                return;
            }
            self.attempt(ran);
        }
    }

    /// Takes what the engine has logged, and notes the fault if there was one.
    fn attempt<T>(&mut self, result: Result<T, Halt>) -> Option<T> {
        self.engine.flush_errors();
        if !self.engine.output.is_empty() {
            self.take_output();
        }
        if !self.engine.races.collisions.is_empty() {
            self.take_collisions();
        }
        let ended = self.engine.take_ended_task();
        let machine = self.engine.here;
        match &result {
            Ok(_) => {
                if let Some(finding) = ended.and_then(|task| oracles::loop_left(&self.engine, &task)) {
                    self.findings.add(&self.engine, finding, machine, self.engine.clock.time());
                }
            }
            Err(fault) => {
                self.overruns += usize::from(fault.kind == FaultKind::Budget);
                if let FaultKind::Script(_) = fault.kind {
                    self.log_error(machine, fault);
                }
                let finding = oracles::fault(&mut self.engine, fault, ended.as_deref());
                let time = self.engine.clock.time();
                self.findings.add_error(&mut self.engine, finding, fault, machine, time);
            }
        }
        result.ok()
    }

    fn take_output(&mut self) {
        for output in std::mem::take(&mut self.engine.output) {
            match &output.message {
                Message::Line { text, is_quoted, site } => {
                    self.logs.write_line(output.machine, text, *is_quoted);
                    if let Some(finding) = oracles::alarm(text, site.as_ref()) {
                        self.findings.add(&self.engine, finding, output.machine, output.time);
                    }
                }
                Message::Error(fault, guess) => {
                    self.log_error(output.machine, fault);
                    let finding = oracles::logged_error(&mut self.engine, fault, output.machine, guess.as_ref());
                    self.findings.add_error(&mut self.engine, finding, fault, output.machine, output.time);
                }
            }
        }
    }

    fn log_error(&mut self, machine: MachineId, fault: &Fault) {
        self.logs.write_error(machine, fault);
        self.engine.tape_error(machine, fault);
    }

    fn take_collisions(&mut self) {
        for collision in std::mem::take(&mut self.engine.races.collisions) {
            if let Some(finding) = races::lost_update(&self.engine, &collision) {
                self.findings.add(&self.engine, finding, collision.machine, self.engine.clock.time());
            }
        }
    }

    fn inspect(&mut self, inspection: &Inspection) -> Result<String, Halt> {
        let engine = &mut self.engine;
        engine.vm.refuel();
        let code = engine.vm.link(&inspection.code);
        let value = engine
            .run_now(MachineId::SERVER, code, vec![(Symbol::THIS, Value::Nil)])
            .and_then(|value| engine.text(&value));
        let failure = engine.errors().next().cloned().map(Box::new);
        engine.output.clear();
        failure.map_or(value, Err)
    }

    /// What has shown so far.
    pub(super) fn sightings(&self) -> Sightings {
        self.findings.sightings()
    }

    pub fn finish(mut self, ending: Ending) -> Played {
        let seed = self.seed;
        let mut coverage = Coverage::default();
        self.engine.vm.add_coverage_to(&mut coverage);
        self.findings.has_ended = true;
        oracles::at_end(&mut self.engine, self.mission, &self.growth, &mut self.findings);
        self.invariants.report_unchecked(&self.engine, &mut self.findings);
        if ending == Ending::EndedByMission {
            self.findings.forget_after("loop-died", self.engine.clock.time() - OUTRO_S);
        }
        let guesses = self.engine.guesses.replace(Guesses::default()).unwrap_or_default();
        let seconds = self.engine.clock.time();
        let summary = MatchSummary { seed, ending, seconds, mix: None, comparison: None };
        let inspected = self
            .plan
            .inspection
            .as_ref()
            .filter(|_| ending != Ending::NotLoaded)
            .map(|inspection| self.inspect(inspection));
        let logs = self.logs.finish();
        let mut sightings = self.findings.sightings();
        let mut findings = self.findings.finish(&self.engine, seed);
        for finding in logs.first().into_iter().flat_map(|server| check_log(server, seed)) {
            let sighting = Sighting { severity: finding.severity, time: seconds, needs_end: true };
            sightings.entry(FindingKey::of(&finding)).or_insert(sighting);
            findings.push(finding);
        }
        Played { summary, logs, findings, sightings, guesses, coverage, inspected }
    }
}
