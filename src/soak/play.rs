//! One match, from its boot to its end. One thread runs all its machines.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::findings::Findings;
use super::log_checks::check_log;
use super::logs::{Logs, MachineLog};
use super::oracles::{self, Growth};
use super::summary::{Ending, MatchSummary};
use super::{Mission, Plan};
use crate::diagnostic::Diagnostic;
use crate::engine::{Clock, Engine, Guesses, MachineId, Message, Role, STEP_S, Simulation, Vector};
use crate::mission::{Lobby, Session};
use crate::sqf::bytecode::Compiled;
use crate::sqf::{Coverage, FaultKind, Halt, Side, Symbol, Value};
use crate::wasp::{headless_client_name, scripts::plain_value};

/// The first headless client is there from the start. Each further one joins this much later.
const JOIN_INTERVAL_S: f32 = 20.0;
/// The server hears of a client at once. It takes this long to load the mission.
const LOADING_S: f32 = 5.0;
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
    pub guesses: Guesses,
    pub coverage: Coverage,
    /// The value of the inspection's code, or why it has none.
    pub inspected: Option<Result<String, Halt>>,
}

struct Match<'a> {
    mission: &'a Mission,
    plan: &'a Plan,
    engine: Engine,
    logs: Logs,
    findings: Findings,
    growth: Growth,
    overruns: usize,
    turns: usize,
    /// The machines that have connected, and of which the server's scripts have not been told yet.
    unannounced: Vec<MachineId>,
    /// The client that is loading the mission, and when it will have.
    loading: Option<(MachineId, f32)>,
}

/// `show_progress` is told the match's time now and then.
pub fn play(mission: &Mission, plan: &Plan, seed: u64, stop: &AtomicBool, show_progress: &dyn Fn(f32)) -> Played {
    let mut engine = mission.launch.engine(Lobby::Defaults, plan.assumptions, seed);
    engine.start_watch();
    let logs = Logs::new(&engine, seed, plan.assumptions);
    let mut game = Match {
        mission,
        plan,
        engine,
        logs,
        findings: Findings::default(),
        growth: Growth::default(),
        overruns: 0,
        turns: 0,
        unannounced: Vec::new(),
        loading: None,
    };
    game.logs.open(&game.engine, MachineId::SERVER);
    let ending = match game.load() {
        Some(session) => game.run(session, Simulation::new(seed), stop, show_progress),
        None => Ending::NotLoaded,
    };
    game.finish(seed, ending)
}

