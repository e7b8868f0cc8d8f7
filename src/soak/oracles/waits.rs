//! Waits that nothing will end.

use smol_str::{SmolStr, StrExt};

use super::NameUses;
use crate::diagnostic::Severity;
use crate::engine::{Clock, Engine, MachineId, Task, commands};
use crate::soak::Mission;
use crate::soak::findings::{Findings, at_sites, code_at};
use crate::soak::logs::machine_name;
use crate::sqf::{Code, Role, Token, Value};

/// A wait is judged once it has lasted this long, or most of a shorter match.
const PATIENCE_S: f32 = 300.0;
/// A condition made of these, and of globals, can change only if a script sets one of the globals.
const PURE_TOKENS: [&str; 20] = [
    "getvariable",
    "player",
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
    /// The script's locals, innermost last, each in lower case.
    locals: Vec<(SmolStr, Value)>,
}

/// With the variable that it waits for, if there is one.
type Verdict = (Severity, Option<SmolStr>, String);

pub fn find_endless(engine: &mut Engine, mission: &Mission, findings: &mut Findings) {
    let patience_s = PATIENCE_S.min(engine.clock.time() * 0.75);
    let waits = engine.tasks().into_iter().filter_map(|(_, task)| long_wait(engine, task, patience_s)).collect();
    report(engine, mission, waits, findings);
}

/// A client that leaves takes its scripts with it.
pub fn find_endless_on(engine: &mut Engine, mission: &Mission, machine: MachineId, findings: &mut Findings) {
    let tasks = engine.tasks().into_iter().filter(|(_, task)| task.machine == machine);
    let waits = tasks.filter_map(|(_, task)| long_wait(engine, task, PATIENCE_S)).collect();
    // They are judged only now, though they began long before.
    findings.has_ended = true;
    report(engine, mission, waits, findings);
    findings.has_ended = false;
}

fn report(engine: &mut Engine, mission: &Mission, waits: Vec<Wait>, findings: &mut Findings) {
    let now = engine.clock.time();
    for wait in waits {
        let site = [wait.condition.site()];
        let code = code_at(site.first());
        let finding = match judge(engine, &wait, mission.names()) {
            Some((severity, name, message)) => {
                at_sites(severity, "endless-wait", &site, name.as_deref().unwrap_or(&code), message)
            }
            None if now - wait.began_at >= PATIENCE_S.max(now / 2.0) => {
                let message = "this waited for most of the match, and had not ended when that did".to_owned();
                at_sites(Severity::Note, "long-wait", &site, &code, message)
            }
            None => continue,
        };
        findings.add(engine, finding, wait.machine, wait.began_at);
    }
}

fn long_wait(engine: &Engine, task: &Task, patience_s: f32) -> Option<Wait> {
    let now = engine.clock.time();
    let waited_s = Clock::seconds_in(engine.clock.frame - task.waiting_since);
    let condition = task.script.awaited_condition().filter(|_| waited_s >= patience_s)?;
    let locals = task.script.locals().map(|(name, value)| (engine.vm.symbols.key(name).clone(), value.clone()));
    Some(Wait { condition, machine: task.machine, began_at: (now - waited_s).max(0.0), locals: locals.collect() })
}

fn judge(engine: &mut Engine, wait: &Wait, uses: &NameUses) -> Option<Verdict> {
    let tokens = wait.condition.module.compiled.tokens(wait.condition.block, &[], commands::can_run);
    let names = deciding_names(engine, wait, &tokens)?;
    let Some(first) = names.first() else {
        return Some((Severity::Warning, None, "this wait never ends: its condition cannot become true".into()));
    };
    let asks_by_text = has(&tokens, "getvariable");
    if let Some(verdict) = names.iter().find_map(|name| judge_global(engine, wait, name, uses, asks_by_text)) {
        return Some(verdict);
    }
    let symbol = engine.vm.symbols.of(first);
    let spelling = engine.vm.symbols.spelling(symbol).clone();
    let message = format!("this wait never ends: no script gives {spelling} the value that it waits for");
    // A script can put such a name together from parts.
    let severity = if asks_by_text { Severity::Warning } else { Severity::Error };
    if !names.iter().any(|name| uses.may_set(name)) {
        return Some((severity, Some(spelling), message));
    }
    // Scripts wait for an object's variable to exist only while that object is being set up.
    let has_waited_long = engine.clock.time() - wait.began_at >= PATIENCE_S;
    let message = format!("this still waits for {spelling}, which the scripts that ran have not set on its object");
    (has_waited_long && awaits_variable_of_entity(&tokens)).then_some((Severity::Warning, Some(spelling), message))
}

