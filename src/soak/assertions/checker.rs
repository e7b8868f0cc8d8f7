//! Answers the requests of tests and invariants while they run, and keeps the first thing that went wrong.

use smol_str::SmolStr;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::TestScript;
use super::history::{Broadcast, History};
use super::request::Request;
use super::values::{compare, shown};
use crate::diagnostic::{Detail, Diagnostic, Location, Severity};
use crate::engine::{Engine, MachineId, Probe};
use crate::sqf::{Fault, FaultKind, Halt, Value};

pub const ASSERTION_FAILED: &str = "assertion-failed";
pub const NO_SUCH_MACHINE: &str = "no-such-machine";
const OWN_LINES_MAX: usize = 200;
const GUESSES_NAMED_MAX: usize = 20;

#[derive(Default)]
pub struct Checker {
    scripts: Vec<Arc<TestScript>>,
    /// How many assertions have held.
    pub assertions: u64,
    /// The first failed assertion, script error or unknown of the test and of what it started.
    pub failure: Option<Failure>,
    /// Machines that count as absent, since they have only just joined.
    pub booting: Vec<MachineId>,
    /// The last lines that the test, and what it started, have logged.
    pub own_lines: Vec<String>,
    /// How many errors the mission's other scripts have raised since the match began.
    pub other_errors: usize,
    pub first_other_error: Option<Diagnostic>,
    reached_offsets: BTreeSet<u32>,
    /// The parts of the current assertion that do not help it to hold.
    failed_parts: Vec<Part>,
    boot_lines: Option<History<String>>,
    lines: History<String>,
    errors: History<String>,
    broadcasts: History<Broadcast>,
}

pub struct Failure {
    pub finding: Diagnostic,
    pub machine: MachineId,
    pub time: f32,
    /// If it is an unknown: the subject of its guess, and those of the guesses that followed.
    pub(super) guessed: Vec<SmolStr>,
}

/// A part of a condition. Its values are printed only if the assertion fails.
enum Part {
    Comparison { command: String, left: Operand, right: Operand, is_negated: bool },
    Flag(Operand),
}

struct Operand {
    code: String,
    value: Value,
}

impl Checker {
    /// It listens to the engine from now on.
    pub fn attach(engine: &mut Engine, scripts: Vec<Arc<TestScript>>) -> Rc<RefCell<Checker>> {
        let checker = Rc::new(RefCell::new(Checker { scripts, ..Checker::default() }));
        engine.attach_probe(checker.clone());
        checker
    }

    /// What has been logged before the first call of this is the boot's.
    pub fn end_boot(&mut self) {
        if self.boot_lines.is_none() {
            self.boot_lines = Some(std::mem::take(&mut self.lines));
        }
    }

    /// Forgets what has been logged and broadcast since the boot.
    pub fn forget_history(&mut self) {
        self.lines = History::default();
        self.errors = History::default();
        self.broadcasts = History::default();
    }

    /// The assertions that never ran. It must be the only script.
    pub fn unreached(&self, script: &TestScript) -> Vec<Location> {
        let offsets = script.assertion_offsets.difference(&self.reached_offsets);
        offsets.map(|&offset| script.compiled.source.location(offset)).collect()
    }

    fn is_called(&self, function: Request) -> bool {
        self.scripts.iter().any(|script| script.functions.contains(&function))
    }

    fn answer(&mut self, engine: &mut Engine, request: Request, operands: &[Value]) -> Result<Value, Halt> {
        match (request, operands) {
            (Request::Assert, [Value::Number(offset), condition, message @ ..]) => {
                self.reached_offsets.insert(*offset as u32);
                self.judge(engine, condition, message.first())
            }
            (
                Request::Compare,
                [
                    Value::Bool(wanted),
                    Value::Text(command),
                    left,
                    right,
                    Value::Text(left_code),
                    Value::Text(right_code),
                ],
            ) => {
                let left = Operand { code: left_code.to_string(), value: left.clone() };
                let right = Operand { code: right_code.to_string(), value: right.clone() };
                self.compare(engine, command, left, right, *wanted)
            }
            (Request::Flag, [Value::Bool(wanted), value, Value::Text(code)]) => {
                if !is_flag(value, *wanted) {
                    self.failed_parts.push(Part::Flag(Operand { code: code.to_string(), value: value.clone() }));
                }
                Ok(value.clone())
            }
            (_, [arguments]) => self.call(engine, request, arguments),
            _ => Err(Fault::of_type("got ARRAY, expected BOOL")),
        }
    }

