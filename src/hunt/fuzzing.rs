//! What the cargo-fuzz targets call. Each function panics on anything that would fail a hunt.

use enumset::EnumSet;
use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use super::oracle::Check;
use super::stats::Stats;
use super::{Kind, Oracle};
use crate::engine::{Chance, Dice, Engine, GameConfig, Setup};
use crate::log::{self, Event, Reader, Record};
use crate::mission::{MissionCode, MissionFiles};
use crate::replay::{Clock, Inquiry, MatchVerdict, Observer, ReplayEvent, Session, Settings};
use crate::search::check_forms;
use crate::search::themed::generate;
use crate::soak;
use crate::sqf::bytecode::{self, Compiled, Program};
use crate::sqf::config::{Config, ConfigBuilder};
use crate::sqf::syntax::{self, Script, Source};
use crate::sqf::{Assumption, Coverage, Trace};
use crate::wasp::model::{Function, Quirks};
use crate::wasp::scripts::Mirror;
use crate::wasp::world::Machine;
use crate::wasp::world::{Assumptions, Side, WorldSpec};
use crate::wasp::{Map, Scripts};

pub use crate::search::themed::Target;

thread_local! {
    static SO_FAR: RefCell<(Stats, Quirks)> = RefCell::new((Stats::new(), Quirks::empty()));
}

/// Prints the first find of each quirk, which shows how far a run reaches.
pub fn scenario(target: Target, bytes: &[u8]) {
    let scenario = generate(Some(target), bytes).0;
    // The log forms cost more than all else together. The choice rests on the input, so a crash repeats.
    let checks = EnumSet::all()
        - Check::Hiding
        - if bytes.len() % 64 == 63 { EnumSet::empty() } else { Check::Determinism.into() };
    SO_FAR.with_borrow_mut(|(stats, known)| {
        for detection in Oracle::default().examine(&scenario, checks, *known, stats) {
            assert!(!detection.kind.class().fails_the_run(), "{}: {:#?}", detection.kind, detection.detail);
            if let Kind::Explained(cause) = detection.kind
                && cause.0.len() == 1
                && !cause.0.is_subset(*known)
            {
                *known |= cause.0;
                eprintln!("first find: {cause} at input {}", stats.inputs);
            }
        }
    });
}

/// Holds the mission that `WASP_MISSION` names to `faithful`. Without one, the tests' own small mission
/// stands in, which need only not crash.
pub fn mission(bytes: &[u8]) {
    static MISSION: LazyLock<(Scripts, bool)> = LazyLock::new(|| {
        let named = std::env::var_os("WASP_MISSION");
        let path = named.clone().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mission").into());
        let scripts = MissionFiles::open_any(path.as_ref(), None).and_then(Scripts::new);
        (scripts.unwrap_or_else(|error| panic!("WASP_MISSION: {error}")), named.is_some())
    });
    let (oracle, is_held) = (Oracle { mission: Some(&MISSION.0), ..Oracle::default() }, MISSION.1);
    for detection in
        oracle.examine(&generate(None, bytes).0, Check::Equality.into(), Quirks::empty(), &mut Stats::new())
    {
        let is_excused = !is_held && matches!(detection.kind, Kind::Unlike(_));
        assert!(is_excused || !detection.kind.class().fails_the_run(), "{}: {:#?}", detection.kind, detection.detail);
    }
}

/// A zero byte parts the files, which are named `0`, `1` and so on and can include each other.
fn numbered_files(bytes: &[u8]) -> Arc<MissionFiles> {
    let mut files = MissionFiles::new("fuzz");
    for (number, text) in bytes.split(|&byte| byte == 0).take(10).enumerate() {
        files.insert(&number.to_string(), text.to_vec()).expect("an input is small");
    }
    Arc::new(files)
}

/// Every place in the output leads back to a line.
pub fn preprocessor(bytes: &[u8]) {
    let files = numbered_files(bytes);
    let text = crate::encoding::decode_text(&files.get("0").expect("a split has a first part").bytes);
    match syntax::preprocess(&files, "0", &text) {
        Ok(source) => assert!(source.text.is_empty() || source.place(source.text.len() as u32).line > 0),
        Err(error) => assert!(!error.message.is_empty()),
    }
}

