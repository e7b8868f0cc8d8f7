//! `cargo bench`. With `WASP_MISSION=REPO@f8a76de3`, the real scripts are timed beside `faithful`.

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use std::process::Command;
use std::time::Duration;
use wasp_replay::workloads;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const STOCK: &[u8] = include_bytes!("../replays/example.rpt");
const GROUPS: usize = 120;
const PASS: &str = r#"{"fn":"GroupsGC","args":1}"#;

/// A simulated match, in the form that the extension names.
fn simulated(hours: &str, groups: &str, extension: &str) -> Vec<u8> {
    let path = format!("{}/match.{extension}", env!("CARGO_TARGET_TMPDIR"));
    let arguments = ["simulate", "--seed", "1", "--hours", hours, "--groups", groups, "-o", &path];
    assert!(Command::new(env!("CARGO_BIN_EXE_wasp-replay")).args(arguments).output().unwrap().status.success());
    std::fs::read(path).unwrap()
}

fn logs(criterion: &mut Criterion) {
    let forms = ["rpt", "jsonl", "wrb"].map(|form| (form, simulated("6", "300", form)));
    let mut group = criterion.benchmark_group("read");
    for (name, log) in forms.iter().chain([&("stock", STOCK.repeat(1000))]) {
        group
            .throughput(Throughput::Bytes(log.len() as u64))
            .bench_function(*name, |it| it.iter(|| workloads::read(log)));
    }
    group.finish();
    let mut group = criterion.benchmark_group("replay");
    group.sampling_mode(SamplingMode::Flat);
    for (name, log) in &forms[1..] {
        group.bench_function(BenchmarkId::new(*name, log.len()), |it| {
            it.iter(|| wasp_replay::replay(&log[..]).unwrap())
        });
    }
}

/// The usual size of each, and ten times that. Three sides hold at most 432 groups.
fn scaling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scaling");
    group.sampling_mode(SamplingMode::Flat);
    for (name, log) in [
        ("stock log", STOCK.repeat(100)),
        ("stock log, 10 x the events", STOCK.repeat(1000)),
        ("match", simulated("3", "43", "wrb")),
        ("match, 10 x the hours", simulated("30", "43", "wrb")),
        ("match, 10 x the groups", simulated("3", "430", "wrb")),
    ] {
        group.bench_function(name, |it| it.iter(|| wasp_replay::replay(&log[..]).unwrap()));
    }
    for (name, groups) in [("pass", 43), ("pass, 10 x the groups", 430)] {
        let work = workloads::call(PASS, groups, None);
        group.bench_function(name, |it| it.iter(&work));
    }
}

fn calls(criterion: &mut Criterion) {
    let mission = std::env::var("WASP_MISSION").ok();
    for (family, call) in [
        ("counts", r#"{"fn":"GetTotalCampsOnSide","args":[{"ref":"t0"},{"side":"west"}]}"#),
        ("threeway", r#"{"fn":"GetRespawnThreeway","args":{"side":"resistance"}}"#),
        ("respawn", r#"{"fn":"GetRespawnCamps","args":[[10,0],{"side":"west"}]}"#),
        ("capture", r#"{"fn":"CaptureTick","args":{"ref":"t1"}}"#),
        ("collector", PASS),
    ] {
        let mut group = criterion.benchmark_group(family);
        for mission in [None].into_iter().chain(mission.as_deref().map(Some)) {
            let work = workloads::call(call, GROUPS, mission);
            group.bench_function(mission.map_or("faithful", |_| "scripts"), |it| it.iter(&work));
        }
    }
}

fn vm(criterion: &mut Criterion) {
    for (name, code) in [
        ("reset", "1"),
        ("arithmetic", r#"_sum = 0; for "_i" from 1 to 1000 do {_sum = (_sum + _i * 3) % 1009}; _sum"#),
        (
            "arrays",
            "_all = []; _all resize 100; {_all set [_forEachIndex, [_forEachIndex]]} forEach _all; {_x select 0 > 50} count _all",
        ),
        (
            "calls",
            r#"_twice = {private "_n"; _n = _this select 0; _n * 2}; for "_i" from 1 to 100 do {[_i] call _twice}"#,
        ),
    ] {
        let mut work = workloads::script(code);
        criterion.bench_function(&format!("vm/{name}"), |it| it.iter(&mut work));
    }
}

/// The throughput is in calls compared. Shrinking the first findings is part of the time.
fn hunt(criterion: &mut Criterion) {
    const RUNS: u64 = 500_000;
    let mut group = criterion.benchmark_group("hunt");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(workloads::hunt(Some("getters"), RUNS, 2)));
    for jobs in [1, 2] {
        group.bench_function(BenchmarkId::new("getters", jobs), |it| {
            it.iter(|| workloads::hunt(Some("getters"), RUNS, jobs))
        });
    }
}

fn soak(criterion: &mut Criterion) {
    let mission = std::env::var("WASP_MISSION")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/outposts/mission").into());
    let work = workloads::soak(&mission);
    let mut group = criterion.benchmark_group("soak");
    group.sampling_mode(SamplingMode::Flat).bench_function("an hour", |it| it.iter(&work));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = logs, scaling, calls, vm, hunt, soak
}
criterion_main!(benches);