    fn compare(
        &mut self,
        engine: &mut Engine,
        command: &str,
        left: Operand,
        right: Operand,
        wanted: bool,
    ) -> Result<Value, Halt> {
        let result = match compare(engine, command, &left.value, &right.value) {
            Ok(result) => result,
            Err(mut fault) => {
                let left = shown(engine, &left.value)?;
                fault.message += &format!(": {left} {command} {}", shown(engine, &right.value)?);
                return Err(fault);
            }
        };
        if !is_flag(&result, wanted) {
            self.failed_parts.push(Part::Comparison { command: command.into(), left, right, is_negated: !wanted });
        }
        Ok(result)
    }

    fn judge(&mut self, engine: &mut Engine, condition: &Value, message: Option<&Value>) -> Result<Value, Halt> {
        let parts = std::mem::take(&mut self.failed_parts);
        if is_flag(condition, true) {
            self.assertions += 1;
            return Ok(true.into());
        }
        let mut details = Vec::new();
        let mut reasons = Vec::new();
        for part in &parts {
            reasons.push(part.describe(engine, &mut details)?);
        }
        let mut text = match message {
            Some(message) => engine.bare_text(message)?,
            None => "assertion failed".into(),
        };
        if !reasons.is_empty() {
            text += &format!(": {}", reasons.join(", and "));
        }
        let mut finding = finding_here(engine, ASSERTION_FAILED, text);
        if !matches!(condition, Value::Bool(_)) {
            finding = finding.with_note(format!("assert needs true or false, and got {}", shown(engine, condition)?));
        }
        finding.details.splice(0..0, details);
        Err(self.stop_with(engine, finding))
    }

    /// Gives the fault that ends the script.
    fn stop_with(&mut self, engine: &Engine, finding: Diagnostic) -> Halt {
        // A fault of this kind ends the script under every assumption.
        let fault = Fault::unknown(finding.message.clone());
        self.fail(engine, finding);
        fault
    }

    fn fail(&mut self, engine: &Engine, finding: Diagnostic) {
        self.failure.get_or_insert(Failure::here(engine, finding));
    }

    fn suggest_trusting(&mut self, fault: &Fault) {
        let failure = self.failure.as_mut().filter(|failure| failure.finding.severity == Severity::Unknown);
        let name = fault.subject.as_ref().filter(|_| fault.kind == FaultKind::Unknown);
        let Some((failure, name)) = failure.zip(name) else { return };
        if failure.guessed.len() < GUESSES_NAMED_MAX && !failure.guessed.contains(name) {
            failure.guessed.push(name.clone());
            let line = format!("// @trust {}", failure.guessed.join(", "));
            failure.finding.remedy = Some(format!("If what you assert cannot depend on our guesses, add: {line}"));
        }
    }

    /// The arguments are a text, or an array of a text and a machine's name. Both may be left out.
    fn call(&mut self, engine: &mut Engine, function: Request, arguments: &Value) -> Result<Value, Halt> {
        let name = function.function_name().unwrap_or("assert");
        let texts = texts_in(arguments).ok_or_else(|| {
            Fault::of_type(format!("{name} takes a string, or an array of a string and a machine's name"))
        })?;
        let text = texts.first().map_or("", String::as_str);
        let machine = texts.get(1).map(|name| self.machine_named(engine, name)).transpose()?;
        let found = match function {
            Request::SwitchTo => {
                let machine = self.machine_named(engine, text)?;
                engine.move_script_to(machine);
                return Ok(Value::Nil);
            }
            Request::Logged => self.lines.lines_with(text, machine)?,
            Request::LoggedAtBoot => self.boot_lines.get_or_insert_default().lines_with(text, machine)?,
            Request::Errors => self.errors.lines_with(text, machine)?,
            Request::Broadcasts if !text.is_empty() => self.broadcasts.values_of(text, machine)?,
            _ => return Err(Fault::of_type(format!("{name} needs the name of a variable"))),
        };
        engine.vm.deep_copy(&found)
    }

    fn machine_named(&mut self, engine: &Engine, name: &str) -> Result<MachineId, Halt> {
        let wanted = super::full_machine_name(name);
        let present = || engine.machine_ids().filter(|machine| !self.booting.contains(machine));
        if let Some(machine) = present().find(|&machine| engine.machine(machine).name == wanted) {
            return Ok(machine);
        }
        let present: Vec<&str> = present().map(|machine| engine.machine(machine).name.as_str()).collect();
        let message = format!("the match has no machine {name:?}, only {}", present.join(", "));
        Err(self.stop_with(engine, finding_here(engine, NO_SUCH_MACHINE, message)))
    }
}

