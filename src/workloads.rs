//! What the benchmarks time. Each function does its setting up, and gives the work itself.

use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::engine::{Engine, GameConfig, Setup};
use crate::hunt::{Campaign, Oracle, Shard};
use crate::log::Reader;
use crate::mission::MissionFiles;
use crate::soak;
use crate::sqf::bytecode::Program;
use crate::wasp::Scripts;
use crate::wasp::model::{Call, Faithful, Implementation};
use crate::wasp::world::{Assumptions, World, WorldSpec};

/// Counts a log's events.
pub fn read(log: &[u8]) -> usize {
    Reader::new(log).expect("it is a log").try_fold(0, |count, record| record.map(|_| count + 1)).expect("it is whole")
}

/// 40 towns of three camps, three bases, and that many groups of four. One group in ten idles at its base.
fn battlefield(groups: usize) -> World {
    let (sides, at) =
        (["west", "east", "resistance"], |town: usize, east: usize| [town % 8 * 1500 + east, town / 8 * 1500]);
    let base = |side: usize| [side * 5000, 9000];
    let unit = |number: usize| {
        let group = number / 4;
        json!({ "id": format!("u{number}"), "group": format!("g{group}"), "pos": if group.is_multiple_of(10) { base(group % 3) } else { at(group % 40, number % 97) } })
    };
    let spec = json!({
        "defaults": "lobby",
        "towns": Vec::from_iter((0..40).map(|it| json!({ "id": format!("t{it}"), "pos": at(it, 0), "sideID": it % 3 }))),
        "camps": Vec::from_iter((0..120).map(|it| json!({ "id": format!("c{it}"), "town": format!("t{}", it / 3), "pos": at(it / 3, it % 3 * 90), "sideID": it / 3 % 3 }))),
        "groups": Vec::from_iter((0..groups).map(|it| json!({ "id": format!("g{it}"), "side": sides[it % 3] }))),
        "units": Vec::from_iter((0..4 * groups).map(unit)),
        "vehicles": Vec::from_iter((0..3).map(|it| json!({ "id": sides[it], "kind": "Building", "pos": base(it) }))),
        "sides": { "west": { "hq": "west" }, "east": { "hq": "east" }, "resistance": { "hq": "resistance" } },
    });
    serde_json::from_value::<WorldSpec>(spec).expect("it is a world").build().expect("it is whole")
}

/// One call, given as JSON, answered by a mission's scripts or else by `faithful`.
pub fn call(call: &str, groups: usize, mission: Option<&str>) -> impl Fn() + use<> {
    let open = |name: &str| MissionFiles::open(name.as_ref(), None).and_then(Scripts::new).expect("the mission opens");
    let subject = mission.map_or(Box::new(Faithful::MISSION) as Box<dyn Implementation>, |name| Box::new(open(name)));
    let (world, call) = (battlefield(groups), serde_json::from_str::<Call>(call).expect("it is a call"));
    move || assert_eq!(subject.answer(&world, &call, Assumptions::default()).unknown, None)
}

/// One run of a script that has been compiled.
pub fn script(code: &str) -> impl FnMut() + use<> {
    let program = Program::new(MissionFiles::new("none"), Assumptions::default());
    let mut engine = Engine::new(Setup::bare(program), Assumptions::default());
    let code = engine.vm.compile_string("(benchmark)", code);
    move || {
        engine.reset(None);
        let ran = engine.run_now(engine.here, code.clone(), Vec::new());
        assert!(ran.is_ok() && engine.errors().next().is_none());
    }
}

/// Gives the number of calls that were compared.
pub fn hunt(target: Option<&str>, runs: u64, jobs: usize) -> u64 {
    let (target, stop) = (target.map(|name| name.parse().expect("it is a target")), AtomicBool::new(false));
    let shard = Shard { number: 1, of: 1 };
    Campaign { oracle: Oracle::default(), target, seed: 0, runs: Some(runs), time: None, jobs, shard, stop: &stop }
        .run(&mut drop)
        .compared
}

/// An hour of a simulated match, with its boot and two headless clients.
pub fn soak(mission: &str) -> impl Fn() + use<> {
    let files = MissionFiles::open_any(mission.as_ref(), None).expect("the mission opens");
    let mission = soak::Mission::new(Arc::new(files), &GameConfig::built_in(), Assumptions::default());
    let plan = soak::Plan::new(60.0, soak::Visit::usual(2, 0), Assumptions::default());
    move || assert_eq!(soak::play(&mission, &plan, 1, &AtomicBool::new(false), &|_| ()).summary.seconds, 3600.0)
}
