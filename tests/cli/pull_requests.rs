//! What a pull request gets: annotations, SARIF, and the work of the action's scripts.

use serde_json::{Value, json};

use crate::missions::toy_copy;
use crate::run::{Scratch, wasp};

const MISSION: &str = "Missions/[55] toy.chernarus";
const INIT: &str = "Missions/[55] toy.chernarus/init.sqf";

fn check(repository: &Scratch, format: &str) -> String {
    let mut command = crate::run::program(&["check", ".", "--no-boot", "--format", format]);
    String::from_utf8(command.current_dir(repository.path("")).output().unwrap().stdout).unwrap()
}

#[test]
fn annotations_show_the_worst_ten_and_count_the_rest() {
    let repository = Scratch::new();
    let faults: String = (0..13).map(|number| format!("hint str _unset{number};\n")).collect();
    toy_copy(&repository, MISSION, ["TOY_C_SCREEN", &format!("{faults}TOY_C_SCREEN")]);
    let printed = check(&repository, "github");
    let findings = serde_json::from_str::<Value>(&check(&repository, "json")).unwrap()["findings"].clone();
    let lines: Vec<&str> = printed.lines().collect();
    assert_eq!(lines.len(), 11, "{printed}");
    assert!(lines[..10].iter().all(|line| line.starts_with(&format!("::error file={INIT},line="))), "{printed}");
    let left = findings.as_array().unwrap().len() - 10;
    assert!(lines[10].starts_with(&format!("::notice title={left} more findings::")), "{printed}");
}

#[test]
fn sarif_has_paths_from_the_repositorys_root_and_a_rule_for_each_result() {
    let repository = Scratch::new();
    toy_copy(&repository, MISSION, ["surfaceType [4, 6]", "_tenth"]);
    let log: Value = serde_json::from_str(&check(&repository, "sarif")).unwrap();
    let run = &log["runs"][0];
    let results = run["results"].as_array().unwrap();
    let result = results.iter().find(|result| result["message"]["text"].as_str().unwrap().contains("_tenth")).unwrap();
    let place = json!({
        "artifactLocation": { "uri": "Missions/%5B55%5D%20toy.chernarus/init.sqf" },
        "region": { "startLine": 3 },
    });
    assert_eq!(json!([log["version"], result["level"]]), json!(["2.1.0", "error"]));
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(results.iter().all(|result| rules.iter().any(|rule| rule["id"] == result["ruleId"])));

    let file = repository.path(&format!("{MISSION}/check.sarif"));
    for _ in 0..2 {
        assert_eq!(wasp(&["check", &repository.path(""), "--no-boot", "--sarif", &file]).code, 1);
    }
}

#[cfg(target_os = "linux")]
mod scripts {
    use std::process::Command;

    use super::*;
    use crate::run::{ROOT, Run, read};

    fn run(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    fn git(folder: &str, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
        let done = run(Command::new("git").args(identity).args(arguments).current_dir(folder));
        assert_eq!(done.code, 0, "{done:?}");
        done.out.trim().into()
    }

    /// Runs a script with none of the variables of the runner that may be running these tests.
    fn script(arguments: &[&str], folder: &str, variables: &[(&str, &str)]) -> Run {
        let outputs = Scratch::new();
        let mut command = Command::new("bash");
        command.arg(format!("{ROOT}/.ci/{}", arguments[0])).args(&arguments[1..]).current_dir(folder);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).envs(variables.iter().copied());
        command
            .env("WASP_REPLAY", env!("CARGO_BIN_EXE_wasp-replay"))
            .env("GITHUB_OUTPUT", outputs.write("outputs", ""));
        let mut done = run(command.env("CHECK_ARGUMENTS", "--no-boot").env("DIFF_ARGUMENTS", "--runs 20"));
        done.out += &read(&outputs.path("outputs"));
        done
    }

    /// What actions/checkout leaves: the newest commit alone.
    fn shallow_checkout(origin: &Scratch) -> Scratch {
        let checkout = Scratch::new();
        git(&checkout.path(""), &["clone", "--quiet", "--no-local", "--depth=1", &origin.path(""), "."]);
        checkout
    }

    /// The target branch gains a fault of its own after the pull request has branched off. Then the two are merged.
    fn merged_pull_request(edit: [&str; 2]) -> Scratch {
        let origin = Scratch::new();
        let root = origin.path("");
        toy_copy(&origin, MISSION, ["", ""]);
        origin.commit();
        git(&root, &["checkout", "--quiet", "-b", "request"]);
        toy_copy(&origin, MISSION, edit);
        origin.commit();
        git(&root, &["checkout", "--quiet", "-"]);
        origin.write(&format!("{MISSION}/Common/Functions/registers.sqf"), "TOY_FNC_Twice = {_this * };");
        origin.commit();
        git(&root, &["merge", "--quiet", "--no-edit", "request"]);
        origin
    }

