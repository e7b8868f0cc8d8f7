use crate::check::rule::{Rule, also_at, label};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, NodeId, Role, Tree};
use crate::sqf::signatures::Type;

pub const RULE: Rule = Rule {
    code: "exit-leaves-branch",
    summary: "An `exitWith` stands in a branch, and seems meant to leave more than that branch.",
    reason: "`exitWith` leaves only the block that it stands in. In a `then`, `else` or `case` block, the code after \
        that block still runs, and a loop around it goes on. The rule flags an `exitWith` that skips nothing, and one \
        that gives a value which nobody takes. One that skips the rest of its branch on purpose is left alone.",
    example: "if (isServer) then {\n    if (time < 60) exitWith {diag_log \"too early\"};\n};\nsetDate [2010, 6, 1, 12, 0];",
    better: "if (isServer && time < 60) exitWith {diag_log \"too early\"};\nsetDate [2010, 6, 1, 12, 0];",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let tree = model.tree();
    let branches =
        tree.nodes().filter(|&node| tree.is_block(node) && matches!(tree.role(node), Role::Branch | Role::Case));
    branches.filter_map(|branch| check(model, branch)).collect()
}

fn check(model: &Model, branch: NodeId) -> Option<Diagnostic> {
    let tree = model.tree();
    let statements = tree.statements(branch);
    let exits: Vec<(NodeId, NodeId)> =
        statements.iter().filter_map(|&it| Some((it, tree.operand_of(it, "exitWith")?))).collect();
    let &(last_exit, last_body) = exits.last()?;
    let next = next_to_run(tree, branch)?;
    let (exit, effect) = if let Some(&(exit, _)) = exits.iter().find(|(_, body)| gives_value(model, *body)) {
        (exit, "its value is lost")
    } else if statements.last() == Some(&last_exit) && !sets_flag(model, last_body, next) {
        (last_exit, "that branch ends here anyway")
    } else {
        return None;
    };
    // A loop that goes on only to set the same flag again wastes time, and does no other harm.
    let is_harmless = exit == last_exit && matches!(next, Next::Turn(_)) && only_sets_constants(tree, last_body);
    let severity = if is_harmless { Severity::Note } else { Severity::Warning };
    let (next, goes_on) = match next {
        Next::Statement(statement) => (statement, "this still runs"),
        Next::Turn(body) => (body, "this loop goes on"),
    };
    let message = format!("exitWith leaves only the branch that it stands in, and {effect}");
    let tested = tree.condition_of(exit).and_then(|it| tree.subtree(it).find(|&it| tree.variable(it).is_some()));
    let finding = RULE.finding(model, severity, exit, &label(model, tested.unwrap_or(exit)), message);
    let others = exits.iter().map(|&(other, _)| other).filter(|&other| other != exit);
    Some(also_at(model, finding.with_related(model.location(next), goes_on), others))
}

#[derive(Clone, Copy)]
enum Next {
    Statement(NodeId),
    /// Of the loop with this body.
    Turn(NodeId),
}

/// What runs after a branch. `None` if the routine ends with it, or its value is taken.
fn next_to_run(tree: &Tree, branch: NodeId) -> Option<Next> {
    let mut inner = branch;
    for block in tree.scopes(branch) {
        let statement = tree.statement_of(inner);
        if !matches!(tree.command_name(statement), Some("then" | "do" | ":" | "default")) {
            return None;
        }
        if let Some(&next) = tree.statements_after(statement).first().filter(|_| tree.role(inner) != Role::Case) {
            return Some(Next::Statement(next));
        }
        if tree.role(block) == Role::Loop {
            return Some(Next::Turn(block));
        }
        inner = block;
    }
    None
}

fn gives_value(model: &Model, body: NodeId) -> bool {
    let tree = model.tree();
    let is_value = |&last: &NodeId| match tree.command(last) {
        Some(command) => command.right.is_none() && !model.node(last).types.contains(Type::Nothing),
        None => tree.target(last).is_none(),
    };
    tree.statements(body).last().is_some_and(is_value)
}

fn only_sets_constants(tree: &Tree, body: NodeId) -> bool {
    let is_constant = |value| matches!(tree.command_name(value), Some("true" | "false"));
    let statements = tree.statements(body);
    !statements.is_empty() && statements.iter().all(|&it| tree.assigned_value(it).is_some_and(is_constant))
}

/// A block that assigns a local, for the code after it to act on, does what `then` would.
fn sets_flag(model: &Model, body: NodeId, next: Next) -> bool {
    let tree = model.tree();
    let is_outer = |name| model.is_visible(name, body) || !tree.is_local(name);
    matches!(next, Next::Statement(_)) && tree.statements(body).iter().filter_map(|&it| tree.target(it)).any(is_outer)
}
