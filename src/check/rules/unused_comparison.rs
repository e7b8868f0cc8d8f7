use crate::check::rule::{Rule, label};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::Model;

pub const RULE: Rule = Rule {
    code: "unused-comparison",
    summary: "A statement compares or computes, and nothing takes its result.",
    reason: "Mostly `==` stands where `=` was meant, or the assignment before a sum is missing. `sleep 4 + random 1` sleeps for 4 and adds to nothing. The last statement of \
        a block is its value, and is left alone.",
    example: "_score = 0;\n_score == 5;\ndiag_log _score;",
    better: "_score = 0;\n_score = 5;\ndiag_log _score;",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let tree = model.tree();
    let mut findings = Vec::new();
    for (node, command) in model.commands() {
        let is_pure = matches!(command.name(), "==" | "!=" | "<" | ">" | "<=" | ">=" | "+" | "-" | "*" | "/");
        let Some(left) = command.left.filter(|_| is_pure) else { continue };
        if tree.statement_of(node) == node && !tree.statements_after(node).is_empty() {
            let message = format!("the result of {} is thrown away", command.name());
            findings.push(RULE.finding(model, Severity::Warning, node, &label(model, left), message));
        }
    }
    findings
}