    const PULL_REQUEST: (&str, &str) = ("GITHUB_EVENT_NAME", "pull_request");

    #[test]
    fn a_stray_backslash_fails_the_pull_request() {
        let origin = merged_pull_request(["_goal = _this select 1;", "_goal = _this select 1; \\ where it goes"]);
        let checkout = shallow_checkout(&origin);
        let failed = script(&["pull-request"], &checkout.path(""), &[PULL_REQUEST]);
        failed.says(1, &format!("::error file={MISSION}/Common/Functions/toll.sqf,line=4,"));
        failed.says(1, "check=faults\nsarif=wasp-replay-findings/check.sarif\n");
        assert!(read(&checkout.path("wasp-replay-findings/check.sarif")).contains("toll.sqf"));
        script(&["pull-request", "check"], &checkout.path(""), &[PULL_REQUEST, ("FAIL_ON", "")])
            .says(0, "check=faults");
    }

    #[test]
    fn a_fault_of_the_target_branch_is_not_the_pull_requests() {
        let origin = merged_pull_request(["/ 10", "/ 20"]);
        let checkout = shallow_checkout(&origin);
        let passed = script(&["pull-request"], &checkout.path(""), &[PULL_REQUEST]);
        passed.says(0, "check=clean");
        passed.says(0, "result=differs");
        script(&["pull-request", "diff"], &checkout.path(""), &[PULL_REQUEST, ("FAIL_ON", "differs")])
            .says(1, "differs");
        let branched_at = git(&origin.path(""), &["rev-parse", "request^"]);
        script(&["pull-request", "check"], &checkout.path(""), &[("BASE", &branched_at)]).says(1, "registers.sqf");
    }

    #[test]
    fn a_push_is_compared_with_the_commit_before_it_if_there_is_one() {
        let origin = merged_pull_request(["/ 10", "/ 20"]);
        let [parent, first] = ["HEAD^", "HEAD^^"].map(|revision| git(&origin.path(""), &["rev-parse", revision]));
        let (zeros, lost) = ("0".repeat(40), "1".repeat(40));
        for (before, base) in [(&*first, &first), ("", &parent), (&zeros, &parent), (&lost, &parent)] {
            let checkout = shallow_checkout(&origin);
            script(&["pull-request", "base"], &checkout.path(""), &[("BEFORE", before)])
                .says(0, &format!("base={base}\n"));
        }
        script(&["pull-request"], &origin.path(""), &[("BASE", "no-such-branch")]).says(2, "cannot be found");
    }

    #[test]
    fn a_first_commit_is_checked_whole() {
        let repository = Scratch::new();
        toy_copy(&repository, MISSION, ["surfaceType [4, 6]", "_tenth"]);
        repository.commit();
        script(&["pull-request"], &repository.path(""), &[]).says(1, "_tenth");
    }

    #[test]
    fn the_audit_runs_once_its_own_findings_are_accepted() {
        let repository = Scratch::new();
        toy_copy(&repository, MISSION, ["", ""]);
        for (accepted, code) in [("a-code:a.sqf:_a", 0), ("quirk stray-comma", 1)] {
            repository.write("wasp-replay-baseline.json", json!({ "version": 1, "accepted": [accepted] }).to_string());
            assert_eq!(script(&["pull-request", "audit"], &repository.path(""), &[]).code, code, "{accepted}");
        }
    }

    #[test]
    fn a_releases_binary_is_taken_only_with_its_checksum() {
        let release = tempfile::tempdir().unwrap();
        let url = format!("file://{}", release.path().display());
        let runner = Scratch::new();
        let download = || {
            let variables = [("RELEASE_URL", &*url), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")];
            script(&["download", "bin"], &runner.path(""), &variables)
        };
        let publish =
            |commands| assert_eq!(run(Command::new("sh").args(["-ec", commands]).current_dir(&release)).code, 0);
        download().says(0, "downloaded=false");

        publish(
            "name=wasp-replay-x86_64-unknown-linux-gnu; mkdir $name
             printf '#!/bin/sh\\necho released' >$name/wasp-replay; chmod +x $name/wasp-replay
             tar czf $name.tar.gz $name; sha256sum *.tar.gz >SHA256SUMS",
        );
        download().says(0, "downloaded=true");
        assert!(read(&runner.path("bin/wasp-replay")).contains("released"));

        publish("for archive in *.tar.gz; do echo >>$archive; done");
        download().says(1, "does not have the checksum");
        publish(": >SHA256SUMS");
        download().says(1, "does not have the checksum");
    }
}
