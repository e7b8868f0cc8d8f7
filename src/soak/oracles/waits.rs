//! Waits that nothing will end.

use smol_str::{SmolStr, StrExt};
use std::collections::BTreeSet;

use crate::diagnostic::Severity;
use crate::engine::{Clock, Engine, MachineId, commands};
use crate::soak::Mission;
use crate::soak::findings::{Findings, at_sites, code_at};
use crate::soak::logs::machine_name;
use crate::sqf::{Code, Role, Token, Value};

/// A wait is judged once it has lasted this long, or most of a shorter match.
const PATIENCE_S: f32 = 300.0;
/// A condition made of these, and of globals, can change only if a script sets one of the globals.
const PURE_TOKENS: [&str; 18] = [
    "!",
    "&&",
    "||",
    "}",
    "{",
    "==",
    "!=",
    "<",
    ">",
    "<=",
    ">=",
    "isnil",
    "true",
    "false",
    "sleep",
    "uisleep",
    "count",
    "missionnamespace",
];

struct Wait {
    condition: Code,
    machine: MachineId,
    /// The match's time.
    began_at: f32,
}

pub fn find_endless(engine: &mut Engine, mission: &Mission, findings: &mut Findings) {
    let now = engine.clock.time();
    let mut waits = Vec::new();
    for (_, task) in engine.tasks() {
        let waited_s = Clock::seconds_in(engine.clock.frame - task.waiting_since);
        if let Some(condition) = task.script.awaited_condition().filter(|_| waited_s >= PATIENCE_S.min(now * 0.75)) {
            waits.push(Wait { condition, machine: task.machine, began_at: (now - waited_s).max(0.0) });
        }
    }
    for wait in waits {
        if let Some((severity, subject, message)) = judge(engine, &wait, &mission.names().settable) {
            let site = wait.condition.site();
            let subject = subject.map_or_else(|| code_at(Some(&site)), String::from);
            findings.add(
                engine,
                at_sites(severity, "endless-wait", &[site], &subject, message),
                wait.machine,
                wait.began_at,
            );
        }
    }
}

/// Gives the variable that it waits for, if there is one.
fn judge(
    engine: &mut Engine,
    wait: &Wait,
    settable: &BTreeSet<SmolStr>,
) -> Option<(Severity, Option<SmolStr>, String)> {
    let tokens = wait.condition.module.compiled.tokens(wait.condition.block, &[], commands::can_run);
    if tokens.iter().any(|token| !is_pure(token)) {
        return None;
    }
    let names: Vec<SmolStr> =
        tokens.iter().filter_map(Token::name).map(|name| name.to_ascii_lowercase_smolstr()).collect();
    let Some(first) = names.first() else {
        return Some((Severity::Warning, None, "this wait never ends: its condition cannot change".into()));
    };
    for name in &names {
        let symbol = engine.vm.symbols.of(name);
        let spelling = engine.vm.symbols.spelling(symbol).clone();
        let is_set = |machine: MachineId| {
            !matches!(engine.vm.globals.get(machine.global(symbol)), None | Some(Value::Nil | Value::Bool(false)))
        };
        if is_set(wait.machine) {
            continue;
        }
        if let Some(other) = engine.machine_ids().find(|&machine| is_set(machine)) {
            let message = format!(
                "this waits for {spelling}, which is set on {} and was never sent here",
                machine_name(engine, other)
            );
            return Some((Severity::Error, Some(spelling), message));
        }
        if engine.vm.globals.get(wait.machine.global(symbol)).is_none_or(Value::is_nil)
            && wait.began_at == 0.0
            && settable.contains(name)
        {
            let message = format!("start-up still waits here for {spelling}, which the scripts that ran have not set");
            return Some((Severity::Warning, Some(spelling), message));
        }
    }
    let spelling = engine.vm.symbols.of(first);
    let spelling = engine.vm.symbols.spelling(spelling).clone();
    let message = format!("this wait never ends: no script gives {spelling} the value that it waits for");
    (!names.iter().any(|name| settable.contains(name))).then_some((Severity::Error, Some(spelling), message))
}

fn is_pure(token: &Token) -> bool {
    match token.role {
        Role::Number | Role::Text | Role::Variable => !token.text.starts_with('_'),
        Role::Other => PURE_TOKENS.contains(&token.text.as_str()),
        Role::Assigned | Role::Unknown => false,
    }
}
