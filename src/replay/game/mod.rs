//! One match being replayed: what the server logged, and what a scenario's steps lead to.

mod recorder;

use super::attribution::KnownPairs;
use super::host::HostClues;
use super::passes::{Context, PassReplay};
use super::script_errors::ErrorSites;
use super::stock::{Start, Stock};
use super::verdict::{Capture, Damaged, clipped};
use super::{
    CallResult, Clock, ErrorCode, MatchVerdict, Moment, Observer, Origin, ReplayEvent, Runner, Settings, divergences,
    words,
};
use crate::log::{Event, LogLine, MatchStart, ScriptError, Telemetry};
use crate::wasp::model::{Call, Function};
use crate::wasp::world::{Edit, Owner, Setting, TownId, UnitId, Value, World, WorldSpec};

pub const WRAPPED_PASS: &str = "GCSTAT: it stands inside another logged string, where it is not read";

pub struct Game<'a> {
    settings: Settings<'a>,
    /// Holds the verdict so far.
    stock: Stock<'a>,
    runner: Option<Runner>,
    recorder: Option<recorder::Follower>,
    passes: PassReplay,
    known_pairs: KnownPairs,
    errors: ErrorSites<'a>,
    /// The first line with a `GCSTAT` inside another string.
    wrapped_pass_line: Option<u64>,
    has_begun: bool,
    /// The server's own lines are in the log, so the checks do not need the reference's.
    is_observed: bool,
    /// It has a line that the mission logs only after its banner.
    is_past_banner: bool,
}

