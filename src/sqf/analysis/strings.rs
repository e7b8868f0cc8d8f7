//! Code that stands in strings.

use super::pattern::{self, HOLE, HOLE_IN_CODE};
use super::tree::{NodeId, Tree};
use crate::sqf::Assumptions;
use crate::sqf::syntax::{Source, Statement, parse};

/// What becomes of a string or block, as far as its place tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeUse {
    Compiled,
    /// The engine runs it later on this machine, with none of the script's locals.
    Handler,
    /// The engine runs it later on every machine.
    Everywhere,
}

pub struct Code {
    pub text: String,
    pub statements: Vec<Statement>,
}

pub fn code_use(tree: &Tree, node: NodeId) -> Option<CodeUse> {
    let (consumer, index) = tree.consumer(tree.format_of(node).unwrap_or(node))?;
    match (tree.command_name(consumer)?, index) {
        ("compile", None) => Some(CodeUse::Compiled),
        ("setVehicleInit", None) | ("addMPEventHandler", Some(1)) | ("setWaypointStatements", Some(_)) => {
            Some(CodeUse::Everywhere)
        }
        ("addEventHandler" | "displayAddEventHandler" | "displaySetEventHandler", Some(1))
        | ("ctrlAddEventHandler" | "ctrlSetEventHandler" | "buttonSetAction", Some(1))
        | ("addAction", Some(7))
        | ("setTriggerStatements", Some(_))
        | ("addPublicVariableEventHandler" | "buttonSetAction" | "onMapSingleClick" | "onEachFrame", None)
        | ("onPlayerConnected" | "onPlayerDisconnected" | "onTeamSwitch" | "onCommandModeChanged", None)
        | ("onPreloadStarted" | "onPreloadFinished" | "onGroupIconClick" | "onHCGroupSelectionChanged", None) => {
            Some(CodeUse::Handler)
        }
        _ => None,
    }
}

/// The locals that the engine gives a handler of this command, beside `_this`. In lower case.
pub fn handler_locals(command: &str) -> &'static [&'static str] {
    match command {
        "addAction" => &["_target"],
        "onMapSingleClick" => &["_pos", "_units", "_shift", "_alt"],
        "onPlayerConnected" | "onPlayerDisconnected" => &["_id", "_name", "_uid"],
        "onTeamSwitch" => &["_from", "_to"],
        "onCommandModeChanged" => &["_ishighcommand"],
        "onHCGroupSelectionChanged" => &["_group", "_isselected"],
        _ => &[],
    }
}

/// The code in a string, if the string is used as code or looks like it, and parses.
pub fn parse_code(tree: &Tree, node: NodeId, engine: Assumptions) -> Option<Code> {
    let text = tree.text(node)?;
    if code_use(tree, node).is_none() && !runs_code(text) {
        return None;
    }
    let mut text = text.replace(HOLE, HOLE_IN_CODE);
    if tree.format_of(node).is_some() {
        text = pattern::fill(&text, |_| HOLE_IN_CODE);
    }
    let (statements, error) = parse(&Source::plain("", &text), engine);
    error.is_none().then_some(Code { text, statements })
}

fn runs_code(text: &str) -> bool {
    let is_command = |word: &str| ["call", "spawn", "execVM"].iter().any(|name| word.eq_ignore_ascii_case(name));
    text.contains([';', '[', '{', '"', '\'']) && text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_command)
}

/// Maps offsets in a string's code to the source around it. Only lines are exact, since quotes are doubled there.
pub struct Offsets {
    /// Where each line starts in the code, and in the source.
    lines: Vec<(u32, u32)>,
}

impl Offsets {
    pub fn new(source: &str, literal: u32, code: &str) -> Offsets {
        let after_breaks = |text: &str| text.match_indices('\n').map(|(at, _)| at as u32 + 1).collect::<Vec<_>>();
        let mut in_source = source[literal as usize..].match_indices('\n').map(|(at, _)| literal + at as u32 + 1);
        let mut lines = vec![(0, literal)];
        lines.extend(after_breaks(code).into_iter().map_while(|start| Some((start, in_source.next()?))));
        Offsets { lines }
    }

    pub fn in_source(&self, offset: u32) -> u32 {
        self.lines[self.lines.partition_point(|&(start, _)| start <= offset) - 1].1
    }
}
