//! `replay --follow`, beside a server that is played by the test.

use serde_json::Value;
use std::fs::{self, OpenOptions};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::nights::error;
use crate::run::{Scratch, program, wasp};
use crate::stock_logs::{log, pass};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Follower {
    child: Child,
    lines: Receiver<String>,
}

impl Follower {
    fn start(args: &[&str]) -> Follower {
        let mut command = program(&[&["replay", "--follow", "--format", "json"], args].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut greeting = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        assert!(greeting.starts_with("following"), "{greeting}");
        Follower { child, lines }
    }

    /// Any other finding that came before it fails the test.
    #[track_caller]
    fn expect(&self, id_start: &str) {
        let finding: Value = serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap();
        assert!(finding["id"].as_str().unwrap().starts_with(id_start), "expected {id_start}: {finding}");
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn append(path: &str, text: &str) {
    OpenOptions::new().append(true).open(path).unwrap().write_all(text.as_bytes()).unwrap();
}

#[test]
fn each_finding_comes_once_as_it_is_written() {
    let scratch = Scratch::new();
    let over = log(&[&pass(1, 144)]);
    let path = scratch.write("a.rpt", over + &log(&[&pass(1, 5)]) + &error("early.sqf", 1, "a"));
    let follower = Follower::start(&[&path]);
    follower.expect("script-error:early.sqf");
    append(&path, &(error("early.sqf", 1, "a") + &error("b.sqf", 1, "a") + "\"GUERCAP|v1|count=7|max=80|pc"));
    follower.expect("script-error:b.sqf");
    append(&path, "t=50|t=1\"\n");
    follower.expect("miss:");
    append(&path, "Error in expression <a b>\n  Error position: <b>\n  Error Missing ;\n");
    follower.expect("script-error::missing");
    append(&path, "\"SRVPERF|v1|5|fps=40\"\n");
    follower.expect("dead-collector");
    append(&path, &format!("Current time:  2026/03/01 18:00:00\n{}{}", log(&[]), error("b.sqf", 1, "a")));
    follower.expect("script-error:b.sqf");
}

#[test]
fn it_outlives_a_log_that_is_emptied_renamed_or_deleted() {
    let scratch = Scratch::new();
    let night = |name: &str| log(&[&pass(1, 5)]) + &error(name, 1, "a");
    let path = scratch.write("a.rpt", night("first"));
    let follower = Follower::start(&[&path]);
    follower.expect("script-error:first");
    fs::write(&path, night("second, and longer")).unwrap();
    follower.expect("script-error:second");
    fs::rename(&path, scratch.path("a.rpt.1")).unwrap();
    append(&scratch.path("a.rpt.1"), &error("last words", 1, "a"));
    fs::write(&path, night("third")).unwrap();
    follower.expect("script-error:last words");
    follower.expect("script-error:third");
    fs::remove_file(&path).unwrap();
    fs::write(&path, night("4th")).unwrap();
    follower.expect("script-error:4th");
}

#[test]
fn a_folder_gains_new_logs_and_since_hides_old_faults() {
    let scratch = Scratch::new();
    let earlier = scratch.write("earlier.rpt", error("known", 9, "a"));
    let path = scratch.write("logs/a.rpt", log(&[]) + &error("known", 1, "a") + &error("first", 1, "a"));
    let follower = Follower::start(&[&scratch.path("logs"), "--since", &earlier]);
    follower.expect("script-error:first");
    fs::rename(path, scratch.path("logs/a-monday.rpt")).unwrap();
    scratch.write("logs/b.rpt", log(&[]) + &error("second", 1, "a"));
    follower.expect("script-error:second");
}

#[test]
fn what_cannot_grow_is_refused() {
    wasp(&["replay", "--follow"]).is_refusal("needs the RPT file");
    wasp(&["replay", "--follow", "tests/frozen/v1.wrb"]).is_refusal("needs the RPT file");
    wasp(&["replay", "--follow", "missing.rpt"]).is_refusal("missing.rpt");
}