impl Match<'_> {
    fn load(&mut self) -> Option<Session> {
        let errors = self.mission.load_errors();
        if !errors.is_empty() {
            errors.into_iter().for_each(|error| self.findings.add(&self.engine, error, MachineId::SERVER, 0.0));
            return None;
        }
        let launch = &self.mission.launch;
        let pinned = |name: &str| self.plan.pins.iter().rfind(|pin| pin.0.eq_ignore_ascii_case(name))?.1.as_number();
        let parameters =
            launch.description.parameters().iter().map(|it| pinned(it.name).unwrap_or(it.default)).collect();
        let placed = launch.place(&mut self.engine, parameters);
        let mut session = self.attempt(placed)?;
        let first_client = (self.plan.headless_clients > 0).then(|| self.seat_headless_client(&mut session)).flatten();
        for machine in [MachineId::SERVER].into_iter().chain(first_client) {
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

    /// It takes a slot that is kept for it, or else the first that is free, as the game seats it.
    fn seat_headless_client(&mut self, session: &mut Session) -> Option<MachineId> {
        let connected = self.engine.connect(Role::Headless);
        let machine = self.attempt(connected)?;
        let number = machine.index() - MachineId::SERVER.index();
        self.engine.machine_mut(machine).player_name = headless_client_name(number).into();
        self.engine.machine_mut(machine).player_uid = format!("765610000000000{number:02}").into();
        session.slots.retain(|&(unit, _)| self.engine.entities.is_alive(unit));
        let slot = session.slots.iter().position(|&(_, is_reserved)| is_reserved).unwrap_or(0);
        let unit = if slot < session.slots.len() {
            session.slots.remove(slot).0
        } else {
            let class = self.engine.class_named("CAManBase");
            let made = self
                .engine
                .create_group(Side::Civilian)
                .and_then(|group| self.engine.create_unit(group, class, Vector::default()));
            self.attempt(made)?
        };
        self.engine.play_as(machine, unit);
        self.logs.open(&self.engine, machine);
        self.unannounced.push(machine);
        Some(machine)
    }

    fn run(
        &mut self,
        mut session: Session,
        mut simulation: Simulation,
        stop: &AtomicBool,
        show_progress: &dyn Fn(f32),
    ) -> Ending {
        let end_s = self.plan.inspection.as_ref().map_or(self.plan.minutes * 60.0, |inspection| inspection.time);
        let last_frame = self.engine.clock.frame_at(end_s);
        let step_frames = Clock::frames_in(STEP_S);
        while self.engine.clock.frame < last_frame {
            self.run_scripts(last_frame.min(self.engine.clock.frame + step_frames), stop);
            if let Some(ending) = self.early_ending(stop) {
                return ending;
            }
            self.admit_clients(&mut session);
            let time = self.engine.clock.time();
            if time > 0.0 {
                self.engine.vm.refuel();
                let stepped = simulation.step(&mut self.engine);
                self.attempt(stepped);
                self.growth.sample(&self.engine, end_s);
                show_progress(time);
            }
        }
        Ending::TimeIsUp
    }

    fn early_ending(&self, stop: &AtomicBool) -> Option<Ending> {
        let reasons = [
            (self.engine.has_ended, Ending::EndedByMission),
            (self.overruns >= OVERRUNS_MAX, Ending::OverBudget),
            (stop.load(Ordering::Relaxed), Ending::Interrupted),
        ];
        reasons.into_iter().find_map(|(holds, ending)| holds.then_some(ending))
    }

    fn admit_clients(&mut self, session: &mut Session) {
        for machine in std::mem::take(&mut self.unannounced) {
            let announced = self.engine.announce(machine);
            self.attempt(announced);
        }
        let connected = self.engine.machine_ids().count() - 1;
        let time = self.engine.clock.time();
        let is_due = time >= connected as f32 * JOIN_INTERVAL_S;
        if connected < usize::from(self.plan.headless_clients)
            && is_due
            && let Some(machine) = self.seat_headless_client(session)
        {
            self.loading = Some((machine, time + LOADING_S));
        }
        if let Some((machine, _)) = self.loading.take_if(|(_, loaded_at)| time >= *loaded_at) {
            self.start_scripts(session, machine);
        }
    }

    /// Each turn of a script has a budget of its own.
    fn run_scripts(&mut self, last_frame: u64, stop: &AtomicBool) {
        while self.early_ending(stop).is_none() {
            if let Some(index) = self.turns.checked_rem(self.plan.time_slices.len()) {
                self.engine.vm.set_time_slice(Some(self.plan.time_slices[index]));
                self.turns += 1;
            }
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
        let ended = self.engine.take_ended_task();
        let finding = match &result {
            Ok(_) => ended.and_then(|task| oracles::loop_left(&self.engine, &task)),
            Err(fault) => {
                self.overruns += usize::from(fault.kind == FaultKind::Budget);
                if let FaultKind::Script(_) = fault.kind {
                    self.logs.write_error(self.engine.here, fault);
                }
                Some(oracles::fault(&mut self.engine, fault, ended.as_deref()))
            }
        };
        if let Some(finding) = finding {
            self.findings.add(&self.engine, finding, self.engine.here, self.engine.clock.time());
        }
        result.ok()
    }

    fn take_output(&mut self) {
        for output in std::mem::take(&mut self.engine.output) {
            let finding = match &output.message {
                Message::Line { text, is_quoted, site } => {
                    self.logs.write_line(output.machine, text, *is_quoted);
                    oracles::alarm(text, site.as_ref())
                }
                Message::Error(fault, guess) => {
                    self.logs.write_error(output.machine, fault);
                    Some(oracles::logged_error(&mut self.engine, fault, output.machine, guess.as_ref()))
                }
            };
            if let Some(finding) = finding {
                self.findings.add(&self.engine, finding, output.machine, output.time);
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

    fn finish(mut self, seed: u64, ending: Ending) -> Played {
        let mut coverage = Coverage::default();
        self.engine.vm.add_coverage_to(&mut coverage);
        oracles::at_end(&mut self.engine, self.mission, &self.growth, &mut self.findings);
        if ending == Ending::EndedByMission {
            self.findings.forget_after("loop-died", self.engine.clock.time() - OUTRO_S);
        }
        let guesses = self.engine.guesses.replace(Guesses::default()).unwrap_or_default();
        let summary = MatchSummary { seed, ending, seconds: self.engine.clock.time() };
        let inspected = self
            .plan
            .inspection
            .as_ref()
            .filter(|_| ending != Ending::NotLoaded)
            .map(|inspection| self.inspect(inspection));
        let logs = self.logs.finish();
        let mut findings = self.findings.finish(seed);
        findings.extend(logs.first().into_iter().flat_map(|server| check_log(server, seed)));
        Played { summary, logs, findings, guesses, coverage, inspected }
    }
}