impl Probe for Checker {
    fn assert(&mut self, engine: &mut Engine, operand: Value) -> Result<Value, Halt> {
        // Code that the test compiles while it runs has not been rewritten.
        let Value::Array(array) = &operand else { return self.judge(engine, &operand, None) };
        let items = array.items();
        let request = match items.first() {
            Some(&Value::Number(number)) => Request::from_repr(number as usize),
            _ => None,
        };
        self.answer(engine, request.ok_or_else(|| Fault::mistyped(&operand, "BOOL"))?, &items[1..])
    }

    fn note_line(&mut self, engine: &Engine, text: &str) {
        if engine.is_probed() {
            if self.own_lines.len() == OWN_LINES_MAX {
                self.own_lines.remove(0);
            }
            self.own_lines.push(text.into());
        }
        if self.is_called(Request::Logged) || self.is_called(Request::LoggedAtBoot) {
            self.lines.add_line(engine.here, text);
        }
    }

    fn note_broadcast(&mut self, engine: &Engine, name: &str, value: &Value) {
        if self.is_called(Request::Broadcasts) {
            self.broadcasts.add_broadcast(engine.here, name, value);
        }
    }

    fn note_fault(&mut self, engine: &Engine, fault: &Fault) {
        // The mission may run code of the test's, such as a handler.
        let is_in_test = fault.stack.iter().any(|place| self.scripts.iter().any(|it| it.has_file(&place.file)));
        if engine.is_probed() || is_in_test {
            self.fail(engine, finding_of(fault));
            self.suggest_trusting(fault);
        } else if fault.kind != FaultKind::Unknown {
            self.other_errors += 1;
            self.first_other_error.get_or_insert_with(|| Diagnostic::from(fault));
            if self.is_called(Request::Errors) {
                self.errors.add_line(engine.here, &fault.to_string());
            }
        }
    }
}

impl Failure {
    pub fn here(engine: &Engine, finding: Diagnostic) -> Failure {
        Failure { finding, machine: engine.here, time: engine.clock.time(), guessed: Vec::new() }
    }
}

impl Part {
    /// Says why it failed, and adds a row for each operand whose code does not show its value.
    fn describe(&self, engine: &mut Engine, details: &mut Vec<Detail>) -> Result<String, Halt> {
        match self {
            Part::Flag(operand) => {
                let value = shown(engine, &operand.value)?;
                Ok(if value == operand.code { value } else { format!("{} is {value}", operand.code) })
            }
            Part::Comparison { command, left, right, is_negated } => {
                let left = left.describe(engine, details)?;
                let right = right.describe(engine, details)?;
                let text = format!("{left} {command} {right}");
                Ok(if *is_negated { format!("!({text})") } else { text })
            }
        }
    }
}

impl Operand {
    fn describe(&self, engine: &mut Engine, details: &mut Vec<Detail>) -> Result<String, Halt> {
        let value = shown(engine, &self.value)?;
        if value != self.code {
            details.push(Detail { label: self.code.clone(), text: value.clone() });
        }
        Ok(value)
    }
}

fn is_flag(value: &Value, wanted: bool) -> bool {
    matches!(value, Value::Bool(flag) if *flag == wanted)
}

fn texts_in(arguments: &Value) -> Option<Vec<String>> {
    let text = |value: &Value| if let Value::Text(text) = value { Some(text.to_string()) } else { None };
    match arguments {
        Value::Array(array) if array.len() <= 2 => array.items().iter().map(text).collect(),
        single => Some(vec![text(single)?]),
    }
}

/// An error at the operation that runs now.
fn finding_here(engine: &Engine, code: &str, message: String) -> Diagnostic {
    let mut fault = Fault::unknown(message);
    fault.stack = engine.vm.script.call_stack();
    let mut finding = finding_of(&fault);
    finding.id = finding.id.replacen(&finding.code, code, 1);
    Diagnostic { code: code.into(), severity: Severity::Error, ..finding }
}

fn finding_of(fault: &Fault) -> Diagnostic {
    let mut finding = Diagnostic::from(fault);
    let place = finding.location.to_string();
    // Our functions are blocks on the line that calls them.
    finding.related.retain(|related| related.location.to_string() != place);
    finding
}