impl<'a> Game<'a> {
    /// `host` and `process_started` are what the header before it said.
    pub fn new(
        settings: Settings<'a>,
        number: u64,
        line: u64,
        host: HostClues,
        process_started: Option<String>,
    ) -> Game<'a> {
        let verdict = MatchVerdict {
            number,
            machine: settings.host,
            process_started,
            first_line: line,
            last_line: line,
            assumptions: settings.assumptions,
            ..MatchVerdict::default()
        };
        Game {
            settings,
            stock: Stock::new(verdict, settings.map, host),
            runner: None,
            recorder: None,
            passes: PassReplay::default(),
            known_pairs: KnownPairs::default(),
            errors: ErrorSites::new(settings.known),
            wrapped_pass_line: None,
            has_begun: false,
            is_observed: false,
            is_past_banner: false,
        }
    }

    /// Notes before a match's first event belong to it.
    pub fn has_begun(&self) -> bool {
        self.has_begun || self.is_observed || self.has_world()
    }

    pub fn has_world(&self) -> bool {
        self.runner.is_some()
    }

    /// A bare `MISSINIT` starts a match only in a log without banners: otherwise it is part of one.
    pub fn is_ended_by(&self, telemetry: &Telemetry<'_>) -> bool {
        match telemetry {
            Telemetry::Island(_) => self.is_past_banner || self.has_world(),
            Telemetry::MissionInit { .. } => self.is_past_banner && self.stock.is_past_start_up(),
            _ => false,
        }
    }

    /// Takes a line that cannot be read, and gives the list that it belongs in.
    pub fn damage_on(&mut self, line: u64, logged: &LogLine) -> &mut Damaged {
        self.note_sequence(line, logged);
        self.passes.note_damage();
        &mut self.stock.verdict.damaged
    }

    pub fn begin(&mut self, start: &MatchStart) {
        let verdict = &mut self.stock.verdict;
        self.has_begun = true;
        verdict.origin = if start.simulated { Origin::Simulated } else { Origin::Written };
        verdict.title = Some(clipped(&start.title).to_owned()).filter(|title| !title.is_empty());
        verdict.assumptions = start.assume.iter().chain(self.settings.assumptions.iter()).collect();
    }

    pub fn note_error(&mut self, line: u64, code: ErrorCode, error: &ScriptError) {
        if self.recorder.as_ref().is_some_and(|recorder| recorder.has_provoked(error)) {
            return;
        }
        let verdict = &mut self.stock.verdict;
        verdict.last_line = line;
        self.errors.note(code, error, line, Some(verdict.duration_s).filter(|&time| time > Clock(0)));
    }

    /// That can be a player's doing. But if no pass can be read, it is the collector's own line behind a prefix.
    pub fn note_wrapped_pass(&mut self, line: u64) {
        self.wrapped_pass_line.get_or_insert(line);
    }

    pub fn note_stop(&mut self, line: u64, message: String) {
        self.stock.note_stop(line, message);
    }

    #[inline]
    pub fn note_sequence(&mut self, line: u64, logged: &LogLine) {
        if let Some(number) = logged.sequence() {
            self.stock.note_sequence(line, number);
        }
    }

    pub fn observe(&mut self, line: u64, telemetry: &Telemetry<'_>, observer: &mut dyn Observer) {
        self.is_observed = true;
        self.is_past_banner |= !matches!(telemetry, Telemetry::TownInit);
        self.stock.take(line, telemetry);
        if let Some(recorder) = &mut self.recorder {
            recorder.observe(telemetry);
        }
        observer.on_event(self.stock.verdict.duration_s, ReplayEvent::Logged(telemetry));
        if self.replays_passes() {
            let has_start = self.stock.start != Start::Unseen;
            let context = Context { settings: &self.settings, verdict: &mut self.stock.verdict, observer };
            self.passes.take(line, telemetry, has_start, context);
        }
    }

    /// A recording or a scenario has the true world, so none needs to be made from the counters.
    fn replays_passes(&self) -> bool {
        self.settings.replays_passes && self.recorder.is_none() && !self.has_world()
    }

    /// Asks the calls whose whole input a stock line implies: the counts of a town just taken, and
    /// the warnings for a count of groups.
    pub fn ask_what_follows(&mut self, line: u64, telemetry: &Telemetry<'_>, observer: &mut dyn Observer) {
        if self.has_world() || self.recorder.is_some() {
            return;
        }
        let Some((mut world, calls)) = self.stock.implied_calls(telemetry) else { return };
        world.time = self.stock.verdict.duration_s.0 as f32;
        for call in calls {
            let outcome = self.settings.reference.answer(&world, &call, self.stock.verdict.assumptions);
            self.compare(line, &CallResult { before: world.clone(), call, outcome }, observer);
        }
    }

    pub fn play(&mut self, line: u64, event: &Event, observer: &mut dyn Observer) -> Result<(), String> {
        self.stock.verdict.last_line = line;
        if let Event::Note(note) = event {
            observer.on_event(self.stock.verdict.duration_s, ReplayEvent::Note(note));
            return Ok(());
        }
        let mut runner = match (self.runner.take(), event) {
            (Some(runner), _) => runner,
            (None, Event::World(spec)) => self.start_runner(spec, observer)?,
            (None, _) => self.start_runner(&WorldSpec::default(), observer)?,
        };
        if duration_s(event) > 0.0 {
            observer.on_event(runner.world.time.into(), ReplayEvent::State(&runner.world));
        }
        self.look_if_due(&runner, event);
        if let Event::Edit(edit) = event {
            self.note_edit(line, &runner.world, edit);
            observer.on_event(runner.world.time.into(), ReplayEvent::Edit(edit));
        }
        if let Some(result) = runner.play(event, self.settings.reference)? {
            self.compare(line, &result, observer);
            self.note_result(line, &result, observer);
        }
        self.stock.verdict.duration_s = runner.world.time.into();
        self.runner = Some(runner);
        Ok(())
    }

    /// A world that names no town gets those of the map.
    fn start_runner(&mut self, spec: &WorldSpec, observer: &mut dyn Observer) -> Result<Runner, String> {
        let mut spec = spec.clone();
        if let Some(map) = self.settings.map.filter(|_| spec.towns.is_empty()) {
            map.add_to(&mut spec);
        }
        let verdict = &mut self.stock.verdict;
        if verdict.origin == Origin::Recorded && !self.is_observed {
            verdict.origin = Origin::Written;
        }
        let runner = Runner::new(&spec, verdict.assumptions)?;
        observer.on_event(runner.world.time.into(), ReplayEvent::World(&runner.world));
        Ok(runner)
    }

    fn compare(&mut self, line: u64, result: &CallResult, observer: &mut dyn Observer) {
        let variant = self.settings.variant.answer(&result.before, &result.call, self.stock.verdict.assumptions);
        let verdict = &mut self.stock.verdict;
        let differences = divergences::compare(verdict, &self.settings, line, result, &variant, &mut self.known_pairs);
        let time = Clock::from(result.outcome.world.time);
        // A server logs its own errors.
        if self.settings.judged_fixes.is_some() && !self.is_observed {
            for raised in &result.outcome.error_places {
                self.errors.note_raised(raised, line, time);
            }
        }
        observer.on_event(time, ReplayEvent::Call { result, variant: &variant, differences: &differences });
    }

    fn note_edit(&mut self, line: u64, before: &World, edit: &Edit) {
        let Edit::Set(patch) = edit else { return };
        let verdict = &mut self.stock.verdict;
        let was_alive = before.unit(UnitId(patch.id)).is_some_and(|unit| unit.alive);
        verdict.kills += u64::from(was_alive && patch.alive == Some(false) && !self.is_observed);
        if let Some(owner) = patch.owner {
            let camp = before.object(patch.id).and_then(|object| object.as_camp());
            verdict.camp_captures += u64::from(camp.is_some_and(|camp| camp.owner != owner) && !self.is_observed);
            self.note_owner(line, before, TownId(patch.id), owner);
        }
    }

    fn note_owner(&mut self, line: u64, before: &World, town: TownId, owner: Option<Owner>) {
        let town = before.town(town).filter(|town| town.owner != owner && !self.is_observed);
        if let Some((town, to)) = town.zip(owner) {
            let time_s = Some(before.time.into());
            self.stock.verdict.note_capture(Capture { line, time_s, town: town.name().into(), from: town.owner, to });
        }
    }

    fn note_result(
        &mut self,
        line: u64,
        CallResult { before, call, outcome }: &CallResult,
        observer: &mut dyn Observer,
    ) {
        if let Call { function: Function::CaptureTick, args: Value::Ref(town), .. } = *call {
            self.note_owner(line, before, TownId(town), outcome.world.town(TownId(town)).and_then(|town| town.owner));
        }
        for logged in outcome.log.iter().filter(|_| !self.is_observed) {
            if let Ok(Some(telemetry)) = (LogLine { text: logged.to_string(), cut: None }).telemetry() {
                self.stock.take_predicted(line, logged.time.into(), &telemetry);
                observer.on_event(logged.time.into(), ReplayEvent::Logged(&telemetry));
            }
        }
    }

    /// Takes the moment that the user asked for, if this step would pass it.
    fn look_if_due(&mut self, runner: &Runner, event: &Event) {
        let Some(inquiry) = self.settings.inquiry.filter(|_| self.stock.verdict.moment.is_none()) else { return };
        let step_s = duration_s(event);
        let Some(to_go_s) = inquiry.at.map(|at| at.0 as f32 - runner.world.time).filter(|&to_go_s| to_go_s < step_s)
        else {
            return;
        };
        let mut aside = runner.clone();
        if aside.play(&Event::Wait(to_go_s.max(0.0)), self.settings.reference).is_ok() {
            self.stock.verdict.moment =
                Some(Moment::of_world(&aside.world, self.settings.reference, aside.engine, inquiry));
        }
    }

    /// Leaves out what only the end of the log can settle.
    pub fn verdict_so_far(&self) -> MatchVerdict {
        let mut stock = self.stock.clone();
        let context =
            Context { settings: &self.settings, verdict: &mut stock.verdict, observer: &mut |_: MatchVerdict| {} };
        self.passes.clone().finish(context);
        stock.check_so_far();
        stock.verdict.recording = self.recorder.as_ref().map(|follower| follower.recording().clone());
        complete(stock.into_verdict(), self.errors.clone(), &self.settings)
    }

    pub fn finish(mut self, observer: &mut dyn Observer) -> MatchVerdict {
        self.passes.finish(Context { settings: &self.settings, verdict: &mut self.stock.verdict, observer });
        if let Some(line) = self.wrapped_pass_line.filter(|_| self.stock.verdict.collector.passes == 0) {
            self.stock.verdict.damaged.note(line, WRAPPED_PASS.into());
        }
        let doubts = self.finish_recording();
        let Game { settings, mut stock, runner, errors, is_observed, .. } = self;
        match &runner {
            Some(runner) => observer.on_event(runner.world.time.into(), ReplayEvent::State(&runner.world)),
            None if observer.draws_map() => stock.tell_towns(observer),
            None => {}
        }
        if is_observed {
            stock.check_ending();
        }
        let mut unknown: Vec<String> = match &runner {
            Some(runner) => unread_settings(&runner.world).into_iter().collect(),
            None if is_observed || stock.start != Start::Unseen => stock.unknowns(stock.verdict.recording.is_some()),
            None => Vec::new(),
        };
        unknown.extend(doubts);
        if let Some(inquiry) = settings.inquiry.filter(|_| stock.verdict.moment.is_none()) {
            stock.verdict.moment = Some(match &runner {
                Some(runner) => Moment::of_world(&runner.world, settings.reference, runner.engine, inquiry),
                None => stock.moment(inquiry),
            });
        }
        complete(MatchVerdict { predicted: !is_observed, unknown, ..stock.into_verdict() }, errors, &settings)
    }
}

