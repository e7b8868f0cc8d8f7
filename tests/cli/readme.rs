//! Runs the commands that the README shows, one after another, as a newcomer would in an empty folder.
//!
//! In a `console` block `$` starts a command, and the lines after it are its output. A line of `...` stands for any
//! lines, and ` ...` for the rest of a line. A command that is shown without output may print anything.

use std::path::PathBuf;

use crate::run::{Scratch, program, read};

const GAP: &str = "...";

struct Shown<'a> {
    command: &'a str,
    output: Vec<&'a str>,
}

fn shown_commands(page: &str) -> Vec<Shown<'_>> {
    let mut commands: Vec<Shown<'_>> = Vec::new();
    for rest in page.split("```console\n").skip(1) {
        for line in rest.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push(Shown { command, output: Vec::new() }),
                None => commands.last_mut().unwrap().output.push(line),
            }
        }
    }
    commands
}

/// Splits at spaces outside double quotes, and drops a comment.
pub fn words(command: &str) -> Vec<&str> {
    let command = command.split("  #").next().unwrap();
    let mut words = Vec::new();
    for (index, part) in command.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted { words.push(part) } else { words.extend(part.split_whitespace()) }
    }
    words
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([GAP, rest @ ..], _) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        ([line, rest @ ..], [first, others @ ..]) => {
            let is_same = line.strip_suffix(" ...").map_or(line == first, |start| first.starts_with(start));
            is_same && fits(rest, others)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

#[test]
fn each_command_runs_and_prints_what_is_shown() {
    let readme = read("README.md");
    let commands = shown_commands(&readme);
    assert!(commands.len() > 5);
    let scratch = Scratch::new();
    let mut folder = PathBuf::from(scratch.path(""));
    for Shown { command, output } in commands {
        let words = words(command);
        if let ["cd", name] = words[..] {
            folder.push(name);
            continue;
        }
        assert_eq!(words[0], "wasp-replay");
        let run = program(&words[1..]).current_dir(&folder).output().unwrap();
        let printed = String::from_utf8(run.stdout).unwrap();
        let errors = String::from_utf8(run.stderr).unwrap();
        assert!(matches!(run.status.code(), Some(0 | 1)), "{command}: {}\n{printed}{errors}", run.status);
        let lines: Vec<&str> = printed.lines().collect();
        assert!(output.is_empty() || fits(&output, &lines), "{command} prints:\n{printed}");
    }
}

#[test]
fn output_that_is_changed_reordered_or_cut_does_not_fit() {
    let printed = ["one", "two and more", "three"];
    assert!(fits(&["one", "two ...", "three"], &printed) && fits(&[GAP, "three"], &printed));
    for shown in [&["one", "three"][..], &[GAP, "three", GAP, "one", GAP], &["one", "two", GAP], &["one"]] {
        assert!(!fits(shown, &printed), "{shown:?}");
    }
}
