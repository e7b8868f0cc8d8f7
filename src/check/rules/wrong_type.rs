use crate::check::rule::{Rule, is_guarded_by, label, misfits, type_names};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::Assumption;
use crate::sqf::analysis::{Command, Model, NodeFacts, NodeId, fitting};
use crate::sqf::signatures::{Type, Types};

pub const RULE: Rule = Rule {
    code: "wrong-type",
    summary: "A command is given an operand of a type that it does not take.",
    reason: "The engine logs a type error, and the rest of the script is at risk. Many such forms work in Arma 3: \
        `==` on Booleans, `find` or `select` on a string, `select` with a block, `local` on a group. It is an error \
        if the script itself fixes the type, and a warning if the type is what other scripts store or return, or \
        the default of a `getVariable`. A value whose `typeName` the script asks for is left alone.",
    example: "_rich = score player > 100;\nif (_rich == true) then {hint \"Rich\"};",
    better: "_rich = score player > 100;\nif (_rich) then {hint \"Rich\"};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    model.commands().filter_map(|(node, command)| check(model, node, command)).collect()
}

fn check(model: &Model, node: NodeId, command: Command) -> Option<Diagnostic> {
    let operands = |types: fn(NodeFacts) -> Types| {
        let of = |operand: Option<NodeId>| operand.map_or(Types::all(), |operand| types(model.node(operand)));
        (of(command.left), of(command.right))
    };
    let certain = operands(|facts| facts.types);
    // What callers pass is judged at each call.
    let likely = operands(|facts| if facts.is_parameter { facts.types } else { facts.likely });
    let (mut severity, (left, right)) = [(Severity::Error, certain), (Severity::Warning, likely)]
        .into_iter()
        .find(|&(_, (left, right))| fitting(command.forms, left, right).next().is_none())?;
    if severity == Severity::Warning && (is_guarded_by(model, node, &["typeName"]) || converts(model, node, command)) {
        return None;
    }
    let name = command.name();
    let mut gone_under = Vec::new();
    if name == "if" && right - Type::Nothing == Type::Number {
        gone_under = vec![Assumption::NumberIsFalse, Assumption::NumberIsTrue];
        severity = Severity::Warning;
    }
    if gone_under.iter().any(|&reading| model.program.engine.has(reading)) {
        return None;
    }
    let (operand, message) = describe(command, left, right)?;
    let finding = RULE.finding(model, severity, node, &format!("{name} {}", label(model, operand)), message);
    let mut finding = finding.with_gone_under(gone_under);
    if let Some((source, label)) = source_of_type(model, operand) {
        finding = finding.with_related(model.location(source), label);
    }
    Some(if is_arma_3_form(name, left, right) { finding.with_note("this form came with Arma 3") } else { finding })
}

/// In `flag = (flag == 1)` the type that is stored says nothing of the one that is read.
fn converts(model: &Model, node: NodeId, command: Command) -> bool {
    let tree = model.tree();
    let target = tree.target(tree.statement_of(node));
    target.is_some_and(|name| !tree.is_local(name)) && command.left.and_then(|it| tree.variable(it)) == target
}

/// For a local: its last assignment, or the later use that left it only its present types.
fn source_of_type(model: &Model, operand: NodeId) -> Option<(NodeId, &'static str)> {
    let tree = model.tree();
    let name = tree.variable(operand).filter(|&name| tree.is_local(name))?;
    let routine = tree.routine_of(operand);
    let before = |nodes: &[NodeId]| nodes.partition_point(|&it| it < operand);
    let (assignments, reads) = (model.program.assignments_in(name, routine), model.program.reads_in(name, routine));
    let assignment = *assignments[..before(assignments)].last()?;
    let mut uses = reads[..before(reads)].iter().rev().take(50).take_while(|&&read| read > assignment);
    let narrowing = uses.find(|&&read| model.node(read).types != model.node(operand).types);
    Some(narrowing.map_or((assignment, "it gets its value here"), |&read| (read, "this use needs another type")))
}

/// The operand to blame, and the message.
fn describe(command: Command, left: Types, right: Types) -> Option<(NodeId, String)> {
    let name = command.name();
    let on_left: Types = command.forms.iter().map(|form| form.left).collect();
    let on_right: Types = command.forms.iter().map(|form| form.right).collect();
    let takes =
        |side, taken, given| format!("{name} takes {}{side}, and is given {}", type_names(taken), type_names(given));
    let is_comparison = matches!(name, "==" | "!=");
    Some(match command.left {
        None => (command.right?, takes("", on_right, right)),
        Some(operand) if misfits(left, on_left) && is_comparison => {
            (operand, format!("{name} cannot compare values of type {}", type_names(left)))
        }
        Some(operand) if misfits(right, on_right) && is_comparison => {
            (operand, format!("{name} cannot compare values of type {}", type_names(right)))
        }
        Some(operand) if misfits(left, on_left) => (operand, takes(" on its left", on_left, left)),
        Some(_) if misfits(right, on_right) => (command.right?, takes(" on its right", on_right, right)),
        Some(operand) => (operand, format!("{name} does not take {} with {}", type_names(left), type_names(right))),
    })
}

fn is_arma_3_form(name: &str, left: Types, right: Types) -> bool {
    let is = |types: Types, only: Type| types - Type::Nothing == only;
    match name {
        "==" | "!=" => is(left, Type::Bool) || is(right, Type::Bool),
        "select" => is(left, Type::String) || is(right, Type::Array) || is(right, Type::Code),
        "find" => is(left, Type::String),
        "count" | "in" => is(right, Type::String),
        "local" => is(right, Type::Group),
        "parseNumber" => is(right, Type::Bool),
        "isNull" => is(right, Type::Script),
        _ => false,
    }
}