/// What parses still does inside a block.
pub fn parser(bytes: &[u8]) {
    let (text, engine) = (String::from_utf8_lossy(bytes), Assumptions::default());
    let source = Source::plain("0", &text);
    let (statements, error) = syntax::parse(&source, engine);
    syntax::lint(&[Script { source: &source, statements: &statements }], |_| false);
    let (wrapped, refusal) = syntax::parse(&Source::plain("0", &format!("{{{text}}}")), engine);
    if error.is_none() && refusal.is_none() {
        assert_eq!(wrapped[0].value.statements().len(), statements.len());
    }
}

/// A script does the same again on a machine that it has already run on.
pub fn vm(bytes: &[u8]) {
    const WORLD: &str = r#"{"towns":[{"id":"t"}],"camps":[{"id":"c","town":"t"}],"groups":[{"id":"g","side":"west"}],
        "vehicles":[{"id":"v"}],"units":[{"id":"u","group":"g","in":"v"}],"sides":{"west":{"hq":"v"}}}"#;
    let world = serde_json::from_str::<WorldSpec>(WORLD).expect("it is valid").build().expect("it is whole");
    let program = Program::new(numbered_files(bytes), Assumptions::default());
    let Some(Ok(file)) = program.file("0") else { return };
    let mut mirror = Mirror::new(Setup::bare(program), Assumptions::default());
    mirror.engine.vm.limit_fuel(50_000);
    let mut run = || {
        mirror.enter(&world, Machine::Server, None);
        mirror.engine.chance = Chance::Dice(Dice::new(0, Vec::new()));
        let value = mirror.run_script(file.compiled(), bytes.len().is_multiple_of(2)).map_err(|fault| fault.kind);
        mirror.engine.vm.refuel_in_full();
        let effects = mirror.read_back().and_then(|_| mirror.side_effects(None, &|_| None)).map_err(|fault| fault.kind);
        let log: Vec<String> = mirror.engine.lines().map(|(_, line)| line.to_owned()).collect();
        (value, effects, world.changes(mirror.world()), log)
    };
    assert_eq!(run(), run());
    fused(&String::from_utf8_lossy(bytes), bytes.len());
}

/// A script does the same as fused instructions as it does one operation at a time, which is how a traced run goes.
///
/// `reading` picks a reading of a disputed rule to take, or none. Says whether the script parses.
pub fn fused(script: &str, reading: usize) -> bool {
    let readings = <Assumption as strum::VariantArray>::VARIANTS;
    let assumptions: Assumptions = readings.get(reading % (readings.len() + 1)).copied().into_iter().collect();
    let compiled = Arc::new(bytecode::compile(Arc::new(Source::plain("0.sqf", script)), assumptions.of_syntax()));
    for time_slice in [None, Some(5), Some(1_000)] {
        let traced = account_of_run(&compiled, assumptions, time_slice, Some(Trace::default()));
        assert_eq!(account_of_run(&compiled, assumptions, time_slice, None), traced, "{script}");
    }
    compiled.error.is_none()
}

/// Where the script stood after each turn, and all that came of it. Without a time slice it is unscheduled.
fn account_of_run(
    script: &Arc<Compiled>,
    assumptions: Assumptions,
    time_slice: Option<usize>,
    trace: Option<Trace>,
) -> Vec<String> {
    const LAST_FRAME: u64 = 500;
    let mut engine = Engine::new(Setup::bare(Program::new(MissionFiles::new("none"), assumptions)), assumptions);
    engine.vm.trace = trace;
    engine.vm.limit_fuel(20_000);
    engine.vm.set_time_slice(time_slice);
    engine.vm.refuel();
    let code = engine.vm.link(script);
    let Ok(id) = engine.start_on(engine.here, code, Vec::new(), time_slice.is_some()) else { return Vec::new() };
    engine.keep(id);
    let mut account = Vec::new();
    loop {
        let turn = engine.run_next(LAST_FRAME);
        let call_stack = engine.task(id).map(|task| task.script.call_stack());
        account.push(format!("{turn:?} after {} operations at {call_stack:?}", engine.vm.operations));
        if !matches!(turn, Ok(true)) {
            break;
        }
    }
    let mut coverage = Coverage::default();
    engine.vm.add_coverage_to(&mut coverage);
    account.push(format!("{coverage:?}"));
    account.extend(engine.errors().map(|fault| format!("{fault:?}")));
    account.extend(engine.lines().map(|line| format!("{line:?}")));
    let result = engine.script_mut(id).and_then(|script| script.result()).unwrap_or_default();
    engine.vm.refuel_in_full();
    account.push(format!("{:?}", engine.text(&result)));
    account
}

