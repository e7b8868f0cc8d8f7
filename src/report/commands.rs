//! The engine's commands, each with its types, locality and fidelity.

use serde_json::{Value as Json, json};

use super::Page;
use crate::engine::commands::{self, Fidelity};
use crate::replay::words::joined;
use crate::sqf::bytecode::CommandId;
use crate::sqf::signatures::{Locality, Signature, Types};
use crate::wasp::scripts::{SKIPPED_SCRIPTS, STAND_INS};

fn names(is_wanted: impl Fn(CommandId) -> bool) -> Vec<&'static str> {
    let mut names: Vec<&str> = commands::all().filter(|&command| is_wanted(command)).map(CommandId::name).collect();
    names.dedup();
    names
}

fn is_only_recorded(command: CommandId) -> bool {
    commands::row(command).is_only_recorded()
}

fn types(types: Types) -> String {
    if types.len() >= Types::all().len() - 1 { "Any".into() } else { joined(types, "/") }
}

/// As a script would write it, with types for operands.
fn usage(form: &Signature) -> String {
    let operand = |operand: Types| (!operand.is_empty()).then(|| types(operand));
    joined([operand(form.left), Some(form.name.into()), operand(form.right)].into_iter().flatten(), " ")
}

fn locality(form: &Signature) -> String {
    let parts = [("arguments", form.arguments), ("effect", form.effect)];
    let known = parts.into_iter().filter(|(_, locality)| *locality != Locality::Unspecified);
    joined(known.map(|(part, locality)| format!("{part} {locality}")), ", ")
}

/// Every form of every command that has a row.
fn forms() -> impl Iterator<Item = (&'static Signature, String)> {
    let written = commands::all().filter(|&command| commands::row(command).fidelity != Fidelity::Missing);
    written.flat_map(|command| {
        let fidelity =
            if is_only_recorded(command) { "recorded".into() } else { commands::row(command).fidelity.to_string() };
        command.forms().iter().map(move |form| (form, fidelity.clone()))
    })
}

pub fn text() -> String {
    let mut page = Page::default();
    let runnable = names(commands::can_run);
    page.line(format_args!("{} commands run: {}", runnable.len(), runnable.join(" ")));
    page.heading(format_args!("{:<12} {:<64} {:<16} Locality", "Fidelity", "Form", "Gives"));
    for (form, fidelity) in forms() {
        let line = format!("{fidelity:<12} {:<64} {:<16} {}", usage(form), types(form.result), locality(form));
        page.line(line.trim_end());
    }
    page.heading("In a single call, but not in a soak, these are stubs");
    for stand_in in STAND_INS {
        page.line(format_args!(
            "  {} = {}: {}",
            stand_in.name,
            stand_in.value.unwrap_or("(recorded)"),
            stand_in.reason
        ));
    }
    for script in SKIPPED_SCRIPTS {
        page.line(format_args!("  {script} is only recorded: it reaches the client's interface"));
    }
    page.take()
}

pub fn json() -> Json {
    let row = |command: CommandId| {
        command.forms().iter().map(move |form| {
            let list = |types: Types| types.iter().map(|it| it.to_string()).collect::<Vec<_>>();
            json!({
                "name": form.name,
                "left": list(form.left),
                "right": list(form.right),
                "result": list(form.result),
                "arguments": form.arguments.to_string(),
                "effect": form.effect.to_string(),
                "fidelity": commands::row(command).fidelity,
            })
        })
    };
    let rows: Vec<Json> = commands::all().flat_map(row).collect();
    json!({ "commands": names(commands::can_run), "acts": names(is_only_recorded), "rows": rows })
}

#[expect(missing_docs, reason = "a test's name says what it checks")]
pub mod self_tests {
    use super::*;

    pub fn the_manual_lists_the_commands_by_fidelity() {
        let list = |title: &str, is_wanted: &dyn Fn(CommandId) -> bool| {
            let names = names(is_wanted);
            let lines: Vec<String> =
                names.chunks(6).map(|names| joined(names.iter().map(|name| format!("`{name}`")), " ")).collect();
            format!("\n## {title}\n\n{}\n", lines.join("\n"))
        };
        let has = |fidelity| move |command| commands::row(command).fidelity == fidelity && !is_only_recorded(command);
        let lists = [
            list("Exact", &has(Fidelity::Exact)),
            list("Approximate", &has(Fidelity::Approximate)),
            list("Recorded", &is_only_recorded),
            list("Stubs", &has(Fidelity::Stub)),
        ];
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");
        let manual = std::fs::read_to_string(path).unwrap();
        let wanted = manual.split("\n## Exact").next().unwrap().to_owned() + &lists.concat();
        if std::env::var_os("UPDATE_DOCS").is_some() {
            return std::fs::write(path, wanted).unwrap();
        }
        assert!(manual == wanted, "docs/commands.md is out of date: run this test with UPDATE_DOCS=1");
    }
}
