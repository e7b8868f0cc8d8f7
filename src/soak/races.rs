//! Names the other script of a race: the one that wrote too late, or in between.

use super::findings::at_sites;
use super::logs::machine_name;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::engine::{Collision, Engine, MachineId, Variable, Write};
use crate::sqf::{Fault, FaultCode, Site, Symbol};

/// How far back the statement may stand that read a variable into a local.
const LOOK_BACK_BYTES: usize = 2_000;

/// What may have led to a script error.
pub enum Cause {
    /// It had no value. Whether anything sets it later is known only at the end.
    Unset(Variable),
    WrittenMeanwhile(Write),
}

/// To be called in the turn of the error.
pub fn cause_of(engine: &mut Engine, fault: &Fault, machine: MachineId) -> Option<Cause> {
    let line = fault.stack.first().map(|place| place.excerpt.to_string()).unwrap_or_default();
    let unset = unset_variable(engine, fault, machine);
    let mut names: Vec<Symbol> = unset.iter().map(|variable| variable.name()).collect();
    names.extend(words(&line).map(|word| engine.vm.symbols.of(word)));
    if let Some(write) = engine.races.write_during_interruption(machine, &names) {
        return Some(Cause::WrittenMeanwhile(write.clone()));
    }
    engine.races.expect(unset?);
    unset.map(Cause::Unset)
}

/// The global that was unset, or the variable from which an unset local was just filled.
fn unset_variable(engine: &mut Engine, fault: &Fault, machine: MachineId) -> Option<Variable> {
    let undefined = fault.subject.as_deref().filter(|_| fault.code == FaultCode::UndefinedVariable);
    let name = undefined.or_else(|| fault.blamed_variable())?;
    if !name.starts_with('_') {
        return Some(Variable::Global(machine.global(engine.vm.symbols.of(name))));
    }
    let fills_it = |site: &Site| assigned_name(site.statement()).is_some_and(|local| local.eq_ignore_ascii_case(name));
    engine.races.misses().find(|(_, site)| fills_it(site)).map(|(variable, _)| *variable)
}

/// Adds the other script to the finding, if there is one.
pub fn with_other_script(engine: &Engine, finding: Diagnostic, cause: &Cause) -> Diagnostic {
    let (write, when) = match cause {
        Cause::Unset(variable) => (engine.races.late_write(*variable), "only later"),
        Cause::WrittenMeanwhile(write) => (Some(write), "while the failing script was interrupted"),
    };
    let Some(write) = write else { return finding };
    let name = engine.vm.symbols.spelling(write.name);
    let machine = machine_name(engine, write.machine);
    let mut finding = finding;
    finding.notes.retain(|note| !note.contains("was not sent"));
    let message = format!("a race: {name} is set from here on {machine}, {when}, at {:.2} s", write.time);
    finding.with_related(Location::from(&write.site.place()), message)
}

/// Two scripts that each just set a variable lose nothing. One that works from the old value does.
pub fn lost_update(engine: &Engine, collision: &Collision) -> Option<Diagnostic> {
    let name = engine.vm.symbols.spelling(collision.undone.name);
    if !builds_on_old_value(collision.sites.first()?) {
        return None;
    }
    let message = format!("this works from an old value of {name}, and undoes what another script wrote in between");
    let finding = at_sites(Severity::Warning, "lost-update", &collision.sites, &subject_of(collision), message);
    let other = Location::from(&collision.undone.site.place());
    Some(
        finding
            .with_related(other, "this ran while the first script was interrupted")
            .with_remedy("Read and write it in one go, inside isNil {...}, or leave all its changes to one script."),
    )
}

/// A name can be built from a player's id or a town, so the finding is told from others by the code's own word for it.
fn subject_of(collision: &Collision) -> String {
    let statement = collision.sites.first().map(|site| site.statement().to_ascii_lowercase()).unwrap_or_default();
    let written = key_after(&statement, "setvariable").or_else(|| assigned_name(&statement));
    written.unwrap_or_default().chars().filter(|c| !c.is_whitespace() && !"\"'".contains(*c)).collect()
}

/// Whether the statement reads what it writes, by itself or through a local.
fn builds_on_old_value(site: &Site) -> bool {
    let statement = site.statement().to_ascii_lowercase();
    let key = key_after(&statement, "setvariable");
    let Some(written) = key.or_else(|| assigned_name(&statement)) else { return false };
    let value = statement.split_once(written).map_or("", |(_, value)| value);
    let reads = |code: &str| match key {
        Some(key) => {
            code.match_indices("getvariable").any(|(at, _)| key_after(&code[at..], "getvariable") == Some(key))
        }
        None => words(code).any(|word| word == written),
    };
    let before = site.text_before_statement();
    let before =
        before[before.floor_char_boundary(before.len().saturating_sub(LOOK_BACK_BYTES))..].to_ascii_lowercase();
    let fills_used_local = |earlier: &&str| {
        assigned_name(earlier).is_some_and(|local| local.starts_with('_') && words(value).any(|word| word == local))
    };
    reads(value) || before.split([';', '{', '}']).filter(fills_used_local).any(reads)
}

/// The name that the first use of that command is given, as the code spells it.
fn key_after<'a>(code: &'a str, command: &str) -> Option<&'a str> {
    let rest = code.split_once(command)?.1.trim_start_matches(|c: char| c.is_whitespace() || "[(".contains(c));
    let end = match rest.chars().next()? {
        quote @ ('"' | '\'') => rest[1..].find(quote)? + 2,
        _ => rest.find([',', ')', ']']).unwrap_or(rest.len()),
    };
    Some(rest[..end].trim_end()).filter(|key| !key.is_empty())
}

fn assigned_name(statement: &str) -> Option<&str> {
    let (left, right) = statement.split_once('=')?;
    let name = left.trim();
    (!right.starts_with('=') && words(name).eq([name])).then_some(name)
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