struct Nobody;

impl Observer for Nobody {
    fn on_event(&mut self, _: Clock, _: ReplayEvent<'_>) {}

    fn verdict(&mut self, _: MatchVerdict) {}
}

/// A log in any form: whatever is read from it survives every form, and replays without a panic.
pub fn log(bytes: &[u8]) {
    let records: Vec<Record> = Reader::new(bytes).into_iter().flatten().map_while(Result::ok).collect();
    if records.is_empty() {
        return;
    }
    assert_eq!(check_forms(&records), Ok(()));
    // A day of passes is legal and slow, and shows nothing that an hour does not.
    let is_brief = |record: &Record| match &record.event {
        Event::Wait(seconds) => *seconds <= 3600.0,
        Event::Ask(call) => call.function != Function::GroupsGC || call.args.as_number() <= Some(60.0),
        _ => true,
    };
    let inquiry = Inquiry { at: Some(Clock(90)), town: None, side: Some(Side::West) };
    let settings = Settings { inquiry: Some(&inquiry), ..Settings::default() };
    Session::play(records.into_iter().filter(is_brief).map(Ok), settings, 0, &mut Nobody).ok();
}

/// The bytes as a binary file, and as the content of a block, since no mutation keeps a checksum right.
pub fn binary_log(bytes: &[u8]) {
    log(bytes);
    log(&log::binary_file_of_block(bytes).expect("writing to memory cannot fail"));
}

/// The bytes as a PBO, and again without a checksum at their end, since no mutation keeps one right.
pub fn pbo(bytes: &[u8]) {
    for bytes in [bytes, &bytes[..bytes.len().saturating_sub(1)]] {
        if let Ok(files) = MissionFiles::unpack("fuzz.pbo", bytes) {
            assert!(files.all_paths().all(|path| files.exists(path)));
            MissionCode::read(&files, Assumptions::default()).lint();
        }
    }
}

/// The text under each name that has a reader of its own. A config that is read stays whole when merged into nothing.
pub fn config(bytes: &[u8]) {
    let mut files = MissionFiles::new("fuzz");
    for path in ["description.ext", "mission.sqm", "a.fsm", "stringtable.xml"] {
        files.insert(path, bytes.to_vec()).expect("an input is small");
    }
    let Some(description) = MissionCode::read(&files, Assumptions::default()).description else { return };
    let config = &description.config;
    let mut builder = ConfigBuilder::default();
    if builder.merge(config).is_ok() {
        let merged = builder.finish();
        for id in config.descendants(Config::ROOT).filter(|&id| config.value(id).is_some()) {
            assert_eq!(merged.find(&config.path(id)).and_then(|found| merged.value(found)), config.value(id));
        }
    }
}

/// Any map that is read makes a world.
pub fn mission_sqm(bytes: &[u8]) {
    let mut files = MissionFiles::new("fuzz");
    if let Ok(map) = files.insert("mission.sqm", bytes.to_vec()).and_then(|()| Map::of(&files)) {
        let mut spec = WorldSpec::default();
        map.add_to(&mut spec);
        assert!(matches!(spec.build(), Ok(_) | Err(crate::wasp::world::WorldError::TooManyEntities)));
    }
}

/// The tests' sound mission stays clean, and plays the same twice, wherever its scripts are interrupted.
pub fn schedule(bytes: &[u8]) {
    static MISSION: LazyLock<soak::Mission> = LazyLock::new(|| {
        let files =
            MissionFiles::open_any(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/outposts/mission").as_ref(), None);
        soak::Mission::new(Arc::new(files.expect("it opens")), &GameConfig::built_in(), Assumptions::default())
    });
    let [seed, clients, slice, interval, ..] = bytes else { return };
    let time_slice = Some(u32::from(*slice) + 10);
    let interrupt_interval = Some(u32::from(*interval) + 1);
    let hardships = crate::engine::Hardships { time_slice, interrupt_interval, ..Default::default() };
    let visits = soak::Visit::usual(1 + clients % 2, 0);
    let plan = soak::Plan { hardships, ..soak::Plan::new(3.0, visits, Assumptions::default()) };
    let play = || {
        let played = soak::play(&MISSION, &plan, u64::from(*seed), &AtomicBool::new(false), &|_| ());
        assert!(played.findings.is_empty(), "{:#?}", played.findings);
        played.logs.into_iter().map(|log| log.text).collect::<Vec<_>>()
    };
    assert_eq!(play(), play());
}
