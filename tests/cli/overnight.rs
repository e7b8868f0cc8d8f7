//! `night` and its `merge`, in clones of the example mission.

use std::process::Command;

use crate::run::{Run, Scratch, files_in, program, read, wasp};

const EXAMPLE: &str = "examples/outposts/mission";
const MISSION: &str = "Missions/[55] outposts.chernarus";
const SHORT: [&str; 8] = ["--seeds", "2", "--minutes", "2", "--runs", "64", "--players", "1"];

/// A file of the mission, text in it, and what takes its place.
type Edit = [&'static str; 3];

const MISSPELT_CONSTANT: Edit = ["server/score.sqf", "OP_KillsToWin", "OP_KillsToWim"];

struct Repository(Scratch);

fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Repository {
    fn new() -> Repository {
        let scratch = Scratch::new();
        for path in files_in(EXAMPLE) {
            scratch.write(&path.replacen(EXAMPLE, MISSION, 1), read(&path));
        }
        scratch.write(".gitignore", "night\n");
        scratch.commit();
        Repository(scratch)
    }

    fn cloned(&self) -> Repository {
        let clone = Repository(Scratch::new());
        clone.git(&["clone", "--quiet", &self.0.path(""), "."]);
        clone
    }

    fn git(&self, arguments: &[&str]) {
        let done = run(Command::new("git").args(arguments).current_dir(self.0.path("")));
        assert_eq!(done.code, 0, "{done:?}");
    }

    fn edit(&self, [file, old, new]: Edit) {
        let file = format!("{MISSION}/{file}");
        let text = read(&self.0.path(&file));
        assert!(text.contains(old), "{file} lacks {old}");
        self.0.write(&file, text.replacen(old, new, 1));
    }

    fn wasp(&self, arguments: &[&str]) -> Run {
        run(program(arguments).current_dir(self.0.path("")))
    }

    fn night(&self, flags: &[&str]) -> Run {
        self.wasp(&[&["night", "."], &SHORT[..], flags].concat())
    }
}

#[test]
fn each_planted_fault_is_red_whether_it_is_committed_or_not() {
    let origin = Repository::new();
    let faults = [
        (MISSPELT_CONSTANT, "server/score.sqf:4"),
        (
            ["server/score.sqf", "sleep 60;", "sleep 60; if (time > 0) then {_n = 1}; diag_log _n;"],
            "server/score.sqf:2",
        ),
        (["server/start.sqf", "publicVariable \"OP_IsReady\";", ""], "headless/start.sqf:1"),
        (["server/score.sqf", "while", "waitUntil {!isNil \"OP_Never\"}; while"], "server/score.sqf:1"),
        (["common/sweep.sqf", "deleteGroup _x", ""], "common/send_wave.sqf:3"),
    ];
    for (number, (edit, place)) in faults.into_iter().enumerate() {
        let clone = origin.cloned();
        clone.edit(edit);
        if number % 2 == 0 {
            clone.0.commit();
        }
        let minutes = if edit[0] == "common/sweep.sqf" { "20" } else { "2" };
        let night = clone.wasp(&["night", ".", "--seeds", "1", "--minutes", minutes, "--runs", "64"]);
        night.says(1, place);
        night.says(1, "4 planted faults found");
    }
}

#[test]
fn what_a_pull_brings_in_stays_red_until_it_is_accepted() {
    let origin = Repository::new();
    origin.edit(["server/waves.sqf", "OP_Wave = 0;", "OP_Wave = 0; [] spawn {diag_log OP_OldFault};"]);
    origin.0.commit();
    let clone = origin.cloned();
    let first = clone.night(&[]);
    first.says(0, "It has the same code.");
    first.says(0, "The night is green");

    origin.edit(MISSPELT_CONSTANT);
    origin.0.commit();
    clone.git(&["pull", "--quiet"]);
    for _ in 0..2 {
        let night = clone.night(&[]);
        night.says(1, "OP_KillsToWim");
        assert!(!night.out.contains("OP_OldFault"), "{night:?}");
    }
    assert!(read(&clone.0.path("night/night.md")).starts_with("## The night is red"));
    clone.wasp(&["merge", "night", "--out", "night", "--accept"]).says(0, "The night is green");
    clone.night(&[]).says(0, "The night is green");
    clone.night(&["--no-base"]).says(1, "OP_OldFault");
}

#[test]
fn without_a_remote_the_last_commit_or_edit_is_new() {
    let repository = Repository::new();
    repository.git(&["tag", "v1"]);
    repository.edit(MISSPELT_CONSTANT);
    repository.night(&["--out", "night/edited", "--shard", "2/2"]).says(1, "the last commit.");
    repository.0.commit();
    repository.night(&["--out", "night/committed", "--shard", "2/2"]).says(1, "the commit before this one.");
    // What differs from an older release is shown, and is not new.
    let night = repository.night(&["--base", ".@HEAD", "--format", "json"]);
    assert_eq!((night.code, &night.json()["jobs"]["release"]["differs"]), (0, &2.into()), "{night:?}");
}

#[test]
fn a_job_that_misses_the_canary_makes_the_night_red() {
    let repository = Repository::new();
    repository.edit(["server/start.sqf", "OP_Losses = [0, 0];", "OP_Losses = [0, 0]; endMission \"END1\";"]);
    repository.night(&["--base", "."]).says(1, "the planted fault was missed by soak");
}

#[test]
fn merge_shows_a_finding_once_and_misses_no_shard() {
    let clone = Repository::new().cloned();
    clone.night(&["--shard", "2/2", "--out", "night/sound"]).says(0, "1 simulated match");
    clone.wasp(&["merge", "night/sound", "--out", "night"]).says(1, "shard 1/2 of soak is missing");
    clone.wasp(&["merge", "night/sound", "night/sound", "--out", "night"]).is_refusal("given twice");

    clone.edit(MISSPELT_CONSTANT);
    for (shard, out) in [("1/2", "night/a"), ("2/2", "night/b")] {
        let soak = ["soak", ".", "--seeds", "2", "--minutes", "2", "--shard", shard, "--out", out];
        assert_eq!(clone.wasp(&soak).code, 1);
    }
    clone.wasp(&["hunt", "--runs", "10", "--out", "night/c"]);
    let merged = clone.wasp(&["merge", "night/a", "night/b", "night/c", "--out", "night", "--format", "json"]).json();
    assert_eq!(merged["jobs"]["soak"]["tried"], 2, "{merged}");
    assert_eq!(merged["jobs"]["soak"]["new"], 1, "{merged}");
    assert_eq!(merged["problems"], serde_json::json!([]), "{merged}");
    assert_eq!(merged["summary"]["night"], "red");
}

#[test]
fn bad_input_is_refused_and_never_green() {
    let repository = Repository::new();
    repository.night(&["--base", ".@nowhere"]).is_refusal("nowhere");
    repository.night(&["--map", "takistan"]).is_refusal("no mission for");
    let night = repository.night(&["--base", ".", "--shard", "2/2", "--set", "OP_Unheard=1"]);
    night.says(2, "soak failed: --set");
    repository.wasp(&["merge", "night", "--out", "night"]).says(1, "soak failed");
    repository.0.write("night/night.json", "{\"version\": 2}");
    repository.night(&[]).is_refusal("format version 2 is newer");
}

#[test]
fn a_stored_night_opens_whole() {
    let scratch = Scratch::new();
    let frozen = "tests/frozen/night-v1";
    wasp(&["merge", frozen, "--out", &scratch.path("out")]).says(1, "server/score.sqf:4");
    assert_eq!(read(&scratch.path("out/night.json")), read(&format!("{frozen}/night.json")));

    let stopped = read(&format!("{frozen}/night.json")).replacen("\"finished\"", "\"unfinished\"", 1);
    scratch.write("stopped/night.json", stopped);
    wasp(&["merge", &scratch.path("stopped"), "--out", &scratch.path("out")]).says(1, "check did not finish");
}

#[cfg(target_os = "linux")]
#[test]
fn the_steps_of_the_workflow_give_one_summary() {
    let checkout = Repository::new();
    checkout.git(&["tag", "last-green"]);
    checkout.edit(MISSPELT_CONSTANT);
    checkout.0.commit();
    let outputs = checkout.0.write("night/outputs", "");
    let step = |name: &str, shard: &str| {
        let mut command = Command::new("bash");
        command.arg(format!("{}/.ci/mission-night", crate::run::ROOT)).arg(name).current_dir(checkout.0.path(""));
        command.env("WASP_REPLAY", env!("CARGO_BIN_EXE_wasp-replay"));
        command.envs([("GITHUB_OUTPUT", &outputs), ("GITHUB_STEP_SUMMARY", &outputs)]);
        command.envs([("GITHUB_RUN_NUMBER", "3"), ("BASE", "last-green"), ("SHARD", shard), ("SHARDS", "2")]);
        run(command.envs([("SEEDS", "2"), ("ARGUMENTS", "--minutes 2 --runs 64")])).code
    };
    assert_eq!([step("plan", ""), step("shard", "1"), step("shard", "2"), step("summary", "")], [0, 0, 0, 1]);
    let written = read(&outputs);
    assert!(written.starts_with("base=last-green\nshards=[1,2]\n## The night is red"), "{written}");
    assert!(written.contains("2 simulated matches played") && !written.contains("Problem"), "{written}");
    assert!(std::path::Path::new(&checkout.0.path("night/shard-2/soak/seed-6")).is_dir());
}