fn complete(mut verdict: MatchVerdict, errors: ErrorSites<'_>, settings: &Settings<'_>) -> MatchVerdict {
    verdict.divergences.sort_by_key(|divergence| !divergence.cause.0.is_empty());
    verdict.already_known = settings.known.map(|known| errors.known_count + known.leave_out(&mut verdict));
    verdict.script_error_count = errors.count;
    verdict.script_errors = errors.ranked(settings.source, verdict.machine);
    verdict
}

/// The match time that a step takes.
fn duration_s(event: &Event) -> f32 {
    match event {
        Event::Wait(seconds) => *seconds,
        Event::Ask(Call { function: Function::GroupsGC, args: Value::Number(passes), .. }) => {
            passes * crate::wasp::model::PASS_INTERVAL_S
        }
        _ => 0.0,
    }
}

/// A misspelt setting would otherwise leave its default in force in silence.
fn unread_settings(world: &World) -> Option<String> {
    let names = world
        .vars
        .iter()
        .map(|(name, _)| name)
        .filter(|name| name.starts_with("wfbe_c_") && Setting::named(name).is_none());
    let names = words::joined(names.map(|name| name.to_uppercase()), ", ");
    (!names.is_empty()).then(|| format!("What these settings do, since the models do not read them: {names}."))
}