/// Whether it is `!isNil {HOLDER getVariable "name"}`, after a sleep or not.
fn awaits_variable_of_entity(tokens: &[Token]) -> bool {
    let [.., holder, name, get, end, is_nil, not] = tokens else { return false };
    let commands = [get, end, is_nil, not].map(|token| token.text.as_str());
    let is_alone = !has(tokens, "||") && !has(tokens, "&&");
    is_alone
        && holder.role == Role::Variable
        && name.role == Role::Text
        && commands == ["getvariable", "}", "isnil", "!"]
}

/// The variables of which one must be set to end the wait. `None` if something else can end it too.
fn deciding_names(engine: &mut Engine, wait: &Wait, tokens: &[Token]) -> Option<Vec<SmolStr>> {
    // `getVariable` gives nil once its object is deleted, which ends only a wait for nil.
    let waits_for_nil = has(tokens, "isnil") && !has(tokens, "!");
    let has_holders = has(tokens, "getvariable") && !waits_for_nil;
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let name = token.text.to_ascii_lowercase_smolstr();
        match token.role {
            Role::Number => {}
            Role::Other if name == "time" && is_deadline(tokens, index) => {}
            Role::Other if name == "player" && !has_holders => return None,
            Role::Other if PURE_TOKENS.contains(&name.as_str()) => {}
            Role::Text if !name.starts_with('_') => names.push(name),
            Role::Variable => match (value_of(engine, wait, &name), name.starts_with('_')) {
                (Value::Object(_) | Value::Group(_), _) if has_holders => {}
                // No other script can reach a local.
                (Value::Bool(_) | Value::Number(_), true) => {}
                (_, true) => return None,
                (_, false) => names.push(name),
            },
            _ => return None,
        }
    }
    Some(names)
}

fn value_of(engine: &mut Engine, wait: &Wait, name: &str) -> Value {
    let local = wait.locals.iter().rfind(|(local, _)| local == name).map(|(_, value)| value);
    let symbol = engine.vm.symbols.of(name);
    local.or(engine.vm.globals.get(wait.machine.global(symbol))).cloned().unwrap_or_default()
}

/// Whether the `time` at that index is asked to be less than something, which it will never be again.
fn is_deadline(tokens: &[Token], index: usize) -> bool {
    let is_at = |offset: usize, commands: [&str; 2]| {
        tokens.get(index + offset).is_some_and(|token| commands.contains(&token.text.as_str()))
    };
    (is_at(2, ["<", "<="]) || is_at(1, [">", ">="])) && !has(tokens, "!")
}

fn has(tokens: &[Token], command: &str) -> bool {
    tokens.iter().any(|token| token.role == Role::Other && token.text == command)
}

/// What the match tells of a global that is unset on the waiting machine.
fn judge_global(engine: &mut Engine, wait: &Wait, name: &str, uses: &NameUses, asks_by_text: bool) -> Option<Verdict> {
    let symbol = engine.vm.symbols.of(name);
    let spelling = engine.vm.symbols.spelling(symbol).clone();
    let value_on = |machine: MachineId| engine.vm.globals.get(machine.global(symbol));
    let is_set = |machine: MachineId| !matches!(value_on(machine), None | Some(Value::Nil | Value::Bool(false)));
    if is_set(wait.machine) {
        return None;
    }
    // What is false here and true on a like machine is each one's own, such as a player's setting.
    let has_own = value_on(wait.machine).is_some_and(|value| !value.is_nil());
    let is_peer = |machine: MachineId| engine.machine(machine).role == engine.machine(wait.machine).role;
    if let Some(other) = engine.machine_ids().find(|&machine| is_set(machine) && !(has_own && is_peer(machine))) {
        let other = machine_name(engine, other);
        let message = format!("this waits for {spelling}, which {other} has, and which was neither set nor sent here");
        return Some((Severity::Error, Some(spelling), message));
    }
    // With a default, a variable that is set only at the match's end is an ordinary thing to wait for.
    let holds_up_start = wait.began_at == 0.0 && !asks_by_text && value_on(wait.machine).is_none_or(Value::is_nil);
    let message = format!("start-up still waits here for {spelling}, which the scripts that ran have not set");
    (holds_up_start && uses.may_set(name)).then_some((Severity::Warning, Some(spelling), message))
}
