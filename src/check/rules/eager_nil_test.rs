use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Command, Model, Name, NodeId, Tree};

pub const RULE: Rule = Rule {
    code: "eager-nil-test",
    summary: "An `isNil` is meant to guard the other side of `&&` or `||`, which runs regardless.",
    reason: "Both sides are evaluated unless the right one is a block. When the variable is nil, a scheduled script \
        logs \"Undefined variable\", and the whole condition is nil, so that neither `then` nor `else` runs.",
    example: "_seen = profileNamespace getVariable \"seen\";\nif (!isNil \"_seen\" && _seen > 0) then {hint \"Again\"};",
    better: "_seen = profileNamespace getVariable \"seen\";\nif (!isNil \"_seen\" && {_seen > 0}) then {hint \"Again\"};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    model.commands().filter_map(|(_, command)| check(model, command)).collect()
}

fn check(model: &Model, command: Command) -> Option<Diagnostic> {
    let tree = model.tree();
    let (left, right) = command.left.zip(command.right)?;
    let test = match command.name() {
        "&&" | "and" => tree.operand_of(left, "!").or_else(|| tree.operand_of(left, "not"))?,
        "||" | "or" => left,
        _ => return None,
    };
    let name = tested(tree, test)?;
    let read = *model.program.reads_in(name, right).first()?;
    if tree.statement_of(read) != tree.statement_of(test) {
        return None;
    }
    // A global that some script sets may always be there by now, unless the script is waiting for it.
    let is_awaited = tree.ancestors(read).any(|outer| tree.command_name(outer) == Some("waitUntil"));
    let may_be_set = !tree.is_local(name) && !model.program.assignments(name).is_empty();
    let severity = if may_be_set && !is_awaited { Severity::Note } else { Severity::Warning };
    let name = tree.spelling(name);
    let message = format!("{name} is read even when it is nil, since this side of {} is no block", command.name());
    Some(RULE.finding(model, severity, read, name, message).with_remedy("put this side in braces"))
}

fn tested(tree: &Tree, test: NodeId) -> Option<Name> {
    let operand = tree.operand_of(test, "isNil")?;
    match tree.statements(operand) {
        &[only] => tree.variable(only),
        _ => tree.name(tree.text(operand)?),
    }
}
