//! Script errors, loops that died, and the mission's own alarms.

use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::engine::{Clock, Engine, Guess, MachineId, Role, Task};
use crate::soak::findings::{at_sites, code_at};
use crate::soak::logs::machine_name;
use crate::sqf::{Assumption, Fault, FaultCode, FaultKind, Site};
use crate::wasp::alarm_in;

/// A script that has slept this often is a loop.
const LOOP_PAUSES: u64 = 3;
/// A loop that begins this early is meant to last the match.
const START_UP_S: f32 = 60.0;

/// An error after which the script went on.
pub fn logged_error(engine: &mut Engine, fault: &Fault, machine: MachineId, guess: Option<&Guess>) -> Diagnostic {
    let mut finding = Diagnostic::from(fault);
    if let Some(other) = set_elsewhere(engine, fault, machine) {
        finding = finding
            .with_note(format!("it is set on {}, and was not sent to this machine", machine_name(engine, other)));
    }
    if fault.code == FaultCode::UndefinedVariable && fault.subject.as_deref().is_some_and(is_function_of_the_game) {
        finding.severity = Severity::Unknown;
        return finding.with_note("it may be one of the game's functions, of which we have only a few");
    }
    // Neither of these can come from a wrong value.
    let is_certain =
        matches!(fault.code, FaultCode::SyntaxError | FaultCode::MissingScript) || fault.kind == FaultKind::Budget;
    match guess.filter(|_| !is_certain) {
        Some(guess) => {
            finding.severity = Severity::Unknown;
            finding.with_note(format!(
                "it came just after a guess of ours about {}, and may stem from that",
                guess.subject()
            ))
        }
        None => finding,
    }
}

fn is_function_of_the_game(name: &str) -> bool {
    name.to_ascii_lowercase().starts_with("bis_fnc_")
}

/// A fault that ended a script. `task` is that script, unless it was a handler.
pub fn fault(engine: &mut Engine, fault: &Fault, task: Option<&Task>) -> Diagnostic {
    let finding = logged_error(engine, fault, engine.here, engine.guess_before(engine.vm.operations).as_ref());
    let Some(task) = task.filter(|task| task.pauses >= LOOP_PAUSES && task.entry.is_in_file()) else { return finding };
    let finding =
        finding.with_related(Location::from(&task.entry.place()), "this script had been looping, and died of it");
    if fault.kind == FaultKind::Budget {
        return finding;
    }
    finding.with_note(format!(
        "that an error ends its script is disputed: see --assume {}",
        Assumption::ErrorEndsStatement
    ))
}

/// The machine that has a value in the global which this one lacks.
fn set_elsewhere(engine: &mut Engine, fault: &Fault, machine: MachineId) -> Option<MachineId> {
    let name =
        fault.subject.as_ref().filter(|name| fault.code == FaultCode::UndefinedVariable && !name.starts_with('_'))?;
    let name = engine.vm.symbols.of(name);
    engine.machine_ids().find(|&other| {
        other != machine && engine.vm.globals.get(other.global(name)).is_some_and(|value| !value.is_nil())
    })
}

/// A script of the start-up, which is nothing but a loop, has ended by an `exitWith` that most likely meant one turn.
pub fn loop_left(engine: &Engine, task: &Task) -> Option<Diagnostic> {
    let exit = task.script.loop_exit.as_ref()?;
    let machine = engine.machine(task.machine);
    let began_early = task.started_at < engine.clock.frame_at(machine.connected_at) + Clock::frames_in(START_UP_S);
    // On a player's machine a menu's loop is meant to end, and so is one that tidies up as it does.
    let text = exit.text_before_statement().to_ascii_lowercase();
    let serves_menu = ["dialog", "display"].iter().any(|word| text.contains(word));
    let tidies_up = !code_at(Some(exit)).to_ascii_lowercase().contains("exitwith{}");
    let is_meant = machine.role == Role::Player && (serves_menu || tidies_up);
    (began_early && !is_meant && task.pauses > 0 && !task.has_arguments).then(|| {
        let message = "this exitWith ended the whole loop, and its script, before the match ended".to_owned();
        at_sites(Severity::Warning, "loop-died", std::slice::from_ref(exit), &code_at(Some(exit)), message)
            .with_remedy("To skip one turn, put the rest of the turn under an if, or in a call of its own.")
    })
}

pub fn alarm(line: &str, site: Option<&Site>) -> Option<Diagnostic> {
    let alarm = alarm_in(line)?;
    let sites = Vec::from_iter(site.cloned());
    Some(at_sites(
        Severity::Warning,
        "mission-alarm",
        &sites,
        alarm,
        format!("the mission raised its own alarm: {line}"),
    ))
}
