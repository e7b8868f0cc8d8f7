//! What the recorder's commands did.

use serde::Serialize;

use super::Page;
use crate::encoding::decode_text;
use crate::replay::Cost;
use crate::replay::words::counted;
use crate::wasp::recorder::{FileEdit, Installation};

/// So much of a changed line is shown before the change, and after it.
const CONTEXT_CHARS: usize = 40;

#[derive(Serialize)]
pub struct Edits<'a> {
    mission: &'a str,
    applied: bool,
    files: Vec<EditedFile<'a>>,
    #[serde(skip)]
    wanted: Installation,
}

#[derive(Serialize)]
struct EditedFile<'a> {
    path: &'a str,
    act: &'static str,
    lines: Vec<EditedLine>,
}

#[derive(Serialize)]
struct EditedLine {
    line: usize,
    old: String,
    new: String,
}

impl<'a> Edits<'a> {
    pub fn of(mission: &'a str, edits: &'a [FileEdit], wanted: Installation, applied: bool) -> Edits<'a> {
        let file = |edit: &'a FileEdit| {
            let (act, lines) = match (&edit.old, &edit.new) {
                (None, _) => ("add", Vec::new()),
                (_, None) => ("delete", Vec::new()),
                _ if edit.is_of_our_file() => ("replace", Vec::new()),
                (Some(old), Some(new)) => ("edit", changed_lines(&decode_text(old), &decode_text(new))),
            };
            EditedFile { path: &edit.path, act, lines }
        };
        Edits { mission, applied, files: edits.iter().map(file).collect(), wanted }
    }

    pub fn text(&self) -> String {
        let mut page = Page::default();
        page.line(format_args!("In {}", self.mission));
        for EditedFile { path, act, lines } in &self.files {
            if lines.is_empty() {
                page.line(format_args!("  {act} {path}"));
            }
            for EditedLine { line, old, new } in lines {
                page.line(format_args!("  {act} {path}:{line}"));
                let [old, new] = around_change(old, new);
                page.line(format_args!("    - {old}"));
                page.line(format_args!("    + {new}"));
            }
        }
        page.heading(match (self.wanted == Installation::Nothing, self.files.is_empty(), self.applied) {
            (true, true, _) => "The recorder is not installed. Nothing was changed.",
            (false, true, _) => "The recorder is installed already. Nothing was changed.",
            (_, false, false) => "Nothing was changed: this was a dry run.",
            (true, false, true) => "The recorder is removed.",
            (false, false, true) => {
                "The recorder is installed. It has not yet run in the game: try it on a test server first."
            }
        });
        if self.wanted != Installation::Nothing {
            page.line(
                "If BattlEye filters public variables, add !=\"wasprecrelay\" to its rule in publicvariable.txt.",
            );
        }
        page.take()
    }
}

/// The edit keeps every line's number.
fn changed_lines(old: &str, new: &str) -> Vec<EditedLine> {
    let pairs = (1..).zip(old.lines().zip(new.lines())).filter(|(_, (old, new))| old != new);
    pairs.map(|(line, (old, new))| EditedLine { line, old: old.into(), new: new.into() }).collect()
}

fn around_change(old: &str, new: &str) -> [String; 2] {
    let [old, new] = [old, new].map(|line| line.trim().replace('\t', " ").chars().collect::<Vec<char>>());
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (skipped, cut) = (head.saturating_sub(CONTEXT_CHARS), tail.saturating_sub(CONTEXT_CHARS));
    let dots = |left_out: usize| if left_out > 0 { "..." } else { "" };
    [old, new]
        .map(|line| format!("{}{}{}", dots(skipped), String::from_iter(&line[skipped..line.len() - cut]), dots(cut)))
}

pub fn cost(cost: &Cost) -> String {
    let (mut page, seconds) = (Page::default(), u64::from(cost.duration_s.0.max(1)));
    let groups = counted(cost.groups_most, "group");
    page.line(format_args!("A simulated match of {}, with up to {groups}, ran in the interpreter.", cost.duration_s));
    page.line(match &cost.difference {
        Some(difference) => format!("THE RECORDER CHANGED THE MATCH: {difference}"),
        None => "Results, log lines and the world were the same with the recorder and without it.".into(),
    });
    let (megabytes, longest) = (cost.bytes as f64 * 3600.0 / seconds as f64 / 1e6, cost.line_bytes_most);
    page.line(format_args!(
        "It wrote {} bytes, which is {megabytes:.2} MB an hour. Its longest line has {longest} bytes.",
        cost.bytes
    ));
    let [recorder, collector] = [cost.recorder_operations, cost.collector_operations].map(|all| all * 60 / seconds);
    page.line(format_args!("SQF operations a minute on the server: recorder {recorder}, collector {collector}."));
    page.take()
}
